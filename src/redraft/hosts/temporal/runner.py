"""The client: a runner whose runs are workflows, and whose models are the workers'."""

import asyncio
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache

from temporalio.service import RPCError

from redraft.api.history import can_go_on
from redraft.api.hosting import Booking, Whereabouts
from redraft.api.running import watched
from redraft.errors import ModelError, RedraftError
from redraft.hosts.temporal.booking import BOOKED_MODEL, BOOKING, BookedModel
from redraft.hosts.temporal.link import Link
from redraft.hosts.temporal.mirror import Mirror
from redraft.hosts.temporal.visit import Visit, terminate_workflow
from redraft.hosts.temporal.workflows import BookingWorkflow, Terms
from redraft.loop import report
from redraft.loop.events import Event
from redraft.loop.live import Emit, unheard
from redraft.loop.state import State
from redraft.models.protocol import Model
from redraft.runs.journal import open_journal

_LONGEST_BOOKING = timedelta(hours=2)  # the worker may have a model to download


class TemporalRunner:
    """Hands runs to the workers of a Temporal server: `redraft.write(brief, runner=...)`.

    `task_queue` is REDRAFT_TASK_QUEUE, else "redraft". `patience` is the seconds that the server,
    and then a worker, may take to answer. The namespace, TLS and API key are Temporal's settings.
    """

    def __init__(
        self, address: str, *, task_queue: str | None = None, patience: float = 15
    ) -> None:
        self._link = Link(address, task_queue, patience)
        self._booked = lru_cache(maxsize=256)(self._book)

    def book(self, wanted: Booking) -> tuple[Booking, Model]:
        model = self._booked(wanted)
        return model.booking, model

    def catch_up(self, run_id: str) -> None:
        async def work(_: object) -> None:
            journal = open_journal()
            with journal.owning(f"run {run_id}"), self._link.explained():
                client = await self._link.client()
                mirror = Mirror(self._link, client, journal, run_id, unheard)
                await Visit(self._link, client, run_id, mirror).catch_up()

        list(watched(work))

    def terminate(self, run_id: str) -> None:
        """End the run's workflow, if it is at work or waits for a person."""

        async def work(_: object) -> None:
            with self._link.explained():
                await terminate_workflow(await self._link.client(), run_id)

        list(watched(work))

    async def advance(
        self, run_id: str, opening: Sequence[Event], models: Mapping[str, Model], emit: Emit
    ) -> State:
        limits = (m.booking.rate_limit for m in models.values() if isinstance(m, BookedModel))
        terms = Terms(rate_limit=next(limits, None), watched=emit is not unheard)
        journal = open_journal()
        with journal.owning(f"run {run_id}"):
            client = await self._link.client()
            mirror = Mirror(self._link, client, journal, run_id, emit)
            visit = Visit(self._link, client, run_id, mirror)
            with self._link.explained():
                running, opening = await visit.arrive(opening)
            try:
                with self._link.explained():
                    await visit.to_its_stop(opening, terms, running=running)
            except asyncio.CancelledError:
                await visit.interrupt()
                raise
            except RedraftError as error:
                error.result = report.result(run_id, mirror.state)
                raise
            state = mirror.state
            waiting = state.stopped and state.stopped.reason == "needs_input"
            if not (waiting or can_go_on(state, new_budget=True)):
                Whereabouts(run_id).forget()
            return state

    def _book(self, wanted: Booking) -> BookedModel:
        async def work(put: Callable[[BookedModel], None]) -> None:
            with self._link.explained():
                handle = await (await self._link.client()).start_workflow(
                    BookingWorkflow.run,
                    BOOKING.dump_json(wanted).decode(),
                    id=f"redraft/booking/{secrets.token_hex(8)}",
                    task_queue=self._link.task_queue,
                    execution_timeout=_LONGEST_BOOKING,
                )
                try:
                    put(BOOKED_MODEL.validate_json(await self._link.attended(handle.result())))
                except ModelError:
                    with suppress(RPCError):
                        await handle.terminate()
                    raise

        (model,) = watched(work)
        return model
