"""The activities: the loop's three functions, as a worker runs them."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from temporalio import activity
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError

from redraft.api.allowlist import Allowlist
from redraft.api.remote import ModelConfig
from redraft.errors import InputError, ModelError, RedraftError
from redraft.hosts.temporal import workflows
from redraft.hosts.temporal.connection import alongside, for_the_client, log
from redraft.hosts.temporal.models import MODEL_CONFIG, REMOTE_MODEL, WorkerPool
from redraft.hosts.temporal.payloads import (
    MOST_IN_A_MESSAGE,
    Page,
    StepBatch,
    UnreadablePageError,
    events_of,
)
from redraft.hosts.temporal.stored_sources import StoredSources, without_sources
from redraft.hosts.temporal.tokens import Recorder
from redraft.hosts.temporal.workflows import Job, Plan
from redraft.loop.events import Event
from redraft.loop.live import unheard
from redraft.loop.policy import next_steps
from redraft.loop.state import apply, fold
from redraft.loop.steps import Call, Decide, Step, Steps, Wait
from redraft.messages import Message
from redraft.runs.perform import perform

# Seconds between heartbeats. Each is a write to Temporal's database.
BEAT_WATCHED, _BEAT = 0.4, 3.0


class Activities:
    def __init__(self, allowlist: Allowlist, pool: WorkerPool) -> None:
        self._allowlist, self._pool = allowlist, pool
        self._sources = StoredSources()

    @activity.defn(name=workflows.PLAN)
    async def plan(self, pages: list[str], answer: str | None) -> Plan:
        """Apply the events, make the decisions that follow, and name the steps after those."""
        with _reported():
            past = await asyncio.to_thread(events_of, pages)
            state, position, new = fold(past.values()), max(past) + 1, dict[int, Event]()

            def record(event: Event) -> None:
                nonlocal state, position
                new[position], state, position = event, apply(state, event), position + 1

            heard = Page.read(answer).events if answer else {}
            if min(heard, default=None) == position:  # else another answer came first
                for event in heard.values():
                    record(event)
            self._allowlist.ensure_runnable(state.task)
            while isinstance(todo := await asyncio.to_thread(next_steps, state), Steps):
                if not all(isinstance(step, Decide) for step in todo.steps):
                    steps = dict(enumerate(todo.steps, start=position))
                    return await asyncio.to_thread(_plan, new, steps)
                for step in todo.steps:
                    record(await perform(step, {}, unheard))
            if not state.stopped:
                record(todo.stopped)
            return Plan(Page(events=new).packed(), waiting=isinstance(todo, Wait))

    @activity.defn(name=workflows.BIND)
    async def bind(self, pages: list[str]) -> str:
        """All events on one page, for an execution with a fresh history to start from."""
        with _reported():
            return await asyncio.to_thread(lambda: Page(events=events_of(pages)).packed())

    @activity.defn(name=workflows.PERFORM)
    async def perform(self, job: Job) -> str:
        recorder = Recorder(job.position, activity.info().attempt)

        def so_far() -> str:
            return Page(transcript=recorder.transcript).packed()

        with _reported():
            beating = _heartbeats(so_far if job.terms.watched else None)
            return await alongside(self._perform(job, recorder), beating)

    @activity.defn(name=workflows.BOOK)
    async def book(self, wanted: str) -> str:
        with _reported():
            opening = asyncio.to_thread(self._pool.describe, MODEL_CONFIG.validate_json(wanted))
            return REMOTE_MODEL.dump_json(await alongside(opening, _heartbeats(None))).decode()

    async def _perform(self, job: Job, recorder: Recorder) -> str:
        try:
            batch = await asyncio.to_thread(StepBatch.read, job.orders)
        except UnreadablePageError:
            return Page().packed()  # another release ordered it; with no event, it is planned anew
        step = await self._sources.restored(batch, job.position)
        self._allowlist.ensure_runnable(step)
        models = {}
        if isinstance(step, Call):
            cast, rate = step.task.cast, job.terms.rate_limit
            wanted = ModelConfig(
                cast.models[step.role], cast.fallback, cast.base_url, cast.timeout, rate
            )
            models[step.role] = await asyncio.to_thread(self._pool.model_for, wanted)
        event = await perform(step, models, recorder)
        transcript = recorder.transcript if job.terms.watched else None
        return await asyncio.to_thread(
            Page(events={job.position: event}, transcript=transcript).packed
        )


def _plan(decided: dict[int, Event], steps: dict[int, Step]) -> Plan:
    page, orders = Page(events=decided).packed(), without_sources(steps).packed()
    # One message holds the turn and each job. Steps that it has no room for are asked for again.
    room = max(1, (MOST_IN_A_MESSAGE - len(page)) // len(orders) - 1)
    positions = list(steps)[:room]
    calls = [position for position in positions if isinstance(steps[position], Call)]
    return Plan(page, orders, calls, [position for position in positions if position not in calls])


async def _heartbeats(details: Callable[[], str] | None) -> NoReturn:
    while True:
        await asyncio.sleep(BEAT_WATCHED if details else _BEAT)
        activity.heartbeat(*([details()] if details else []))


@contextmanager
def _reported() -> Iterator[None]:
    """A history gets only Redraft's own messages, which hold no key, and no chain of causes."""
    try:
        yield
    except (UnreadablePageError, RPCError) as error:  # another worker, or a later try, may do
        raise ApplicationError(str(error), type=ModelError.__name__) from None
    except RedraftError as error:
        kind = InputError if isinstance(error, InputError) else ModelError
        raise for_the_client(kind(error.message)) from None
    except Exception as error:
        # Trying again would pay for the call again, and end in the same way.
        log.exception("Run %s met a fault in this worker.", activity.info().workflow_id)
        message = Message("api.temporal.worker_fault", kind=type(error).__name__)
        raise for_the_client(ModelError(message)) from None
