"""A run's events as server-sent events: the journal's past, then the feed, then `finished`."""

import asyncio
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from time import monotonic

from fastapi.sse import KEEPALIVE_COMMENT, format_sse_event

from redraft.errors import InputError
from redraft.loop.live import Token
from redraft.messages import Message
from redraft.server.feed import Feed
from redraft.server.refusals import RefusalError, no_such_run
from redraft.server.run_queue import RunQueue
from redraft.server.runs.views import AT_WORK, POLL_SECONDS, is_at_work, run_view

_ID = re.compile(r"([0-9]{1,9})(?:-(end)|-([0-9a-f]{8})-([0-9]{1,12})-([0-9]{1,12}))?")
_PAGE = 50  # events read from the journal at a time
_CHUNK_BYTES = 65_536


@dataclass
class Cursor:
    """How far a reader has come. As text, it is the id of the last event that it was sent."""

    journalled: int = 0
    feed: str = ""
    place: int = 0
    joined: int = 0  # the feed's end when the reader came: calls over by then are not replayed
    finished: bool = False

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        if not (match := _ID.fullmatch(text or "0")):
            raise InputError(Message("server.events.bad_id"))
        journalled, end, feed, place, joined = match.groups("")
        return cls(int(journalled), feed, int(place or 0), int(joined or 0), bool(end))

    def __str__(self) -> str:
        if self.finished:
            return f"{self.journalled}-end"
        live = f"-{self.feed}-{self.place}-{self.joined}" if self.feed else ""
        return f"{self.journalled}{live}"


class Follower:
    def __init__(self, queue: RunQueue, run_id: str, cursor: Cursor) -> None:
        self._queue, self._run_id, self._cursor = queue, run_id, cursor
        self._last_sent = monotonic()

    async def has_news(self) -> bool:
        count = await asyncio.to_thread(self._queue.store.count, self._run_id)
        if not count:
            raise no_such_run(self._run_id)
        if self._cursor.journalled > count:
            raise InputError(Message("server.events.foreign_id"))
        if not (self._cursor.journalled or self._run_id in self._queue.jobs):
            # A damaged run is refused now, while the reply can still have a status that says so.
            await asyncio.to_thread(self._queue.store.events, self._run_id)
        seen_all = self._cursor.finished and self._cursor.journalled == count
        return not seen_all or self._run_id in self._queue.jobs

    async def chunks(self) -> AsyncIterator[bytes]:
        self._cursor.finished = False
        # A server that shuts down sends no `finished`, and so the client comes back for the rest.
        while not (self._cursor.finished or self._queue.closing):
            try:
                chunk = await self._next()
            except (RefusalError, InputError):  # the run was deleted meanwhile
                return
            if chunk or self._patience() <= 0:
                yield chunk or KEEPALIVE_COMMENT
                self._last_sent = monotonic()

    async def _next(self) -> bytes:
        cursor, feed = self._cursor, self._queue.feeds.get(self._run_id)
        if feed and feed.name == cursor.feed:
            if cursor.place < feed.end:
                return self._from_feed(feed)
            if not feed.closed:
                await feed.wait(self._patience())
                return b""
        elif feed and not feed.closed:
            if cursor.journalled < feed.base:
                return await self._from_journal(min(_PAGE, feed.base - cursor.journalled))
            cursor.feed, cursor.place, cursor.joined = feed.name, 0, feed.end
            return b""
        return await self._without_feed()

    async def _without_feed(self) -> bytes:
        queue, cursor = self._queue, self._cursor
        # The status is read first: a run that had stopped by then has nothing more to write.
        at_work = await asyncio.to_thread(is_at_work, queue, self._run_id)
        if self._run_id in queue.jobs:
            return b""
        if chunk := await self._from_journal(_PAGE):
            return chunk
        view = None if at_work else await run_view(queue, self._run_id)
        if view is None or view.status in AT_WORK:
            await asyncio.sleep(min(POLL_SECONDS, self._patience()))
            return b""
        cursor.finished = True
        return self._frame("finished", f'{{"kind":"finished","result":{view.model_dump_json()}}}')

    async def _from_journal(self, limit: int) -> bytes:
        cursor, chunk = self._cursor, b""
        read = self._queue.store.records
        for kind, record in await asyncio.to_thread(read, self._run_id, cursor.journalled, limit):
            cursor.journalled, cursor.feed = cursor.journalled + 1, ""
            chunk += self._frame(kind, record)
            if len(chunk) > _CHUNK_BYTES:
                break
        return chunk

    def _from_feed(self, feed: Feed) -> bytes:
        cursor, chunk = self._cursor, b""
        while cursor.place < feed.end and len(chunk) < _CHUNK_BYTES:
            entry = feed.at(cursor.place)
            event = entry.event
            if isinstance(event, Token):
                event = event.but(text=entry.text[cursor.place - entry.start :])
            cursor.place = entry.end
            if feed.is_news(entry, cursor.journalled, cursor.joined):
                cursor.journalled = max(cursor.journalled, entry.journalled)
                chunk += self._frame(event.kind, event.model_dump_json())
        return chunk

    def _frame(self, kind: str, data: str) -> bytes:
        # Some clients take these for line ends. JSON has escapes for them.
        for separator in "\x85\u2028\u2029":
            data = data.replace(separator, f"\\u{ord(separator):04x}")
        return format_sse_event(data_str=data, event=kind, id=str(self._cursor))

    def _patience(self) -> float:
        """The seconds until a keep-alive is due."""
        return self._last_sent + self._queue.settings.keep_alive_seconds - monotonic()
