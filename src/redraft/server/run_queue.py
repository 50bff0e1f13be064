"""The server's runs: admitting them, a bounded number at work, and taking them up after a restart.

A run is in the journal before its request is answered, so the queue is as durable as the rest.
"""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from redraft.api import history
from redraft.api.running import Run
from redraft.errors import RedraftError
from redraft.loop.events import Event, Started
from redraft.loop.live import Emit, unheard
from redraft.messages import Message
from redraft.runs.journal import open_journal
from redraft.runs.queue_store import Claim, IdempotencyKey, KeyTakenError, QueueStore
from redraft.server import preparation
from redraft.server.feed import Feed
from redraft.server.refusals import RefusalError
from redraft.server.run_options import RunOptions
from redraft.server.run_thread import RunThread
from redraft.server.schemas import Means, Status
from redraft.server.settings import Settings
from redraft.server.stopping import cancel_idle, ensure_idle, log, settle

_LINGER_SECONDS = 30  # a reader whose connection broke near the end still finds its tokens
_Value = TypeVar("_Value")


@dataclass
class Job:
    """A run while this server has it queued or at work."""

    feed: Feed
    status: Status = "queued"
    work: asyncio.Task[None] = field(init=False)
    ending: asyncio.Task[None] = field(init=False)  # done once the journal has the run's end
    cancelled: bool = False  # by a client, as opposed to interrupted by a shutdown

    def cancel(self) -> None:
        self.cancelled = True
        self.interrupt()

    def interrupt(self) -> None:
        if not self.work.cancelling():  # a second time would cut its tidying up short
            self.work.cancel()


