"""Whether a candidate replaces the best draft.

Each rule gives None while it needs more evidence, and rules as soon as it has enough, so that no
Critic is paid to judge what the checks have already decided.
"""

from collections.abc import Sequence

from redraft.loop import verdicts
from redraft.loop.events import Ruled
from redraft.loop.result import Requirement
from redraft.loop.state import Round, State
from redraft.requirements import Verdict


def ruling(state: State) -> Ruled | None:
    candidate, best = state.current, state.best_round
    if best is None:
        return _keep("the first draft")
    if candidate.plan.remedy == "person":
        return _keep("a person's own edit")
    if candidate.plan.remedy == "polish":
        return _lapse(candidate) or _broken_check(candidate, best) or _keep("a faithful polish")
    match state.task.recipe.flow:
        case "writer-critic":
            return _keep("the latest whole draft")
        case "reflective":
            return _by_score(state, candidate, best)
        case "verified":
            return _by_evidence(state, candidate, best)


def _keep(reason: str) -> Ruled:
    return Ruled(kept=True, reason=reason)


def _reject(reason: str) -> Ruled:
    return Ruled(kept=False, reason=reason)


def _by_score(state: State, candidate: Round, best: Round) -> Ruled | None:
    if state.feedback_owed:
        return _keep("it answers a person's feedback")
    if verdicts.has_critic(state) and candidate.review is None:
        return None
    new, old = (_faults(round_)[0] for round_ in (candidate, best))
    if new != old:
        return Ruled(kept=new < old, reason=f"it fails {new} of the checks, against {old}")
    if not (candidate.review and best.review):
        return Ruled(kept=_faults(candidate) <= _faults(best), reason="by how far the checks miss")
    score, to_beat = candidate.review.score or 0, best.review.score or 0
    return Ruled(kept=score >= to_beat, reason=f"it scores {score:g}, against {to_beat:g}")


def _by_evidence(state: State, candidate: Round, best: Round) -> Ruled | None:
    if candidate.text == best.text:
        return _reject("it changes nothing")
    if rejected := _lapse(candidate) or _broken_check(candidate, best):
        return rejected
    if state.feedback_owed and candidate.plan.remedy != "repair":
        return _keep("it answers a person's feedback")
    (failed, gap), (failed_before, gap_before) = _faults(candidate), _faults(best)
    if failed != failed_before:
        reason = f"it fails {failed or 'none'} of the checks, against {failed_before}"
        return Ruled(kept=failed < failed_before, reason=reason)
    if failed:
        missed = "; ".join(outcome.evidence for outcome in verdicts.failing(candidate))
        if gap < gap_before:
            return _keep(f"it misses by less ({missed})")
        return _reject(f"it comes no nearer ({missed})")
    return _by_answers(state, candidate, best)


def _by_answers(state: State, candidate: Round, best: Round) -> Ruled | None:
    new, old = verdicts.answers(state, candidate), verdicts.answers(state, best)
    if any(answer.met is None for answer in new):
        return None
    if broken := _broken(new, old):
        return broken
    if sum(bool(answer.met) for answer in new) > sum(bool(answer.met) for answer in old):
        return _keep("the Critic answers yes to more questions")
    if not comparable(state) or False in candidate.wins.values():
        return _reject("it is not clearly better")
    return _keep("the Critic prefers it in both orders") if len(candidate.wins) == 2 else None


def comparable(state: State) -> bool:
    """A Critic can compare two drafts only if each takes well under half of its context."""
    drafts = (round_.checked for round_ in (state.current, state.best_round) if round_)
    return verdicts.has_critic(state) and all(d and len(d.sections) == 1 for d in drafts)


def _faults(round_: Round) -> tuple[int, float]:
    failing = verdicts.failing(round_)
    return len(failing), round(sum(outcome.gap for outcome in failing), 9)


def _lapse(candidate: Round) -> Ruled | None:
    lapses = candidate.checked.lapses if candidate.checked else ()
    return _reject("; ".join(lapse.message for lapse in lapses[:5])) if lapses else None


def _broken_check(candidate: Round, best: Round) -> Ruled | None:
    return _broken(verdicts.outcomes(candidate), verdicts.outcomes(best))


def _broken(
    new: Sequence[Verdict | Requirement], old: Sequence[Verdict | Requirement]
) -> Ruled | None:
    held = {result.description for result in old if result.met}
    broken = [
        f"{result.description} ({result.evidence})" if result.evidence else result.description
        for result in new
        if not result.met and result.description in held
    ]
    return _reject(f"it breaks what held: {'; '.join(broken)}") if broken else None
