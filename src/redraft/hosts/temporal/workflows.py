"""The workflows. They hold no routing rule, and import nothing of the loop.

Temporal rebuilds a workflow by running its code again on its history, so whatever that code
decides must never change. Here `next_steps` runs in a local activity, whose answer the history
records, and events and steps are strings that no workflow reads. A release may change every rule.

Names and fields in this file are in histories: change them only by adding.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.common import RetryPolicy

PLAN, BIND, PERFORM, BOOK = "redraft.plan", "redraft.bind", "redraft.perform", "redraft.book"

# A model's failure is an event, so these tries are for workers that died or are being replaced.
_RETRIES = RetryPolicy(maximum_attempts=10, maximum_interval=timedelta(minutes=1))
_LOCAL: dict[str, Any] = {"start_to_close_timeout": timedelta(minutes=5), "retry_policy": _RETRIES}
_REMOTE: dict[str, Any] = {
    "start_to_close_timeout": timedelta(days=1),  # the model keeps a deadline of its own
    "heartbeat_timeout": timedelta(seconds=30),  # less, and an overloaded worker passes for dead
    "retry_policy": _RETRIES,
}
_WAIT_FOR_A_PERSON = timedelta(days=30)  # a later answer starts a new execution


@dataclass(frozen=True)
class CallOptions:
    """What a client asks of the calls, beyond what the run's events say."""

    rate_limit: float | None = None
    watched: bool = False  # heartbeats are to carry tokens


@dataclass(frozen=True)
class RunInput:
    """Events to go on from: all of a run's so far or, in a signal, a person's answer."""

    page: str
    terms: CallOptions


@dataclass(frozen=True)
class Plan:
    page: str  # what was decided
    orders: str = ""  # the steps to perform now
    calls: list[int] = field(default_factory=list)  # the positions of those that call a model
    checks: list[int] = field(default_factory=list)
    waiting: bool = False


@dataclass(frozen=True)
class Job:
    orders: str
    position: int
    terms: CallOptions


def calls_queue(task_queue: str) -> str:
    """Model calls have a queue to themselves, so that its rate and its slots count only them."""
    return f"{task_queue}.calls"


@workflow.defn(name="redraft.run", sandboxed=False)
class RunWorkflow:
    """A run, until it stops. Resuming it starts another execution under the same id."""

    def __init__(self) -> None:
        self._answers: list[RunInput] = []

    @workflow.signal
    def answer(self, answer: RunInput) -> None:
        self._answers.append(answer)

    @workflow.run
    async def run(self, given: RunInput) -> None:
        pages, terms, heard = [given.page], given.terms, None
        while True:
            plan: Plan = await workflow.execute_local_activity(
                PLAN, args=[pages, heard], result_type=Plan, **_LOCAL
            )
            pages.append(plan.page)
            heard = None
            if plan.calls or plan.checks:
                pages += await self._perform(plan, terms)
                if workflow.info().is_continue_as_new_suggested():
                    page = await workflow.execute_local_activity(BIND, pages, **_LOCAL)
                    workflow.continue_as_new(RunInput(page, terms))
            elif plan.waiting and (answer := await self._next_answer()):
                heard, terms = answer.page, answer.terms
            else:
                return

    async def _perform(self, plan: Plan, terms: CallOptions) -> list[str]:
        own = workflow.info().task_queue
        queues = dict.fromkeys(plan.calls, calls_queue(own)) | dict.fromkeys(plan.checks, own)
        started = [
            workflow.start_activity(
                PERFORM, Job(plan.orders, position, terms), task_queue=queue, **_REMOTE
            )
            for position, queue in queues.items()
        ]
        return list(await asyncio.gather(*started))

    async def _next_answer(self) -> RunInput | None:
        with suppress(TimeoutError):
            await workflow.wait_condition(lambda: bool(self._answers), timeout=_WAIT_FOR_A_PERSON)
        return self._answers.pop(0) if self._answers else None


@workflow.defn(name="redraft.booking", sandboxed=False)
class OpenModelWorkflow:
    """Has a worker open a model, for a client that has neither its key nor its weights."""

    @workflow.run
    async def run(self, wanted: str) -> str:
        booked: str = await workflow.execute_activity(BOOK, wanted, **_REMOTE)
        return booked


@workflow.defn(name="redraft.roll-call", sandboxed=False)
class PingWorkflow:
    """Ends if any worker lives. The server's own list keeps dead ones for minutes."""

    @workflow.run
    async def run(self) -> None:
        return


@workflow.defn(name="redraft.pace", sandboxed=False)
class PaceWorkflow:
    """Hands out evenly spaced turns to the calls of all workers, and ends when left idle."""

    def __init__(self) -> None:
        self._next = 0.0

    @workflow.update
    def turn(self, gap: float) -> float:
        """The seconds until the caller may start."""
        start = max(self._next, workflow.time())
        self._next = start + gap
        return start - workflow.time()

    @workflow.run
    async def run(self, taken_until: float) -> None:
        self._next = max(self._next, taken_until)
        while True:
            try:
                full = workflow.info().is_continue_as_new_suggested
                await workflow.wait_condition(full, timeout=timedelta(minutes=1))
            except TimeoutError:
                if self._next < workflow.time():
                    return
            else:
                workflow.continue_as_new(self._next)


WORKFLOWS = (RunWorkflow, OpenModelWorkflow, PingWorkflow, PaceWorkflow)
