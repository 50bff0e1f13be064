"""A Critic's review of a whole draft, which ends in a score or in an approval."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from redraft.calls import reading
from redraft.calls.exchange import TEXT, Exchange, list_of, record
from redraft.calls.prompting import instruction, messages
from redraft.calls.reading import UnusableReplyError
from redraft.evaluators.base import VERDICT_TOKENS, CriticEvaluator
from redraft.loop.events import Reviewed
from redraft.loop.state import Round, State
from redraft.loop.steps import Review
from redraft.messages import Message
from redraft.requirements import Finding, Requirement, Verdict

# A model writes fields in the schema's order, so each verdict comes after its reasons.
_SCORE = record(
    strengths=list_of(TEXT),
    weaknesses=list_of(TEXT),
    suggestions=list_of(TEXT),
    score={"type": "integer", "enum": list(range(1, 11))},
)
_APPROVAL = record(feedback=TEXT, approved={"type": "boolean"})


class Score(CriticEvaluator):
    name = "review"

    def requirements(self, state: State) -> list[Requirement]:
        return [_of_the_critic("score", bool(state.task.critics), state.task.recipe.pass_score)]

    def exchange(self, step: Review) -> Exchange:
        return _exchange(step, "score", _SCORE, reading.scored)

    def verdicts(self, state: State, round_: Round) -> list[Verdict]:
        (wanted,), review = self.requirements(state), round_.review
        if review is None or review.score is None:
            return [wanted.decided(None)]
        met = review.score >= state.task.recipe.pass_score
        evidence = Message("loop.review.scored", score=review.score)
        return [wanted.decided(met, evidence=evidence, score=review.score, notes=_notes(review))]


class Approval(CriticEvaluator):
    name = "review"

    def requirements(self, state: State) -> list[Requirement]:
        return [_of_the_critic("approval", bool(state.task.critics))]

    def exchange(self, step: Review) -> Exchange:
        return _exchange(step, "approve", _APPROVAL, reading.approval)

    def verdicts(self, state: State, round_: Round) -> list[Verdict]:
        (wanted,), review = self.requirements(state), round_.review
        if review is None:
            return [wanted.decided(None)]
        return [wanted.decided(review.approved, evidence=review.feedback, notes=_notes(review))]


@lru_cache(maxsize=32)  # the policy asks at every step
def _of_the_critic(id_: str, blocking: bool, score: float = 0) -> Requirement:
    description = Message(f"loop.review.{id_}", score=score)
    return Requirement(id=id_, description=description, by="critic", blocking=blocking)


def _notes(review: Reviewed) -> tuple[Finding, ...]:
    said = {
        "weakness": review.weaknesses,
        "suggestion": review.suggestions,
        "feedback": filter(None, [review.feedback]),
    }
    return tuple(
        Finding(requirement=Message(f"loop.note.{kind}"), message=text)
        for kind, texts in said.items()
        for text in texts
    )


def _exchange(
    step: Review, macro: str, schema: dict[str, Any], read: Callable[[str], Reviewed]
) -> Exchange:
    def read_whole(reply: str, whole: bool) -> Reviewed:
        # "Score: 1" may be the start of "Score: 10"; only closed JSON proves that it is all there.
        if not (whole or reading.json_object(reply, "score", "approved")):
            raise UnusableReplyError("cut_off")
        return read(reply)

    prompt = messages(step, macro, instruction(step.task, "critic"), step)
    return Exchange(Message("loop.job.review"), prompt, read_whole, VERDICT_TOKENS, schema)
