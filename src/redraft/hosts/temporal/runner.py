"""The client: a runner whose runs are workflows, and whose models are the workers'."""

import asyncio
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache

from temporalio.service import RPCError

from redraft.api.history import can_go_on
from redraft.api.remote import ModelConfig, RemoteMarker
from redraft.api.running import watched
from redraft.errors import ModelError, RedraftError
from redraft.hosts.temporal.connection import Connection
from redraft.hosts.temporal.history_sync import HistorySync
from redraft.hosts.temporal.models import MODEL_CONFIG, REMOTE_MODEL, RemoteModel
from redraft.hosts.temporal.run_handle import RunHandle, terminate_workflow
from redraft.hosts.temporal.workflows import CallOptions, OpenModelWorkflow
from redraft.loop import report
from redraft.loop.events import Event
from redraft.loop.live import Emit, unheard
from redraft.loop.state import State
from redraft.models.protocol import Model
from redraft.runs.journal import open_journal

_LONGEST_OPENING = timedelta(hours=2)  # the worker may have a model to download


class TemporalRunner:
    """Hands runs to the workers of a Temporal server: `redraft.write(brief, runner=...)`.

    `task_queue` is REDRAFT_TASK_QUEUE, else "redraft". `patience` is the seconds that the server,
    and then a worker, may take to answer. The namespace, TLS and API key are Temporal's settings.
    """

    def __init__(
        self, address: str, *, task_queue: str | None = None, patience: float = 15
    ) -> None:
        self._connection = Connection(address, task_queue, patience)
        self._booked = lru_cache(maxsize=256)(self._book)

    def book(self, wanted: ModelConfig) -> tuple[ModelConfig, Model]:
        model = self._booked(wanted)
        return model.booking, model

    def catch_up(self, run_id: str) -> None:
        async def work(_: object) -> None:
            journal = open_journal()
            with journal.owning(f"run {run_id}"), self._connection.explained():
                client = await self._connection.client()
                sync = HistorySync(self._connection, client, journal, run_id, unheard)
                await RunHandle(self._connection, client, run_id, sync).catch_up()

        list(watched(work))

    def terminate(self, run_id: str) -> None:
        """End the run's workflow, if it is at work or waits for a person."""

        async def work(_: object) -> None:
            with self._connection.explained():
                await terminate_workflow(await self._connection.client(), run_id)

        list(watched(work))

    async def advance(
        self, run_id: str, opening: Sequence[Event], models: Mapping[str, Model], emit: Emit
    ) -> State:
        limits = (m.booking.rate_limit for m in models.values() if isinstance(m, RemoteModel))
        terms = CallOptions(rate_limit=next(limits, None), watched=emit is not unheard)
        journal = open_journal()
        with journal.owning(f"run {run_id}"):
            client = await self._connection.client()
            sync = HistorySync(self._connection, client, journal, run_id, emit)
            handle = RunHandle(self._connection, client, run_id, sync)
            with self._connection.explained():
                running, opening = await handle.attach(opening)
            try:
                with self._connection.explained():
                    await handle.to_its_stop(opening, terms, running=running)
            except asyncio.CancelledError:
                await handle.interrupt()
                raise
            except RedraftError as error:
                error.result = report.result(run_id, sync.state)
                raise
            state = sync.state
            waiting = state.stopped and state.stopped.reason == "needs_input"
            if not (waiting or can_go_on(state, new_budget=True)):
                RemoteMarker(run_id).forget()
            return state

    def _book(self, wanted: ModelConfig) -> RemoteModel:
        async def work(put: Callable[[RemoteModel], None]) -> None:
            with self._connection.explained():
                handle = await (await self._connection.client()).start_workflow(
                    OpenModelWorkflow.run,
                    MODEL_CONFIG.dump_json(wanted).decode(),
                    id=f"redraft/booking/{secrets.token_hex(8)}",
                    task_queue=self._connection.task_queue,
                    execution_timeout=_LONGEST_OPENING,
                )
                try:
                    put(
                        REMOTE_MODEL.validate_json(
                            await self._connection.while_workers_answer(handle.result())
                        )
                    )
                except ModelError:
                    with suppress(RPCError):
                        await handle.terminate()
                    raise

        (model,) = watched(work)
        return model
