"""A rate limit that many calls share."""

import asyncio
import math
from collections import deque
from time import monotonic

from redraft.errors import InputError
from redraft.messages import Message

_REMEMBERED_TRIES = 40
_CROWDED_SHARE = 0.25
_SHORTEST_GAP = 0.02
_LONGEST_GAP = 2.0
_RECOVERY = 0.9


class Pacer:
    """Spaces out the starts of calls: to `per_minute`, and further while the server throttles.

    A 429 holds everyone back unless three in four recent tries went through. Such a stray one
    says nothing of our rate, so it delays only the call that met it.
    """

    def __init__(self, per_minute: float | None = None) -> None:
        if per_minute is not None and not 0 < per_minute < math.inf:
            raise InputError(Message("models.setup.bad_rate", given=f"{per_minute:g}"))
        self._chosen_gap = 60 / per_minute if per_minute else 0.0
        self._imposed_gap = 0.0
        self._last_start = -math.inf
        self._held_until = -math.inf
        self._throttled: deque[bool] = deque(maxlen=_REMEMBERED_TRIES)
        self._queue: tuple[asyncio.AbstractEventLoop, asyncio.Lock] | None = None

    async def wait_turn(self) -> None:
        """Return when a call may start. Turns are given in the order they were asked for."""
        loop = asyncio.get_running_loop()
        if self._queue is None or self._queue[0] is not loop:  # a lock serves only one loop
            self._queue = (loop, asyncio.Lock())
        async with self._queue[1]:
            while True:  # a hold may begin during the sleep
                gap = self._chosen_gap + self._imposed_gap
                wait = max(self._last_start + gap, self._held_until) - monotonic()
                if wait <= 0:
                    break
                await asyncio.sleep(wait)
            self._last_start = monotonic()

    def succeeded(self) -> None:
        self._throttled.append(False)
        eased = self._imposed_gap * _RECOVERY
        self._imposed_gap = eased if eased >= _SHORTEST_GAP / 2 else 0.0

    def throttled(self, retry_after: float | None) -> None:
        """Take note of a 429, and of the wait that it asked for."""
        self._throttled.append(True)
        if sum(self._throttled) < _CROWDED_SHARE * len(self._throttled):
            return
        now = monotonic()
        if now >= self._held_until:  # calls that were in flight together slow us only once
            self._imposed_gap = min(max(2 * self._imposed_gap, _SHORTEST_GAP), _LONGEST_GAP)
        self._held_until = max(self._held_until, now + (retry_after or self._imposed_gap))
