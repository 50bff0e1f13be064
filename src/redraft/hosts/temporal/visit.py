"""Taking a run up on Temporal: start its workflow, answer it, or attach to it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from temporalio.client import Client, WorkflowExecutionStatus
from temporalio.exceptions import WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode

from redraft.api.history import can_go_on
from redraft.api.hosting import Whereabouts
from redraft.errors import InputError
from redraft.hosts.temporal.link import Link, log
from redraft.hosts.temporal.mirror import AnotherRunError, Mirror
from redraft.hosts.temporal.pages import Page, ensure_fits
from redraft.hosts.temporal.workflows import Leg, RunWorkflow, Terms
from redraft.loop.events import Event, Heard, Resumed, Started, Stopped
from redraft.runs.runner import ensure_waiting


class Visit:
    """One client's dealings with one run. Its workflow has the run's id, so only one is open."""

    def __init__(self, link: Link, client: Client, run_id: str, mirror: Mirror) -> None:
        self._link, self._client, self._run_id, self._mirror = link, client, run_id, mirror
        self._handle = client.get_workflow_handle(run_id)

    async def arrive(self, opening: Sequence[Event]) -> tuple[bool, Sequence[Event]]:
        """Whether the workflow is open, and what is left of `opening` to send to it."""
        if not (opening and isinstance(opening[0], Started)):
            running = await self.catch_up()
            if any(isinstance(event, Heard) for event in opening):
                ensure_waiting(self._run_id, self._mirror.state)
            if not running and isinstance(first := self._mirror.events.get(0), Started):
                await asyncio.to_thread(ensure_fits, first)
            return running, opening
        if self._mirror.events:
            raise InputError(
                f"A run {self._run_id!r} exists. Resume it, delete it, or use another id."
            )
        await asyncio.to_thread(ensure_fits, opening[0])
        if await self._status() is WorkflowExecutionStatus.RUNNING:
            raise AnotherRunError(self._run_id)
        # The journal comes first: a workflow that it knew nothing of would be started again.
        self._mirror.record({0: opening[0]})
        return False, opening[1:]

    async def catch_up(self) -> bool:
        """Whether the workflow is open."""
        if (status := await self._status()) is None:
            return False
        running, whereabouts = status is WorkflowExecutionStatus.RUNNING, Whereabouts(self._run_id)
        if not running and self._mirror.events and not whereabouts.address:
            return False  # it has nothing to add, or is of an earlier run with this id
        try:
            await self._mirror.catch_up()
        except AnotherRunError:
            if running:
                raise
        else:
            whereabouts.note(self._link.address)
        return running

    async def to_its_stop(self, opening: Sequence[Event], terms: Terms, *, running: bool) -> None:
        mirror, state = self._mirror, self._mirror.state
        heard = any(isinstance(event, Heard) for event in opening)
        resumed = next((event for event in opening if isinstance(event, Resumed)), None)
        new_budget = resumed is not None and resumed.budget != state.task.budget
        if state.stopped and not (heard or (resumed and can_go_on(state, new_budget=new_budget))):
            return
        Whereabouts(self._run_id).note(self._link.address)
        if running and heard:
            answer = Leg(Page(events=mirror.after(opening)).packed(), terms)
            await self._handle.signal(RunWorkflow.answer, answer)
        elif running and not state.stopped:
            if new_budget or (resumed and resumed.cast != state.task.cast):
                log.warning(
                    "Run %s is still at work, and keeps its models and budgets. "
                    "To change them, interrupt it and resume it.",
                    self._run_id,
                )
        else:
            await self._start(Page(events=mirror.events | mirror.after(opening)), terms)
        await mirror.follow(tokens=terms.watched)

    async def interrupt(self) -> None:
        """Terminating needs no worker. Calls in flight hear of it at their next heartbeat."""
        try:
            async with asyncio.timeout(self._link.patience):
                await terminate_workflow(self._client, self._run_id)
                await self.catch_up()
        except (RPCError, TimeoutError):
            log.warning("Temporal does not answer, so run %s may be going on.", self._run_id)
            return
        if not self._mirror.state.stopped:  # its workflow had not started yet
            self._mirror.record(self._mirror.after([Stopped(reason="cancelled")]))

    async def _start(self, past: Page, terms: Terms) -> None:
        leg = Leg(await asyncio.to_thread(past.packed), terms)
        # If another client has just resumed it, this one follows along.
        with suppress(WorkflowAlreadyStartedError):
            await self._client.start_workflow(
                RunWorkflow.run, leg, id=self._run_id, task_queue=self._link.task_queue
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
