"""A run as a node sees it: folded from the framework's state, advanced one turn, and put back.

The framework stores the run's events as the journal does, in JSON. They hold no key and no
object, so any serialiser takes them, and they stay readable by later releases.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from redraft.api.history import answer_of
from redraft.api.models import open_models
from redraft.api.options import Options, validated
from redraft.api.running import new_run_id
from redraft.api.tasks import Setup, started
from redraft.errors import InputError, ModelError, RedraftError
from redraft.loop import report
from redraft.loop.events import Resumed, read_event
from redraft.loop.live import Emit
from redraft.loop.policy import next_steps
from redraft.loop.result import Result
from redraft.loop.state import apply, fold
from redraft.loop.steps import Done, Step, Steps
from redraft.runs.perform import perform

# Makes a framework's own kind of model into a `Model`, and returns anything else as it is.
Adapt = Callable[[Any, Options], Any]


class Loop:
    """A builder's options and models, which any number of runs share."""

    def __init__(self, options: Options, adapt: Adapt) -> None:
        options = validated(options, Options)
        if "runner" in options:
            raise InputError("Here the framework is the runner. Leave runner= out.")
        self.setup = Setup.of(options)
        self.models = open_models(self.setup.recipe, _with_models_adapted(options, adapt))
        self.models.ensure_priced(self.setup.budget)
        self._run_id = new_run_id(options["run_id"]) if "run_id" in options else None

    def begin(self, brief: str) -> "NodeRun":
        task = self.setup.task(brief)
        opening = started(task, self.models, self.setup.warnings).model_dump_json()
        node_run = NodeRun(self, new_run_id(self._run_id), [opening])
        node_run.added.append(opening)
        return node_run

    def take_up(self, run_id: str, records: Sequence[str]) -> "NodeRun":
        node_run = NodeRun(self, run_id, records)
        task = node_run.state.task
        if (task.recipe.flow, task.review) != (self.setup.recipe.flow, self.setup.review):
            raise InputError(
                f"This run began with recipe={task.recipe.name!r} and review={task.review}. "
                "Build with the same to go on with it."
            )
        if task.cast.models != self.models.cast.models and not node_run.state.stopped:
            node_run.resume()
        return node_run


class NodeRun:
    """One node's part of a run."""

    def __init__(self, loop: Loop, run_id: str, records: Sequence[str]) -> None:
        self.run_id = run_id
        self.state = self.before = fold(map(read_event, records))
        self.added: list[str] = []
        self._models = loop.models
        self._performed = False  # as opposed to having had every event from a checkpoint

    @property
    def stage(self) -> str | None:
        """Where there is work to do, if anywhere."""
        todo = next_steps(self.state)
        return todo.stage if isinstance(todo, Steps) else None

    def work(self, stage: str) -> Iterator[Sequence[Step]]:
        """This stage's steps, in batches that may run at once. Record each before the next."""
        # The policy walks a round from its start, so a ruling on the Critic's answers, or cutting
        # the draft finer for it, is found at the checks. The run does not go back there for that.
        stages = (stage, "checks") if stage == "critic" else (stage,)
        while isinstance(todo := next_steps(self.state), Steps) and todo.stage in stages:
            yield todo.steps
            if isinstance(done := next_steps(self.state), Done) and done.stopped.error:
                self.record([done.stopped.model_dump_json()])
                if self._performed:
                    raise ModelError(done.stopped.error, self.result())
                # This failure was raised before, and the user has come back to try again.
                self.resume()

    async def perform(self, step: Step, emit: Emit) -> str:
        self._performed = True
        try:
            event = await perform(step, self._models.by_role, emit)
        except RedraftError as error:
            error.result = self.result()
            raise
        emit(event)
        return event.model_dump_json()

    def record(self, records: Sequence[str]) -> None:
        for record in records:
            self.state = apply(self.state, read_event(record))
            self.added.append(record)

    def resume(self) -> None:
        task, cast = self.state.task, self._models.cast
        # The same models keep the context that an overflow showed them to have.
        if cast.models == task.cast.models and not cast.window:
            cast = cast.but(window=task.cast.window)
        self.record([Resumed(cast=cast, budget=task.budget).model_dump_json()])

    def stop(self) -> Result:
        """End a run that has no work left, or make it wait for a person."""
        todo = next_steps(self.state)
        assert not isinstance(todo, Steps), "a run with work left is routed to it"
        if not self.state.stopped:
            self.record([todo.stopped.model_dump_json()])
        return self.result()

    def hear(self, feedback: str | None, text: str | None, accept: bool) -> None:
        heard = answer_of(self.run_id, self.state, feedback, text, accept)
        if not heard:
            raise InputError("The answer says nothing. Accept, or give feedback or an edited text.")
        self.record([event.model_dump_json() for event in heard])

    def result(self) -> Result:
        return report.result(self.run_id, self.state)


def _with_models_adapted(options: Options, adapt: Adapt) -> Any:
    models = {name: value for name, value in options.items() if name.endswith("model")}
    # One object in several roles stays one model, with one rate limit.
    adapted = {id(model): adapt(model, options) for model in models.values()}
    return {**options, **{name: adapted[id(model)] for name, model in models.items()}}
