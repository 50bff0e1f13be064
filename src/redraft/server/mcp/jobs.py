"""The work that MCP calls start. It may outlast them, and then a later call collects it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import anyio

from redraft.errors import InputError
from redraft.loop.result import Report, Result
from redraft.messages import Message
from redraft.server.mcp.progress import Progress

MOST_RUNNING, MOST_WAITING = 4, 32
_MOST_KEPT = 100  # of the jobs that have ended


@dataclass(frozen=True)
class Job:
    run_id: str
    progress: Progress
    task: asyncio.Task[Result | Report]
    so_far: Callable[[], Result | Report]  # it may read the journal, and so blocks

    async def stop(self) -> None:
        # A handler is cancelled again at every await. The task must be cancelled only once, or it
        # could not close its connections.
        if not self.task.cancelling():
            self.task.cancel()
        with anyio.CancelScope(shield=True):
            await asyncio.wait([self.task])


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._slots = asyncio.Semaphore(MOST_RUNNING)

    def start(
        self,
        run_id: str,
        progress: Progress,
        work: Callable[[], Awaitable[Result | Report]],
        so_far: Callable[[], Result | Report],
    ) -> Job:
        ended = [job.run_id for job in self._jobs.values() if job.task.done()]
        if (unfinished := len(self._jobs) - len(ended)) >= MOST_RUNNING + MOST_WAITING:
            raise InputError(Message("server.mcp.full", n=unfinished))
        for old in ended[:-_MOST_KEPT]:
            del self._jobs[old]

        async def in_turn() -> Result | Report:
            if self._slots.locked():
                progress.say("waiting")
            async with self._slots:
                return await work()

        task = asyncio.create_task(in_turn())
        # Or a failure that nobody collects would be logged with a traceback.
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
        self._jobs[run_id] = Job(run_id, progress, task, so_far)
        return self._jobs[run_id]

    def find(self, run_id: str) -> Job:
        if run_id not in self._jobs:
            raise InputError(Message("server.mcp.no_such_run", run=repr(run_id[:200])))
        return self._jobs[run_id]

    async def stop_all(self) -> None:
        for job in reversed(list(self._jobs.values())):  # so that no waiting one gets its turn
            await job.stop()
