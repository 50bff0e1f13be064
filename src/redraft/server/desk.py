"""The server's runs: admitting them, a bounded number at work, and taking them up after a restart.

A run is in the journal before its request is answered, so the queue is as durable as the rest.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakValueDictionary

from redraft.api import history
from redraft.api.running import Run
from redraft.errors import InputError, RedraftError
from redraft.loop.events import Started, Stopped
from redraft.runs.journal import open_journal
from redraft.runs.ledger import Ledger, Promise, Receipt
from redraft.server import openings
from redraft.server.feed import Feed
from redraft.server.offer import Offer
from redraft.server.refusals import RefusalError, no_such_run
from redraft.server.schemas import Means, Status
from redraft.server.settings import Settings

_LINGER_SECONDS = 30  # a reader whose connection broke near the end still finds its tokens
_log = logging.getLogger("redraft.server")


@dataclass
class Job:
    feed: Feed
    status: Status = "queued"
    work: asyncio.Task[None] = field(init=False)
    ending: asyncio.Task[None] = field(init=False)  # done once the journal has the last word
    called_off: bool = False

    def cancel(self) -> None:
        if not self.called_off:
            self.called_off = True
            self.work.cancel()


class Desk:
    def __init__(self, settings: Settings, offer: Offer) -> None:
        self.settings, self.offer, self.ledger = settings, offer, Ledger.open()
        self.jobs: dict[str, Job] = {}
        self.feeds: dict[str, Feed] = {}
        self.closing = False
        self._journal = open_journal()  # held, so that all runs share one connection
        self._name = secrets.token_hex(8)
        self._alive = ExitStack()
        self._slots = asyncio.Semaphore(settings.max_runs)
        self._admitting = 0
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def open(self) -> None:
        self._alive.enter_context(self.ledger.owning(f"server {self._name}"))
        for run_id in self.ledger.abandoned():
            try:
                await self._admit(partial(openings.resumed, self.offer, run_id, Means()))
            except RedraftError as error:  # it stays owed, to a server that can go on with it
                _log.warning("Run %s cannot go on. %s", run_id, error)

    async def close(self) -> None:
        """Stop all work, and leave it owed to the next server."""
        self.closing = True
        jobs = list(self.jobs.values())
        for job in jobs:
            job.work.cancel()
        await asyncio.gather(*(job.ending for job in jobs))
        self._alive.close()

    async def start(
        self, prepare: Callable[[], Run], receipt: Receipt | None = None, *, lasting: bool = True
    ) -> str:
        if receipt is None:
            return await self._admit_if_room(prepare, None, lasting)
        async with self._turn(f"key {receipt.key}"):
            earlier = await asyncio.to_thread(self.ledger.answer_to, receipt.key)
            if earlier and earlier[1] != receipt.digest:
                message = "This Idempotency-Key came with another request. Use a new key."
                raise RefusalError(409, "idempotency_conflict", message)
            return earlier[0] if earlier else await self._admit_if_room(prepare, receipt, lasting)

    async def go_on(self, run_id: str, prepare: Callable[[], Run]) -> str:
        """Resume or fork a run that has stopped."""
        async with self._turn(f"run {run_id}"):
            if job := self.jobs.get(run_id):
                if not job.work.done():
                    raise _busy(run_id, "Wait for it to stop, or cancel it.")
                await asyncio.shield(job.ending)
            await asyncio.to_thread(self._ensure_idle, run_id)
            return await self._admit_if_room(prepare, None, True)

    async def cancel(self, run_id: str) -> None:
        async with self._turn(f"run {run_id}"):
            await self._call_off(run_id)
            await asyncio.to_thread(self._record_stop, run_id, None)

    async def delete(self, run_id: str) -> None:
        async with self._turn(f"run {run_id}"):
            await self._call_off(run_id)
            self.feeds.pop(run_id, None)
            await asyncio.to_thread(history.delete, run_id)

    async def wait(self, run_id: str, seconds: float) -> None:
        if seconds and (job := self.jobs.get(run_id)):
            await asyncio.wait([job.ending], timeout=seconds)

    def _turn(self, what: str) -> asyncio.Lock:
        return self._turns.setdefault(what, asyncio.Lock())

    async def _admit_if_room(
        self, prepare: Callable[[], Run], receipt: Receipt | None, lasting: bool
    ) -> str:
        if len(self.jobs) + self._admitting >= self.settings.max_runs + self.settings.max_queue:
            message = "The queue is full. Try again when some runs have ended."
            raise RefusalError(429, "queue_full", message)
        self._admitting += 1
        try:
            return await self._admit(prepare, receipt, lasting)
        finally:
            self._admitting -= 1

    async def _admit(
        self, prepare: Callable[[], Run], receipt: Receipt | None = None, lasting: bool = True
    ) -> str:
        def record() -> tuple[Run, int]:
            run = prepare()
            if run.opening:
                with self.ledger.owning(f"run {run.run_id}"):
                    self.ledger.admit(
                        run.run_id, run.opening, Promise(self._name, lasting, receipt)
                    )
            return run, self.ledger.count(run.run_id)

        run, journalled = await asyncio.to_thread(record)
        if run.opening and not self.closing:
            job = Job(Feed(journalled, interrupted=not isinstance(run.opening[0], Started)))
            job.work = asyncio.create_task(self._work(job, replace(run, opening=())))
            job.ending = asyncio.create_task(self._see_out(job, run.run_id))
            self.jobs[run.run_id], self.feeds[run.run_id] = job, job.feed
        return run.run_id

    async def _work(self, job: Job, run: Run) -> None:
        async with self._slots:
            job.status = "running"
            await run.go(job.feed.add)

    async def _see_out(self, job: Job, run_id: str) -> None:
        await asyncio.wait([job.work])
        try:
            if job.called_off or not (self.closing and job.work.cancelled()):
                await asyncio.to_thread(self._settle, run_id, _breakdown(run_id, job.work))
        except RedraftError as error:
            _log.error("The end of run %s was not recorded. %s", run_id, error)
        finally:
            del self.jobs[run_id]
            job.feed.close()
            asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._forget, run_id, job.feed)

    def _forget(self, run_id: str, feed: Feed) -> None:
        if self.feeds.get(run_id) is feed:
            del self.feeds[run_id]

    def _settle(self, run_id: str, error: str | None) -> None:
        entry = self.ledger.entry(run_id)
        if entry and entry.stop_reason is None:  # it never left the queue, or it broke down
            with suppress(InputError):  # another process has taken it up
                self._record_stop(run_id, error)
        self.ledger.release(run_id)

    def _record_stop(self, run_id: str, error: str | None) -> None:
        entry = self.ledger.entry(run_id)
        if entry and entry.stop_reason in (None, "needs_input"):
            with self.ledger.owning(f"run {run_id}"):
                stopped = Stopped(reason="cancelled", error=error)
                self.ledger.append(run_id, max(self.ledger.events(run_id)) + 1, stopped)
        self.ledger.release(run_id)

    async def _call_off(self, run_id: str) -> None:
        if job := self.jobs.get(run_id):
            job.cancel()
            await asyncio.shield(job.ending)
        await asyncio.to_thread(self._ensure_idle, run_id)

    def _ensure_idle(self, run_id: str) -> None:
        if not self.ledger.entry(run_id):
            raise no_such_run(run_id)
        if self.ledger.is_owned(f"run {run_id}") or self.ledger.is_owed(run_id):
            raise _busy(run_id, "Another process has it: wait for it, or stop it there.")


def _busy(run_id: str, remedy: str) -> RefusalError:
    return RefusalError(409, "run_at_work", f"Run {run_id} is at work. {remedy}")


def _breakdown(run_id: str, work: asyncio.Task[None]) -> str | None:
    error = None if work.cancelled() else work.exception()
    if isinstance(error, RedraftError):
        _log.warning("Run %s failed. %s", run_id, error)
        return str(error)
    if error:
        _log.error("Run %s broke down.", run_id, exc_info=error)
        return "Redraft has a bug. The server's log shows where."
    return None
