"""All routing and stop rules. `next_steps` is a pure function of the state.

Invariants, held by property tests over random runs:

1. A run passes only if its best draft met the recipe's bar. A limit is never an approval, and a
   review that cannot be read is neither a pass nor a zero.
2. The best draft changes only by a recorded ruling, and never to a reply that is not a draft.
3. No step is asked for again once its event is in the state.
4. Every cycle in the tables below spends a revision or a polish, and every job has few tries.

A round is the making and judging of one candidate. `next_steps` walks the current round from the
stage that began it. A stage with work left gives its steps; one without takes the first of its
routes that applies. Arriving at a stage that drafts begins a new round.
"""

from collections.abc import Callable
from typing import NamedTuple

from redraft.loop import editing, tries, verdicts, work
from redraft.loop.events import Stopped
from redraft.loop.flow import flow_of
from redraft.loop.result import StopReason
from redraft.loop.state import State
from redraft.loop.steps import Call, Done, Step, Steps, Wait
from redraft.messages import Message, worded

START, END = "start", "end"
_DRAFTING = ("writer", "reviser", "repair", "summary")
_MOST_AT_ONCE = 4


class Route(NamedTuple):
    to: str
    label: str = ""
    when: Callable[[State], bool] = lambda state: True
    stop: StopReason | None = None


class Stage(NamedTuple):
    work: tuple[Callable[[State], list[Step]], ...]
    routes: tuple[Route, ...]


def _no_draft(state: State) -> bool:
    return not any(round_.checked for round_ in state.rounds)


def _unverifiable(state: State) -> bool:
    best = state.best_round
    clean = best is not None and not verdicts.failing(best)
    return clean and not (state.feedback_owed or verdicts.verifiable(state))


def _spent(state: State) -> bool:
    # A person's own words are theirs to change; their feedback always earns a revision.
    if any(round_.plan.remedy == "person" for round_ in state.rounds[state.heard_at :]):
        return True
    limit = max(state.task.recipe.max_revisions, state.feedback_owed)
    return state.revisions(since=state.heard_at) >= limit


def _feedback_waits(state: State) -> bool:
    return state.feedback_owed and not _spent(state)


def _regressed(state: State) -> bool:
    given = (verdicts.score(state, round_) for round_ in state.rounds[state.heard_at :])
    scores = [score for score in given if score is not None]
    if len(scores) < 2 or state.feedback_owed or verdicts.revisions_owed(state):
        return False
    return round(scores[-2] - scores[-1], 9) >= state.task.recipe.regression


def _fit_for_critic(state: State) -> bool:
    round_ = state.current
    in_the_running = round_.ruling is None or round_.ruling.kept
    # An invented figure is one more unsupported claim, and all are mended in one round.
    faults = [v for v in verdicts.failing(round_) if not (state.thorough and v.id == "sourced")]
    return in_the_running and verdicts.has_critic(state) and not faults


def _unread(state: State) -> bool:
    return state.current.ruling is None or (
        bool(state.current.checked) and verdicts.awaited(state, state.current)
    )


def _repairable(state: State) -> bool:
    """A given text is measured as it is, so that it stays draft 0. Its repair is a round apart."""
    return state.current.plan.remedy == "original" and bool(verdicts.failing(state.current))


def _has_notes(state: State) -> bool:
    return editing.is_due(state) and not work.over_budget(state)


def _stalled(state: State) -> bool:
    owed = state.feedback_owed or verdicts.revisions_owed(state)
    return not owed and flow_of(state.task.recipe).remedies.exhausted(state)


def _drafting(then: str) -> Stage:
    return Stage((work.write,), (Route(then),))


_NO_DRAFT = Route(END, "no usable draft", _no_draft, "model_failed")
_UNREAD = Route(END, "no readable review", _unread, "critic_failed")
_PASSED = Route("finalize", "meets the bar", verdicts.passes, "passed")
_UNVERIFIED = Route("finalize", "nothing to verify", _unverifiable, "unverified")
_SPENT = Route("finalize", "revisions spent", _spent, "max_revisions")
_FINALIZE = Stage((), (Route(END),))
_REVIEW = (work.inspect, work.rule, work.evaluate)

