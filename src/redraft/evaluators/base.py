"""What evaluators that ask a Critic have in common."""

from typing import Any

from redraft.calls.exchange import Exchange
from redraft.loop import tries, verdicts
from redraft.loop.evaluator import ModelEvaluator
from redraft.loop.events import Evaluated
from redraft.loop.state import Round, State
from redraft.loop.steps import Review, Step
from redraft.requirements import Verdict

VERDICT_TOKENS = 1000


class CriticEvaluator(ModelEvaluator):
    """Unless a subclass says otherwise, the Critic reads each draft once, whole.

    Such a subclass gives its `requirements`, and an `exchange` that reads the reply by `recorded`.
    """

    def exchange(self, step: Any) -> Exchange:
        """The prompt for one of this evaluator's steps, and how to read the reply."""
        raise NotImplementedError

    def steps(self, state: State) -> list[Step]:
        round_ = state.current
        awaited = any(v.blocking and v.met is None for v in self.verdicts(state, round_))
        if not (awaited and state.task.critics and tries.may_try(state, self.name)):
            return []
        step = Review(
            **tries.call(state, self.name, "critic"),
            evaluator=self.name,
            text=round_.text,
            findings=verdicts.findings(state, round_),
            revisions_owed=verdicts.revisions_owed(state),
        )
        return [step]

    def verdicts(self, state: State, round_: Round) -> list[Verdict]:
        return [
            round_.evaluated.get(each.id) or each.decided(None) for each in self.requirements(state)
        ]

    def recorded(self, *decided: Verdict) -> Evaluated:
        return Evaluated(verdicts=decided)
