"""A Critic's calls outside a run: reading a brief, and judging texts that are not to be changed."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Unpack

from redraft.api.checking import ensure_text, language_for, report
from redraft.api.models import RunModels, open_models
from redraft.api.options import Options, validated
from redraft.api.tasks import Setup, started
from redraft.errors import ModelError
from redraft.loop import tries, verdicts, work
from redraft.loop.events import Planned
from redraft.loop.live import unheard
from redraft.loop.plan import Plan
from redraft.loop.result import Report
from redraft.loop.state import State, apply, start
from redraft.loop.steps import Step
from redraft.loop.task import Task
from redraft.messages import Message
from redraft.recipes import VERIFIED
from redraft.runs.perform import perform


class Reader:
    """Reads a brief once, for any number of texts. Get one from `reader`."""

    def __init__(self, task: Task, models: RunModels, runner: asyncio.Runner) -> None:
        self._models, self._runner = models, runner
        self.state = self._after(start(started(task, models)), work.read_brief)

    def report(self, text: str, suffix: str = "") -> Report:
        """What the checks and the Critic find, whether or not a check fails."""
        state = apply(self.state, Planned(plan=Plan(stage="writer", remedy="original", given=text)))
        state = self._after(self._after(state, work.inspect), work.evaluate)
        if verdicts.awaited(state, state.current):
            why = tries.last_problem(state)
            raise ModelError(Message("api.no_verdict", tries=tries.MOST_TRIES, why=why))
        judged, task = verdicts.judged(state, state.current), state.task
        found = report(text, task.checks, brief=task.brief, suffix=suffix, judged=judged)
        return found.but(warnings=(*found.warnings, *state.warnings))

    def _after(self, state: State, job: Callable[[State], list[Step]]) -> State:
        return self._runner.run(done(state, job, self._models))


@contextmanager
def reader(
    brief: str, *, sample: str | None = None, **options: Unpack[Options]
) -> Iterator[Reader]:
    """`sample` is one of the texts, where the brief is for texts that exist."""
    options = validated(options, Options) | {"runner": None}  # the calls are made here
    if critic := options.get("critic_model"):
        options.setdefault("model", critic)  # no Writer is needed, so none is downloaded
    setup = Setup.of(options)
    # Whichever recipe the texts were written by, its criteria are asked as questions.
    recipe = setup.recipe.but(flow=VERIFIED.name, polish=0)
    setup, brief = replace(setup, recipe=recipe), ensure_text(brief, Message("api.name.brief"))
    task = setup.task_with(brief.strip(), language_for(brief, sample), VERIFIED.checks_in(brief))
    task = task.but(original=sample)
    models = open_models(recipe, options)
    with asyncio.Runner() as runner:
        try:
            yield Reader(task, models, runner)
        finally:
            runner.run(models.aclose())


async def done(state: State, job: Callable[[State], list[Step]], models: RunModels) -> State:
    """The state once the job has no steps left."""
    while steps := job(state):
        state = apply(state, await perform(steps[0], models.by_role, unheard))
        if state.failure:
            raise ModelError(state.failure.message)
    return state
