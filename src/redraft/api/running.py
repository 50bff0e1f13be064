"""A run that is ready to go, and the ways to wait for it or watch it."""

import asyncio
import re
import secrets
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Generator
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from datetime import date
from queue import SimpleQueue
from typing import Generic, TypeVar

from pydantic import BaseModel

from redraft.api.models import RunModels
from redraft.api.output import with_instance
from redraft.errors import InputError, ModelError
from redraft.loop import report
from redraft.loop.events import Event, Started
from redraft.loop.live import Emit, Finished, Opened, StreamEvent, unheard
from redraft.loop.result import Result
from redraft.loop.task import Task
from redraft.messages import in_language, worded
from redraft.runs.journal import open_journal
from redraft.runs.runner import Runner

_Item = TypeVar("_Item")
_Work = Callable[[Callable[[_Item], None]], Awaitable[object]]


@dataclass(frozen=True)
class Run:
    run_id: str
    opening: tuple[Event, ...]
    models: RunModels
    runner: Runner
    output: type[BaseModel] | None = None  # of which the result is to hold an instance

    @property
    def task(self) -> Task:
        """The task as the run began with it."""
        first = self.opening[0] if self.opening else None
        if not isinstance(first, Started):
            first = open_journal().events(self.run_id)[0]
        assert isinstance(first, Started)
        return first.task

    async def go(self, emit: Emit) -> Result:
        notices = dict.fromkeys(model.traits.notice for model in self.models.opened)
        language = self.task.language
        opened = Opened(
            run_id=self.run_id,
            models=self.models.cast.models,
            notices=in_language(tuple(filter(None, notices)), language),
            language=language,
        )
        emit(opened)
        try:
            state = await self.runner.advance(self.run_id, self.opening, self.models.by_role, emit)
        finally:
            await self.models.aclose()
        result = report.result(self.run_id, state)
        if self.output and result.text:
            result = with_instance(result, self.output)
        emit(Finished(result=result))
        if state.stopped and state.stopped.error:  # the result has only its wording
            raise ModelError(worded(state.stopped.error, language), result)
        return result


def new_run_id(wanted: str | None) -> str:
    if wanted is None:
        return f"{date.today():%y%m%d}-{secrets.token_hex(5)}"
    if not re.fullmatch(r"\w[\w.:@-]{0,127}", wanted):
        raise InputError(
            f"{wanted!r} cannot be a run's id. Use up to 128 letters, digits and - _ . : @"
        )
    return wanted


class Stream:
    """A run's events, for `for` or `async for`. Leaving the loop early cancels the run."""

    def __init__(self, prepare: Callable[[], Run]) -> None:
        self.prepare = prepare

    def __iter__(self) -> Generator[StreamEvent, None, None]:
        return watched(self.prepare().go)

    async def __aiter__(self) -> AsyncIterator[StreamEvent]:
        run = await asyncio.to_thread(self.prepare)  # it may have a model to download
        events: asyncio.Queue[StreamEvent | None] = asyncio.Queue()
        work = asyncio.create_task(run.go(events.put_nowait))
        work.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await events.get():
                yield event
            await work
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)

    def result(self) -> Result:
        (result,) = [event.result for event in self if isinstance(event, Finished)]
        return result

    async def aresult(self) -> Result:
        run = await asyncio.to_thread(self.prepare)
        return await run.go(unheard)


def watched(work: _Work[_Item]) -> Generator[_Item, None, None]:
    """What `work` emits. It runs on a thread of its own, so a notebook's loop is no obstacle."""
    worker = _Worker(work)
    worker.start()
    try:
        while (item := worker.items.get()) is not None:
            yield item
    finally:
        worker.cancel()
    if worker.error:
        raise worker.error


class _Worker(threading.Thread, Generic[_Item]):
    def __init__(self, work: _Work[_Item]) -> None:
        super().__init__(name="redraft", daemon=True)
        self.items: SimpleQueue[_Item | None] = SimpleQueue()
        self.error: BaseException | None = None
        self._work = work
        self._variables = copy_context()  # the caller's, such as its current span
        self._begun = threading.Event()

    def run(self) -> None:
        try:
            self._variables.run(asyncio.run, self._main())
        except BaseException as error:
            self.error = error
        finally:
            self.items.put(None)

    def cancel(self) -> None:
        self._begun.wait()
        with suppress(RuntimeError):  # its loop has closed: the work is over already
            self._task.get_loop().call_soon_threadsafe(self._task.cancel)
        self.join()

    async def _main(self) -> None:
        self._task = asyncio.ensure_future(self._work(self.items.put))
        self._begun.set()
        await self._task
