"""A run while it is in this server's hands."""

import asyncio
from dataclasses import dataclass, field

from redraft.server.feed import Feed
from redraft.server.schemas import Status


@dataclass
class Job:
    feed: Feed
    status: Status = "queued"
    work: asyncio.Task[None] = field(init=False)
    ending: asyncio.Task[None] = field(init=False)  # done once the journal has the last word
    cancelled: bool = False

    def cancel(self) -> None:
        self.cancelled = True
        self.interrupt()

    def interrupt(self) -> None:
        if not self.work.cancelling():  # a second time would cut its tidying up short
            self.work.cancel()
