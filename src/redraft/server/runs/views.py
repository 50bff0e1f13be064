"""Runs as the API shows them. Reading and folding a journal takes a while, so a thread does it."""

import asyncio
from time import monotonic

from redraft.loop import report
from redraft.loop.state import fold
from redraft.messages import plain
from redraft.runs.journal import RunEntry
from redraft.runs.queue_store import QueueStore
from redraft.server.refusals import known_run
from redraft.server.run_queue import RunQueue
from redraft.server.schemas import ListedRun, RunList, RunView, Status

AT_WORK = ("queued", "running")
POLL_SECONDS = 0.5  # for a run that another process is at work on


async def run_view(queue: RunQueue, run_id: str) -> RunView:
    job = queue.jobs.get(run_id)
    return await asyncio.to_thread(_view, queue, run_id, job.status if job else None)


async def until_stopped(queue: RunQueue, run_id: str, seconds: float) -> None:
    """Wait for a run, whichever process has it, for at most these seconds."""
    deadline = monotonic() + seconds
    while (left := deadline - monotonic()) > 0 and not queue.closing:
        if run_id in queue.jobs:
            await queue.wait(run_id, left)
        elif await asyncio.to_thread(is_at_work, queue, run_id):
            await asyncio.sleep(min(POLL_SECONDS, left))
        else:
            return


def is_at_work(queue: RunQueue, run_id: str) -> bool:
    entry = queue.store.entry(run_id)
    return entry is not None and status_of(queue, entry) in AT_WORK


async def run_list(queue: RunQueue, limit: int, before: str | None, words: list[str]) -> RunList:
    ours = {run_id: job.status for run_id, job in queue.jobs.items()}

    def read() -> RunList:
        store = QueueStore.open() if words else queue.store  # a search may read the whole journal
        if before is not None:
            known_run(store, before)
        entries = store.page(limit + 1, before, words)
        runs = [_listed(e, ours.get(e.run_id) or status_of(queue, e)) for e in entries[:limit]]
        return RunList(runs=runs, next=runs[-1].run_id if entries[limit:] else None)

    return await asyncio.to_thread(read)


def status_of(queue: RunQueue, entry: RunEntry) -> Status:
    """For a run that this server has no job for. The command or another server may have it."""
    if entry.stop_reason or entry.run_id in queue.unrecorded:
        return "waiting" if entry.stop_reason == "needs_input" else "finished"
    lock = f"run {entry.run_id}"
    if server := queue.store.claimed_by(entry.run_id):  # which may be just about to take the lock
        return "running" if server != queue.name and queue.store.seems_owned(lock) else "queued"
    return "running" if queue.store.is_owned(lock) else "finished"


def _listed(entry: RunEntry, status: Status) -> ListedRun:
    reason = None if status in AT_WORK else entry.stop_reason or "cancelled"
    fields = dict(entry) | {"stop_reason": reason, "passed": entry.passed and bool(reason)}
    return ListedRun(**fields, status=status)


def _view(queue: RunQueue, run_id: str, status: Status | None) -> RunView:
    entry = known_run(queue.store, run_id)
    status = status or status_of(queue, entry)
    state = fold(queue.store.events(run_id).values())
    fields = dict(report.result(run_id, state))
    if not fields["error"] and run_id in queue.unrecorded:
        fields["error"] = plain(queue.unrecorded[run_id], fields["language"])
    if status in AT_WORK:
        fields |= {"stop_reason": None, "passed": False, "summary": "", "error": None}
    return RunView(**fields, status=status, forked_from=state.task.forked_from)
