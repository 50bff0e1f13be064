"""A run's state is the fold of its events, and `apply` is the only place where it changes.

`apply` copies what events say. It never measures, ranks or decides, so folding an old journal
gives the old verdict whatever has changed since.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Any

from pydantic import Field

from redraft.checks.check import Check
from redraft.frozen import Frozen
from redraft.loop import events as e
from redraft.loop.plan import REVISIONS, Plan
from redraft.loop.task import Question, Task
from redraft.loop.usage import Usage
from redraft.messages import Text
from redraft.requirements import Claim, Finding, Verdict


class Round(Frozen):
    """The making and judging of one candidate."""

    plan: Plan
    checks: tuple[Check, ...]  # as they stood then: a person's feedback may change them
    window: int | None  # the context that the plan was made for
    written: dict[int, e.Wrote] = Field(default_factory=dict)
    checked: e.Checked | None = None  # None while there is no draft
    review: e.Reviewed | None = None
    evaluated: dict[str, Verdict] = Field(default_factory=dict)  # by requirement
    wins: dict[bool, bool] = Field(default_factory=dict)  # by whether the candidate came first
    ruling: e.Ruled | None = None

    @property
    def text(self) -> str:
        return self.checked.text if self.checked else ""


class State(Frozen):
    task: Task
    questions: tuple[Question, ...] = ()
    questioned: bool = False
    outline: tuple[str, ...] | None = None
    rounds: tuple[Round, ...] = ()
    best: int | None = None  # indexes `rounds`
    # By a section's text, then by question: a section that an edit left alone is not read again.
    answers: dict[str, dict[str, e.Answer]] = Field(default_factory=dict)
    notes: dict[str, tuple[Finding, ...]] = Field(default_factory=dict)  # by a section's text
    claims: dict[str, Claim | None] = Field(default_factory=dict)  # as judged, by their text
    # The Critic gives all that a reply may hold, so the run can trust it with more in one call.
    thorough: bool = False
    tries: dict[str, int] = Field(default_factory=dict)  # calls made, by job
    problems: dict[str, str] = Field(default_factory=dict)  # with each job's last unusable reply
    room: int = 0
    heard_at: int = 0  # how many rounds there were when a person last spoke
    feedback_owed: bool = False  # no kept draft has answered their feedback yet
    accepted: bool = False
    failure: e.Failed | None = None
    stopped: e.Stopped | None = None
    usage: Usage = Field(default_factory=Usage)
    elapsed: float = 0.0
    warnings: tuple[Text, ...] = ()

    @property
    def current(self) -> Round:
        return self.rounds[-1]

    @property
    def best_round(self) -> Round | None:
        return None if self.best is None else self.rounds[self.best]

    def revisions(self, since: int = 0) -> int:
        return sum(round_.plan.remedy in REVISIONS for round_ in self.rounds[since:])


def start(started: e.Started) -> State:
    task = started.task
    return State(
        task=task,
        questions=task.questions,
        feedback_owed=len(task.feedback) > task.answered,
        warnings=started.warnings,
    )


def fold(events: Iterable[e.Event]) -> State:
    started, *rest = events
    if not isinstance(started, e.Started):
        raise ValueError("a run's first event must be Started")
    return reduce(apply, rest, start(started))


def apply(state: State, event: e.Event) -> State:
    return state.but(**_accounts(state, event) | _changes(state, event))


def _job(event: e.Event) -> str:
    return event.step.partition("#")[0]


def _accounts(state: State, event: e.Event) -> dict[str, Any]:
    changes: dict[str, Any] = {"elapsed": max(state.elapsed, event.elapsed)}
    if event.warnings:
        changes["warnings"] = tuple(dict.fromkeys(state.warnings + event.warnings))
    if event.usage:
        changes["usage"] = state.usage + event.usage
        if not isinstance(event, e.Failed):
            changes["tries"] = state.tries | {_job(event): state.tries.get(_job(event), 0) + 1}
    return changes


def _changes(state: State, event: e.Event) -> dict[str, Any]:  # noqa: C901 - one case an event
    match event:
        case e.Questioned():
            return _questioned(state, event)
        case e.Outlined():
            return {"outline": event.topics}
        case e.Planned():
            return _new_round(state, event.plan)
        case e.Wrote():
            pieces = {each.piece: each for each in (event, *event.also)}
            return _this_round(state, written=state.current.written | pieces)
        case e.Checked():
            return _this_round(state, checked=event)
        case e.Reviewed():
            return _this_round(state, review=event)
        case e.Answered():
            return _answered(state, event)
        case e.Evaluated():
            decided = {verdict.id: verdict for verdict in event.verdicts}
            return _this_round(state, evaluated=state.current.evaluated | decided)
        case e.Compared():
            orders = (True, False) if event.both_orders else (event.candidate_first,)
            wins = state.current.wins | dict.fromkeys(orders, event.candidate_won)
            return _this_round(state, wins=wins)
        case e.Ruled():
            return _ruled(state, event)
        case e.Unusable():
            problems = state.problems | {_job(event): event.reason}
            return {"problems": problems, "room": state.room + event.starved}
        case e.Failed():
            return _failed(state, event)
        case e.Heard():
            return {"stopped": None} | _heard(state, event)
        case e.Stopped():
            return {"stopped": event}
        case e.Resumed():
            return _resumed(state, event)
        case e.Started():
            raise ValueError("a run starts only once")


def _questioned(state: State, event: e.Questioned) -> dict[str, Any]:
    task = state.task if event.checks is None else state.task.but(checks=event.checks)
    is_open = task.original is not None and task.recipe.polish is None and task.may_polish
    if is_open and event.better_writing is not None:
        task = task.but(polish=int(event.better_writing))
    listed = {question.text: question for question in event.questions if question.point}
    return {
        "task": task.but(questions=tuple(listed.get(q.text, q) for q in task.questions)),
        "questions": state.questions + event.questions,
        "questioned": True,
        "thorough": state.thorough or event.checks is not None,
    }


def _new_round(state: State, plan: Plan) -> dict[str, Any]:
    round_ = Round(plan=plan, checks=state.task.checks, window=state.task.cast.window)
    return {"rounds": (*state.rounds, round_)}


def _this_round(state: State, **changes: Any) -> dict[str, Any]:
    return {"rounds": (*state.rounds[:-1], state.current.but(**changes))}


def _answered(state: State, event: e.Answered) -> dict[str, Any]:
    checked = state.current.checked
    assert checked, "only a draft is examined"
    section = checked.sections[event.section].of(checked.text)
    known = state.answers.get(section, {}) | {answer.question: answer for answer in event.answers}
    return {
        "answers": state.answers | {section: known},
        "notes": state.notes if event.notes is None else state.notes | {section: event.notes},
        "claims": state.claims | event.claims,
        "thorough": state.thorough or event.notes is not None,
    }


def _ruled(state: State, event: e.Ruled) -> dict[str, Any]:
    changes = _this_round(state, ruling=event)
    remedy = state.current.plan.remedy
    if event.kept and remedy != "polish":
        changes["best"] = len(state.rounds) - 1
        changes["feedback_owed"] = state.feedback_owed and remedy not in REVISIONS
    return changes


def _failed(state: State, event: e.Failed) -> dict[str, Any]:
    if event.window is None:
        return {"failure": event}
    # A smaller context is no failure yet: the draft is cut into sections again.
    return {"task": state.task.but(cast=state.task.cast.but(window=event.window))}


def _heard(state: State, event: e.Heard) -> dict[str, Any]:
    task, heard_at = state.task, len(state.rounds)
    if event.action == "accept":
        return {"accepted": True}
    if event.action == "edit":
        plan = Plan(stage="writer", remedy="person", given=event.text)
        return _new_round(state, plan) | {"heard_at": heard_at, "feedback_owed": False}
    task = task if event.checks is None else task.with_checks(event.checks)
    return {
        "task": task.but(feedback=(*task.feedback, event.text)),
        "questions": state.questions + event.questions,
        "heard_at": heard_at,
        "feedback_owed": True,
    }


def _resumed(state: State, event: e.Resumed) -> dict[str, Any]:
    task = state.task.but(cast=event.cast, budget=event.budget)
    # Only a failure earns new tries: after a mere interruption they would be paid twice.
    gave_up = state.stopped and state.stopped.error and not state.failure
    tries = {} if gave_up else state.tries
    return {"task": task, "stopped": None, "failure": None, "tries": tries}
