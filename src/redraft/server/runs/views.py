"""Runs as the API shows them. Reading and folding a journal takes a while, so a thread does it."""

import asyncio

from redraft.loop import report
from redraft.loop.state import fold
from redraft.messages import plain
from redraft.runs.journal import RunEntry
from redraft.runs.queue_store import QueueStore
from redraft.server.refusals import known_run
from redraft.server.run_queue import RunQueue
from redraft.server.schemas import ListedRun, RunList, RunView, Status

AT_WORK = ("queued", "running")


async def run_view(queue: RunQueue, run_id: str) -> RunView:
    job = queue.jobs.get(run_id)
    return await asyncio.to_thread(_view, queue, run_id, job.status if job else None)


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
    server = queue.store.claimed_by(entry.run_id)
    # Trying the lock of a run that this server is just admitting could get in its way.
    if server != queue.name and queue.store.is_owned(f"run {entry.run_id}"):
        return "running"
    return "queued" if server else "finished"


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
