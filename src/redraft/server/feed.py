"""A run's live events, kept once however many read them.

A reader holds nothing but a place, so a slow one costs no memory. An event takes up one place,
and tokens one for each character. That lets a call's tokens be stored joined, and lets a reader
that has fallen behind take them all in one event.
"""

import asyncio
import secrets
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass

from redraft.loop.events import Record
from redraft.loop.live import Calling, Finished, Opened, Reset, StreamEvent, Token
from redraft.messages import Language, Message, worded

_LONGEST_JOIN = 4096


@dataclass(slots=True)
class Entry:
    event: StreamEvent
    start: int
    journalled: int  # how many events the run's journal held once this one was there
    text: str = ""  # of the tokens that were joined

    @property
    def end(self) -> int:
        return self.start + (len(self.text) or 1)


class Feed:
    def __init__(self, journalled: int, *, interrupted: bool) -> None:
        self.name = secrets.token_hex(4)  # places in another feed, or before a restart, are void
        self.base = self._journalled = journalled
        self.end = 0
        self.closed = False
        self._interrupted = interrupted
        self._language: Language = "en"
        self._entries: list[Entry] = []
        self._ended_at: dict[str, int] = {}  # the place of each step's event
        self._news = asyncio.Event()

    def add(self, event: StreamEvent) -> None:
        if isinstance(event, Finished):  # readers get theirs from the journal, however a run ends
            return
        if isinstance(event, Record):
            self._ended_at[event.step] = self.end
            self._journalled += 1
            self._interrupted = False
        elif isinstance(event, Opened):
            self._language = event.language
        elif isinstance(event, Calling):  # a step that overflowed is asked again under its old id
            self._ended_at.pop(event.step, None)
        text = event.text if isinstance(event, Token) else ""
        if isinstance(event, Token) and self._joins(event):
            self._entries[-1].text += text
        else:
            self._entries.append(Entry(event, self.end, self._journalled, text))
        self.end = self._entries[-1].end
        self._announce()
        if isinstance(event, Calling) and self._interrupted:
            # A reader may hold tokens of this very step from before the interruption.
            self.add(
                Reset(step=event.step, reason=worded(Message("server.run.resumed"), self._language))
            )

    def close(self) -> None:
        self.closed = True
        self._announce()

    def at(self, place: int) -> Entry:
        return self._entries[bisect_right(self._entries, place, key=lambda e: e.start) - 1]

    def is_news(self, entry: Entry, journalled: int, joined: int) -> bool:
        """For a reader that has `journalled` events of the journal, and came at place `joined`."""
        if isinstance(entry.event, Record):
            return entry.journalled > journalled
        if isinstance(entry.event, Calling | Token | Reset):
            return self._ended_at.get(entry.event.step, joined) >= joined
        return True

    async def wait(self, seconds: float) -> None:
        """Until there is news, or the time is up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()

    def _joins(self, token: Token) -> bool:
        last = self._entries[-1] if self._entries else None
        if not (last and isinstance(last.event, Token)):
            return False
        return last.event.step == token.step and len(last.text) < _LONGEST_JOIN

    def _announce(self) -> None:
        self._news.set()
        self._news.clear()
