"""Taking a run up on Temporal: start its workflow, answer it, or attach to it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from temporalio.client import Client, WorkflowExecutionStatus
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode

from redraft.api.history import can_go_on
from redraft.api.remote import RemoteMarker
from redraft.errors import InputError
from redraft.hosts.temporal.connection import Connection, log
from redraft.hosts.temporal.history_sync import AnotherRunError, HistorySync
from redraft.hosts.temporal.payloads import Page, ensure_fits
from redraft.hosts.temporal.workflows import CallOptions, RunInput, RunWorkflow
from redraft.loop.events import Event, Heard, Resumed, Started, Stopped
from redraft.messages import Message
from redraft.runs.runner import ensure_waiting


class RunHandle:
    """A client's handle on one run. Its workflow has the run's id, so only one is open."""

    def __init__(
        self, connection: Connection, client: Client, run_id: str, sync: HistorySync
    ) -> None:
        self._connection, self._client, self._run_id, self._sync = connection, client, run_id, sync
        self._handle = client.get_workflow_handle(run_id)

    async def attach(self, opening: Sequence[Event]) -> tuple[bool, Sequence[Event]]:
        """Whether the workflow is open, and what is left of `opening` to send to it."""
        if not (opening and isinstance(opening[0], Started)):
            running = await self.catch_up()
            if any(isinstance(event, Heard) for event in opening):
                ensure_waiting(self._run_id, self._sync.state)
            if not running and isinstance(first := self._sync.events.get(0), Started):
                await asyncio.to_thread(ensure_fits, first)
            return running, opening
        if self._sync.events:
            raise InputError(Message("api.run.exists", run=repr(self._run_id)))
        await asyncio.to_thread(ensure_fits, opening[0])
        if await self._status() is WorkflowExecutionStatus.RUNNING:
            raise AnotherRunError(self._run_id)
        # The journal comes first: a workflow that it knew nothing of would be started again.
        self._sync.record({0: opening[0]})
        return False, opening[1:]

    async def catch_up(self) -> bool:
        """Whether the workflow is open."""
        if (status := await self._status()) is None:
            return False
        running, marker = status is WorkflowExecutionStatus.RUNNING, RemoteMarker(self._run_id)
        if not running and self._sync.events and not marker.address:
            return False  # it has nothing to add, or is of an earlier run with this id
        try:
            await self._sync.catch_up()
        except AnotherRunError:
            if running:
                raise
        else:
            marker.write(self._connection.address)
        return running

    async def to_its_stop(
        self, opening: Sequence[Event], terms: CallOptions, *, running: bool
    ) -> None:
        sync, state = self._sync, self._sync.state
        heard = any(isinstance(event, Heard) for event in opening)
        resumed = next((event for event in opening if isinstance(event, Resumed)), None)
        new_budget = resumed is not None and resumed.budget != state.task.budget
        if state.stopped and not (heard or (resumed and can_go_on(state, new_budget=new_budget))):
            return
        RemoteMarker(self._run_id).write(self._connection.address)
        if running and heard:
            answer = RunInput(Page(events=sync.after(opening)).packed(), terms)
            await self._handle.signal(RunWorkflow.answer, answer)
        elif running and not state.stopped:
            if new_budget or (resumed and resumed.cast != state.task.cast):
                log.warning(
                    "Run %s is still at work, and keeps its models and budgets. "
                    "To change them, interrupt it and resume it.",
                    self._run_id,
                )
        else:
            await self._start(Page(events=sync.events | sync.after(opening)), terms)
        await sync.follow(tokens=terms.watched)

    async def interrupt(self) -> None:
        """Terminating needs no worker. Calls in flight hear of it at their next heartbeat."""
        try:
            async with asyncio.timeout(self._connection.patience):
                await terminate_workflow(self._client, self._run_id)
                await self.catch_up()
        except (RPCError, TimeoutError):
            log.warning("Temporal does not answer, so run %s may be going on.", self._run_id)
            return
        if not self._sync.state.stopped:  # its workflow had not started yet
            self._sync.record(self._sync.after([Stopped(reason="cancelled")]))

    async def _start(self, past: Page, terms: CallOptions) -> None:
        given = RunInput(await asyncio.to_thread(past.packed), terms)
        # If another client has just resumed it, this one follows along.
        with suppress(WorkflowAlreadyStartedError):
            await self._client.start_workflow(
                RunWorkflow.run, given, id=self._run_id, task_queue=self._connection.task_queue
            )

    async def _status(self) -> WorkflowExecutionStatus | None:
        try:
            about = await self._handle.describe()
        except RPCError as error:
            if error.status is not RPCStatusCode.NOT_FOUND:
                raise
            return None
        running = about.status is WorkflowExecutionStatus.RUNNING
        if about.workflow_type == "redraft.run":
            return about.status
        if running:
            raise AnotherRunError(self._run_id)
        return None


async def terminate_workflow(client: Client, run_id: str) -> None:
    try:
        await client.get_workflow_handle(run_id).terminate(reason="Stopped by its client")
    except RPCError as error:
        if error.status is not RPCStatusCode.NOT_FOUND:  # as it is once the workflow has closed
            raise
