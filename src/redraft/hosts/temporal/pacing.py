"""A client's rate limit, kept across all workers."""

import asyncio

from temporalio import activity
from temporalio.client import WithStartWorkflowOperation
from temporalio.common import WorkflowIDConflictPolicy

from redraft.hosts.temporal.workflows import PaceWorkflow
from redraft.models.pacing import Pacer


class SharedPacer(Pacer):
    """Keeps the worker's own pace, and then takes a turn from the workflow for a client's rate."""

    def __init__(self, own: float | None, shared: float | None, task_queue: str) -> None:
        super().__init__(own)
        self._shared, self._task_queue = shared, task_queue
        self._asking = asyncio.Lock()  # Temporal takes only ten updates of a workflow at once

    async def wait_turn(self) -> None:
        await super().wait_turn()
        if not self._shared:
            return
        start = WithStartWorkflowOperation(
            PaceWorkflow.run,
            0.0,
            id=f"redraft/pace/{self._task_queue}/{self._shared:g}",
            id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
            task_queue=self._task_queue,
        )
        async with self._asking:
            wait = await activity.client().execute_update_with_start_workflow(
                PaceWorkflow.turn, 60 / self._shared, start_workflow_operation=start
            )
        await asyncio.sleep(wait)
