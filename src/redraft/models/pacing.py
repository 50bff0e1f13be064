"""A rate limit that many calls share."""

import asyncio
import math
from collections import deque
from time import monotonic

from redraft.errors import InputError

_REMEMBERED_TRIES = 40
_CROWDED_SHARE = 0.25
_SHORTEST_GAP = 0.02
_LONGEST_GAP = 5.0
_RECOVERY = 0.9


class Pacer:
    """Spaces out the starts of calls: to `per_minute`, and further while the server throttles.

    A 429 holds everyone back unless three in four recent tries went through. Such a stray one
    says nothing of our rate, so it delays only the call that met it.

    It holds times alone, no lock or future, and so serves any number of event loops.
    """

    def __init__(self, per_minute: float | None = None) -> None:
        if per_minute is not None and not 0 < per_minute < math.inf:
            raise InputError(f"A rate limit is calls per minute, above 0, not {per_minute:g}.")
        self._chosen_gap = 60 / per_minute if per_minute else 0.0
        self._imposed_gap = 0.0
        self._next_start = -math.inf
        self._held_until = -math.inf
        self._throttled: deque[bool] = deque(maxlen=_REMEMBERED_TRIES)

    async def wait_turn(self) -> None:
        while True:
            now = monotonic()
            start = max(now, self._next_start, self._held_until)
            self._next_start = start + self._chosen_gap + self._imposed_gap
            if start > now:
                await asyncio.sleep(start - now)
            if self._held_until <= start:  # else a hold began meanwhile, and the turn is void
                return

    def succeeded(self) -> None:
        self._throttled.append(False)
        eased = self._imposed_gap * _RECOVERY
        self._imposed_gap = eased if eased >= _SHORTEST_GAP / 2 else 0.0

    def throttled(self, wait: float) -> None:
        """Take note of a 429, after which its call waits `wait` seconds."""
        self._throttled.append(True)
        if sum(self._throttled) < _CROWDED_SHARE * len(self._throttled):
            return
        now = monotonic()
        if now >= self._held_until:  # calls that were in flight together slow us only once
            self._imposed_gap = min(max(2 * self._imposed_gap, _SHORTEST_GAP), _LONGEST_GAP)
        self._held_until = max(self._held_until, now + wait)