APPROVE_THEN_POLISH = {
    START: Stage((), (Route("writer"),)),
    "writer": _drafting(then="critic"),
    "critic": Stage(
        _REVIEW,
        (
            _NO_DRAFT,
            _UNREAD,
            Route("summary", "approved", verdicts.passes),
            Route("summary", "nothing to verify", _unverifiable),
            Route("summary", "revisions spent", _spent),
            Route("writer", "rejected, or too early"),
        ),
    ),
    "summary": Stage(
        (work.write, work.inspect, work.rule),
        (
            Route("writer", "a person's feedback", _feedback_waits),
            _PASSED._replace(to=END, label="was approved"),
            _UNVERIFIED._replace(to=END),
            Route(END, "was not approved", stop="max_revisions"),
        ),
    ),
}
REVIEW_AND_REVISE = {
    START: Stage((), (Route("writer"),)),
    "writer": _drafting(then="critic"),
    "critic": Stage(
        _REVIEW,
        (
            _NO_DRAFT,
            _UNREAD,
            _PASSED,
            _UNVERIFIED,
            _SPENT,
            Route("finalize", "the score fell", _regressed, "regressed"),
            Route("reviser", "otherwise"),
        ),
    ),
    "reviser": _drafting(then="critic"),
    "finalize": _FINALIZE,
}
CHECKS_THEN_CRITIC = {
    START: Stage((), (Route("checklist"),)),
    "checklist": Stage((work.read_brief,), (Route("writer"),)),
    "writer": _drafting(then="checks"),
    "checks": Stage(
        (work.inspect, work.rule),
        (
            _NO_DRAFT,
            Route("critic", "no check fails", _fit_for_critic),
            Route("ratchet", "otherwise"),
        ),
    ),
    "critic": Stage((work.evaluate, work.rule, work.compare), (_UNREAD, Route("ratchet"))),
    "ratchet": Stage(
        (),
        (
            Route("reviser", "meets the bar, with an editor's notes", _has_notes),
            _PASSED,
            _UNVERIFIED,
            Route("repair", "a given text fails a check", _repairable),
            _SPENT,
            Route("finalize", "every remedy tried", _stalled, "stalled"),
            Route("reviser", "otherwise"),
        ),
    ),
    "repair": _drafting(then="checks"),
    "reviser": _drafting(then="checks"),
    "finalize": _FINALIZE,
}


def next_steps(state: State) -> Steps | Wait | Done:
    if stopped := state.stopped:
        return Wait(stopped=stopped) if stopped.reason == "needs_input" else Done(stopped=stopped)
    if state.accepted:
        return _done(state, "accepted")
    if failure := state.failure:
        out_of_time = failure.cause == "deadline"
        return _done(state, "budget") if out_of_time else _done(state, "model_failed")

    stages = flow_of(state.task.recipe).routing
    name = state.current.plan.stage if state.rounds else START
    stop: StopReason | None = None
    while name != END:
        for job in stages[name].work:
            if steps := job(state):
                return _affordable(state, name, steps)
        route = next(route for route in stages[name].routes if route.when(state))
        name, stop = route.to, route.stop or stop
        if name in _DRAFTING:
            if name != "repair" and state.rounds and work.over_budget(state):
                return _done(state, "budget")
            return _affordable(state, name, work.begin_round(state, name))

    assert stop, "every way to the end names a reason"
    if state.task.review and (
        stop not in ("model_failed", "critic_failed") or _is_only_polish_left(state)
    ):
        return Wait(stopped=Stopped(reason="needs_input"))
    return _done(state, stop)


def _is_only_polish_left(state: State) -> bool:
    """A polish that fails or runs out of budget takes nothing from a draft that has passed."""
    return bool(state.rounds) and state.current.plan.remedy == "editing" and verdicts.passes(state)


def _affordable(state: State, stage: str, steps: list[Step]) -> Steps | Done:
    if isinstance(steps[0], Call) and work.over_budget(state):
        return _done(state, "budget")
    # One call at a time under a budget, so that at most one call overshoots it.
    budget = state.task.budget
    together = 1 if budget.tokens or budget.cost else _MOST_AT_ONCE
    return Steps(stage=stage, steps=tuple(sorted(steps, key=lambda step: step.id)[:together]))


def _done(state: State, reason: StopReason) -> Done:
    error = None
    if reason != "accepted" and _is_only_polish_left(state):
        reason = "passed"
    if reason == "model_failed" and state.failure:
        error = state.failure.message
    elif reason in ("model_failed", "critic_failed"):
        why = tries.last_problem(state)
        error = worded(
            Message(f"loop.error.{reason}", tries=tries.MOST_TRIES, why=why), state.task.language
        )
    passed = error is None and verdicts.passes(state)
    return Done(stopped=Stopped(reason=reason, passed=passed, error=error))
