"""An evaluator decides requirements of one kind. The loop knows it only by these methods."""

from collections.abc import Iterable
from typing import ClassVar

from redraft.loop.state import Round, State
from redraft.loop.steps import Inspect, Step
from redraft.loop.task import Task
from redraft.requirements import Claim, Finding, Requirement, Verdict


class Evaluator:
    name: ClassVar[str]

    def prepare(self, task: Task) -> Task:
        """The task with what this evaluator adds to it, once its models are chosen."""
        return task

    def requirements(self, state: State) -> Iterable[Requirement]:
        """What it will decide of every draft. A run with none that blocks verifies nothing."""
        return ()


class CodeEvaluator(Evaluator):
    """Decides with no model, so it reads every candidate. Its verdicts are stored in `Checked`."""

    def measure(self, step: Inspect) -> Iterable[Verdict]:
        return ()

    def lapses(self, step: Inspect) -> Iterable[Finding]:
        """Faults for which the candidate is rejected, however well it meets the requirements."""
        return ()

    def claims(self, step: Inspect) -> Iterable[Claim]:
        return ()


class ModelEvaluator(Evaluator):
    """Decides by asking a Critic. It names the calls to make, and reads their recorded events."""

    # Whether to go without it, where the only Critic is a model known to judge badly.
    optional: ClassVar[bool] = False

    def opening_steps(self, state: State) -> list[Step]:
        """The calls that it still needs before the first draft."""
        return []

    def steps(self, state: State) -> list[Step]:
        """The calls that it still needs for the current round's draft."""
        raise NotImplementedError

    def verdicts(self, state: State, round_: Round) -> Iterable[Verdict]:
        """One for each requirement, with `met` None for as long as no Critic has answered."""
        raise NotImplementedError