class RunQueue:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.options = settings, RunOptions(settings)
        self.allowlist, self.store = self.options.allowlist, QueueStore.open()
        self.jobs: dict[str, Job] = {}
        self.feeds: dict[str, Feed] = {}
        self.unrecorded: dict[str, str] = {}  # why the journal could not take a run's end
        self.closing = False
        self._journal = open_journal()  # held, so that all runs share one connection
        self.name = secrets.token_hex(8)
        self._alive = ExitStack()
        self._slots = asyncio.Semaphore(settings.max_runs)
        self._admitting = 0
        self._beside: set[asyncio.Task[Any]] = set()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def open(self) -> None:
        self._thread = RunThread()
        self._alive.enter_context(self.store.owning(f"server {self.name}"))
        for run_id in self.store.abandoned():
            try:
                await self._admit(partial(preparation.resumed, self.options, run_id, Means()))
            except RedraftError as error:  # it stays queued, for a server that can go on with it
                log.warning("Run %s cannot go on. %s", run_id, error)

    async def close(self) -> None:
        """Stop all work, and leave it queued for the next server."""
        if self.closing:
            return
        self.closing = True
        jobs = list(self.jobs.values())
        for job in jobs:
            job.interrupt()
        for task in self._beside:
            task.cancel()
        await asyncio.gather(*self._beside, return_exceptions=True)
        await asyncio.gather(*(job.ending for job in jobs))
        await self._thread.close()
        self._alive.close()

    async def start(
        self,
        prepare: Callable[[], Run],
        idempotency: IdempotencyKey | None = None,
        *,
        lasting: bool = True,
    ) -> str:
        if idempotency is None:
            return await self._admit_if_room(prepare, None, lasting)
        async with self._lock(f"key {idempotency.key}"):
            while not (found := await asyncio.to_thread(self.store.run_with_key, idempotency.key)):
                with suppress(KeyTakenError):  # another server on this journal was quicker
                    return await self._admit_if_room(prepare, idempotency, lasting)
        run_id, digest = found
        if digest != idempotency.digest:
            raise RefusalError(409, "idempotency_conflict", Message("server.queue.key_reused"))
        return run_id

    async def go_on(self, run_id: str, prepare: Callable[[], Run]) -> str:
        """Resume or fork a run that has stopped."""
        async with self._lock(f"run {run_id}"):
            if job := self.jobs.get(run_id):
                if not job.work.done():
                    raise RefusalError(
                        409, "run_at_work", Message("server.run.at_work", run=run_id)
                    )
                await asyncio.shield(job.ending)
            await asyncio.to_thread(ensure_idle, self.store, run_id, self.name)
            return await self._admit_if_room(prepare, None, True)

    async def cancel(self, run_id: str, *, delete: bool = False) -> None:
        async with self._lock(f"run {run_id}"):
            if job := self.jobs.get(run_id):
                job.cancel()
                await asyncio.shield(job.ending)
            await asyncio.to_thread(ensure_idle, self.store, run_id, self.name)
            runner = self.settings.options.get("runner")
            await asyncio.to_thread(cancel_idle, self.store, run_id, runner, record=not delete)
            if delete:
                self.feeds.pop(run_id, None)
                await asyncio.to_thread(history.delete, run_id)

    def beside_runs(
        self, work: Callable[[Emit], Coroutine[Any, Any, _Value]]
    ) -> asyncio.Task[_Value]:
        """Work that calls a model but is no run. It takes a run's place and waits its turn."""
        if self.closing:
            raise RefusalError(503, "shutting_down", Message("server.queue.closing"))
        self._ensure_room()

        async def in_turn() -> _Value:
            async with self._slots:
                return await self._thread.do(work, unheard)

        self._beside.add(task := asyncio.create_task(in_turn()))
        task.add_done_callback(self._beside.discard)
        return task

    async def wait(self, run_id: str, seconds: float) -> bool:
        """Whether the run is out of this server's hands by the end of the wait."""
        if seconds and (job := self.jobs.get(run_id)):
            await asyncio.wait([job.ending], timeout=seconds)
        return run_id not in self.jobs

    def _lock(self, what: str) -> asyncio.Lock:
        return self._locks.setdefault(what, asyncio.Lock())

    def _ensure_room(self) -> None:
        taken = len(self.jobs) + self._admitting + len(self._beside)
        if taken >= self.settings.max_runs + self.settings.max_queue:
            raise RefusalError(429, "queue_full", Message("server.queue.full"))

    async def _admit_if_room(
        self, prepare: Callable[[], Run], idempotency: IdempotencyKey | None, lasting: bool
    ) -> str:
        self._ensure_room()
        self._admitting += 1
        try:
            return await self._admit(prepare, idempotency, lasting)
        finally:
            self._admitting -= 1

    async def _admit(
        self,
        prepare: Callable[[], Run],
        idempotency: IdempotencyKey | None = None,
        lasting: bool = True,
    ) -> str:
        claim = Claim(self.name, lasting, idempotency)
        run, journalled = await asyncio.to_thread(self._record, prepare, claim)
        if run.opening and not self.closing:
            job = Job(Feed(journalled, interrupted=not _is_new(run)))
            rest = replace(run, opening=self._left_to_the_runner(run))
            job.work = asyncio.create_task(self._work(job, rest))
            job.ending = asyncio.create_task(self._finish(job, run.run_id))
            self.jobs[run.run_id], self.feeds[run.run_id] = job, job.feed
            self.unrecorded.pop(run.run_id, None)
        return run.run_id

    def _record(self, prepare: Callable[[], Run], claim: Claim) -> tuple[Run, int]:
        run = prepare()
        if run.opening:
            to_come = len(self._left_to_the_runner(run))
            with self.store.owning(f"run {run.run_id}"):
                self.store.admit(run.run_id, () if to_come else run.opening, claim, to_come=to_come)
        return run, self.store.count(run.run_id)

    def _left_to_the_runner(self, run: Run) -> tuple[Event, ...]:
        """A run that is on other machines already has to be told what takes it up again."""
        return run.opening if self.options.remote and not _is_new(run) else ()

    async def _work(self, job: Job, run: Run) -> None:
        async with self._slots:
            job.status = "running"
            await self._thread.do(run.go, job.feed.add)

    async def _finish(self, job: Job, run_id: str) -> None:
        await asyncio.wait([job.work])
        try:
            if job.cancelled or not (self.closing and job.work.cancelled()):
                broke = None if job.work.cancelled() else job.work.exception()
                await asyncio.to_thread(settle, self.store, run_id, broke)
        except RedraftError as error:
            log.error("The end of run %s was not recorded. %s", run_id, error)
            self.unrecorded[run_id] = error.message
        finally:
            del self.jobs[run_id]
            job.feed.close()
            asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._forget, run_id, job.feed)

    def _forget(self, run_id: str, feed: Feed) -> None:
        if self.feeds.get(run_id) is feed:
            del self.feeds[run_id]


def _is_new(run: Run) -> bool:
    return isinstance(run.opening[0], Started)
