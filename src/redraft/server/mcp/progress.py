"""Telling an MCP client how a run is getting on."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from itertools import count
from time import monotonic
from typing import Any

from redraft.loop.events import Checked
from redraft.loop.live import Calling, Opened, Reset, StreamEvent
from redraft.messages import Language, Message, plain

# Many clients give up on a call that is silent for a minute, and one draft can take longer.
LONGEST_SILENCE = 5.0
_TICK = 0.1

Send = Callable[[float, float | None, str | None], Awaitable[None]]  # progress, total, message


class Progress:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._news: deque[str] = deque()  # a download adds to it from another thread
        self.latest: str = Message("server.mcp.progress.opening")
        self._download = ""

    def say(self, code: str, **arguments: Any) -> None:
        self.latest = Message(f"server.mcp.progress.{code}", **arguments)
        self._news.append(self.latest)

    def see(self, event: StreamEvent) -> None:
        match event:
            case Opened():
                self.say("opened", run=event.run_id, models=[*dict.fromkeys(event.models.values())])
            case Calling():
                self.say("calling", role=_role(event.role), round=event.round, job=event.job)
            case Reset():
                self.say("again", reason=event.reason)
            case Checked() if event.outcomes:
                met = sum(bool(outcome.met) for outcome in event.outcomes)
                self.say("checked", met=met, n=len(event.outcomes))

    def downloading(self, label: str, done: int, total: int | None) -> None:
        code = "server.mcp.progress.download"
        self.latest = Message(code, label=label, percent=100 * done // total) if total else label
        if label != self._download:
            self._download = label
            self._news.append(self.latest)

    async def report_during(self, run: "asyncio.Task[Any]", send: Send) -> None:
        """The number of steps is not known beforehand, so messages are numbered with no total."""
        numbers, last_sent = count(1), monotonic()
        while self._news or not run.done():
            if self._news or monotonic() - last_sent >= LONGEST_SILENCE:
                message = self._news.popleft() if self._news else self.latest
                await send(next(numbers), None, plain(message, self.language))
                last_sent = monotonic()
            else:
                await asyncio.wait([run], timeout=_TICK)


def _role(role: str) -> Message:
    kind, _, name = role.partition(":")
    title = Message(f"server.mcp.role.{kind}")
    return Message("server.mcp.role.named", role=title, name=name) if name else title
