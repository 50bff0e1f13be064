"""Telling an MCP client how a run is getting on."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from itertools import count
from time import monotonic
from typing import Any

from redraft.loop.events import Checked
from redraft.loop.live import Calling, Opened, Reset, StreamEvent

# Many clients give up on a call that is silent for a minute, and one draft can take longer.
LONGEST_SILENCE = 5.0
_TICK = 0.1

Send = Callable[[float, float | None, str | None], Awaitable[None]]  # progress, total, message


class Progress:
    def __init__(self, send: Send) -> None:
        self._send = send
        self._news: deque[str] = deque()  # a download adds to it from another thread
        self._latest, self._download = "Opening the model", ""

    def say(self, message: str) -> None:
        self._latest = message
        self._news.append(message)

    def see(self, event: StreamEvent) -> None:
        match event:
            case Opened():
                self.say(f"Run {event.run_id} on {', '.join(dict.fromkeys(event.models.values()))}")
            case Calling():
                self.say(f"{event.role.capitalize()}, round {event.round}: {event.job}")
            case Reset():
                self.say(f"Trying again: {event.reason}")
            case Checked() if event.outcomes:
                met = sum(bool(outcome.met) for outcome in event.outcomes)
                self.say(f"{met} of {len(event.outcomes)} checks met")

    def downloading(self, label: str, done: int, total: int | None) -> None:
        self._latest = f"{label}: {100 * done // total}%" if total else label
        if label != self._download:
            self._download = label
            self.say(self._latest)

    async def report_during(self, run: "asyncio.Task[Any]") -> None:
        """The number of steps is not known beforehand, so messages are numbered with no total."""
        numbers, last_sent = count(1), monotonic()
        while self._news or not run.done():
            if self._news or monotonic() - last_sent >= LONGEST_SILENCE:
                message = self._news.popleft() if self._news else self._latest
                await self._send(next(numbers), None, message)
                last_sent = monotonic()
            else:
                await asyncio.wait([run], timeout=_TICK)
