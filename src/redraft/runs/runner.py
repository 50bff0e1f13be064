"""The built-in host: ask the loop what is next, perform it, journal it, apply it."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial, reduce
from typing import Protocol

from redraft.errors import InputError, RedraftError
from redraft.loop import report
from redraft.loop.events import Event, Heard, Started, Stopped
from redraft.loop.live import Emit
from redraft.loop.policy import next_steps
from redraft.loop.state import State, apply, fold
from redraft.loop.steps import Step, Steps
from redraft.messages import Message
from redraft.models.protocol import Model
from redraft.runs import tracing
from redraft.runs.concurrency import for_each
from redraft.runs.group_commit import append_together
from redraft.runs.journal import Journal
from redraft.runs.perform import perform


class Runner(Protocol):
    async def advance(
        self, run_id: str, opening: Sequence[Event], models: Mapping[str, Model], emit: Emit
    ) -> State:
        """Record `opening`, which starts the run or takes it up again, and go on until it stops."""


class LocalRunner:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    async def advance(
        self, run_id: str, opening: Sequence[Event], models: Mapping[str, Model], emit: Emit
    ) -> State:
        with self._journal.owning(f"run {run_id}"):
            run = _OwnedRun(self._journal, run_id, opening, emit)
            with tracing.run(run_id, run.state) as ended:
                try:
                    await run.to_its_stop(models)
                except asyncio.CancelledError:
                    run.record(Stopped(reason="cancelled"))
                    ended(run.state)
                    raise
                except RedraftError as error:
                    error.result = report.result(run_id, run.state)
                    raise
                ended(run.state)
            return run.state


class _OwnedRun:
    def __init__(self, journal: Journal, run_id: str, opening: Sequence[Event], emit: Emit) -> None:
        self._journal, self._run_id, self._emit = journal, run_id, emit
        if opening and isinstance(opening[0], Started):
            if journal.entry(run_id):
                raise InputError(Message("api.run.exists", run=repr(run_id)))
            self._write(0, opening[0])
            past: dict[int, Event] = {0: opening[0]}
            opening = opening[1:]
        else:
            past = journal.events(run_id)
        self.state, self._next = fold(past.values()), max(past) + 1
        if any(isinstance(event, Heard) for event in opening):
            ensure_waiting(run_id, self.state)
        for event in opening:
            self.record(event)

    async def to_its_stop(self, models: Mapping[str, Model]) -> None:
        while isinstance(todo := next_steps(self.state), Steps):
            await self._perform_all(todo.steps, models)
        if not self.state.stopped:
            self.record(todo.stopped)

    def record(self, event: Event) -> None:
        self._write(self._next, event)
        self.state, self._next = apply(self.state, event), self._next + 1

    async def _perform_all(self, steps: Sequence[Step], models: Mapping[str, Model]) -> None:
        """Each event is written as soon as it is there, in the place that its id gives it."""
        done: dict[int, Event] = {}

        async def one(placed: tuple[int, Step]) -> None:
            position, step = placed
            done[position] = event = await perform(step, models, self._emit)
            row = (self._run_id, position, event)
            await append_together(self._journal, row, then=partial(self._emit, event))

        first, self._next = self._next, self._next + len(steps)
        try:
            await for_each(enumerate(steps, start=first), one, at_once=len(steps))
        finally:
            self.state = reduce(apply, (done[position] for position in sorted(done)), self.state)

    def _write(self, position: int, event: Event) -> None:
        self._journal.append(self._run_id, position, event)
        self._emit(event)


def ensure_waiting(run_id: str, state: State) -> None:
    if not (state.stopped and state.stopped.reason == "needs_input"):
        raise InputError(Message("api.run.not_waiting", run=run_id))
