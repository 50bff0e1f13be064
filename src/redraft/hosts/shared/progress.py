"""Drafts and critiques as plain data, for the fields that a framework's users read."""

from typing_extensions import TypedDict

from redraft.loop import report, verdicts
from redraft.loop.policy import next_steps
from redraft.loop.state import Round, State
from redraft.loop.steps import Inspect, Steps
from redraft.messages import plain

_JUDGING = ("checks", "critic")


class Critique(TypedDict):
    score: int | float | None
    approved: bool | None
    feedback: str
    strengths: list[str]
    weaknesses: list[str]  # failed checks and answers of no, then the Critic's own words
    suggestions: list[str]


def drafts(state: State) -> list[str]:
    """Every draft, with the one that has just been written and is not yet measured."""
    texts = [round_.text for round_ in report.drafted(state)]
    todo = next_steps(state)
    step = todo.steps[0] if isinstance(todo, Steps) else None
    if not isinstance(step, Inspect) or state.current.checked:
        return texts
    return texts if state.current.plan.remedy == "polish" else [*texts, step.text]


def newly_judged(before: State, after: State) -> list[tuple[str, Critique]]:
    """The drafts whose judging ended between two states. One that nobody read has no critique."""
    return [
        (round_.text, _critique(after, round_))
        for round_ in _judged(after)[len(_judged(before)) :]
        if round_.review or verdicts.findings(after, round_) or verdicts.meets_bar(after, round_)
    ]


def _judged(state: State) -> list[Round]:
    todo = next_steps(state)
    judging = isinstance(todo, Steps) and todo.stage in _JUDGING
    return [round_ for round_ in report.drafted(state) if not (judging and round_ is state.current)]


def _critique(state: State, round_: Round) -> Critique:
    review, found = round_.review, verdicts.findings(state, round_.but(review=None))
    found = plain(found, state.task.language)
    weaknesses = [f"{finding.requirement}: {finding.message}" for finding in found]
    fixes = [finding.fix for finding in found if finding.fix]
    return Critique(
        score=review.score if review else None,
        approved=review.approved if review else None,
        feedback=review.feedback if review else "",
        strengths=list(review.strengths if review else ()),
        weaknesses=[*weaknesses, *(review.weaknesses if review else ())],
        suggestions=[*fixes, *(review.suggestions if review else ())],
    )
