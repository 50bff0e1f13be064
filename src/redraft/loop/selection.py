"""Whether a candidate replaces the best draft.

A selection gives None while it needs more evidence, and rules as soon as it has enough, so that no
Critic is paid to judge what the checks have already decided.
"""

from collections.abc import Sequence
from typing import Any

from redraft.loop import tries, verdicts
from redraft.loop.events import Ruled
from redraft.loop.state import Round, State
from redraft.loop.steps import Compare, Step
from redraft.messages import Message
from redraft.requirements import Verdict


class Selection:
    def ruling(self, state: State) -> Ruled | None:
        candidate, best = state.current, state.best_round
        if best is None:
            return _ruled(True, "first")
        if candidate.plan.remedy == "person":
            return _ruled(True, "person")
        if candidate.plan.remedy == "polish":
            return _harm(candidate, best) or _ruled(True, "polish")
        return self.between(state, candidate, best)

    def between(self, state: State, candidate: Round, best: Round) -> Ruled | None:
        raise NotImplementedError

    def steps(self, state: State) -> list[Step]:
        """The calls that it needs in order to rule, beyond those of the evaluators."""
        return []


class Latest(Selection):
    def between(self, state: State, candidate: Round, best: Round) -> Ruled:
        return _ruled(True, "latest")


class HighestScore(Selection):
    """The draft that fails fewest checks, then the one that scores highest, then the later."""

    def between(self, state: State, candidate: Round, best: Round) -> Ruled | None:
        if state.feedback_owed:
            return _ruled(True, "feedback")
        if verdicts.awaited(state, candidate):
            return None
        new, old = _faults(candidate), _faults(best)
        if new[0] != old[0]:
            return _ruled(new < old, "fails", failed=new[0], before=old[0])
        score, to_beat = verdicts.score(state, candidate), verdicts.score(state, best)
        if score is None or to_beat is None:
            return _ruled(new <= old, "gap")
        return _ruled(score >= to_beat, "score", score=score, to_beat=to_beat)


class Ratchet(Selection):
    """A candidate has to gain something, and break nothing that held."""

    def between(self, state: State, candidate: Round, best: Round) -> Ruled | None:
        if candidate.text == best.text:
            return _ruled(False, "unchanged")
        if rejected := _harm(candidate, best):
            return rejected
        if state.feedback_owed and candidate.plan.remedy != "repair":
            return _ruled(True, "feedback")
        (failed, gap), (before, gap_before) = _faults(candidate), _faults(best)
        if failed != before:
            code = "fails" if failed else "fails_none"
            return _ruled(failed < before, code, failed=failed, before=before)
        if failed:
            missed = [verdict.evidence for verdict in verdicts.failing(candidate)]
            nearer = gap < gap_before
            return _ruled(nearer, "nearer" if nearer else "no_nearer", missed=missed)
        return None if verdicts.awaited(state, candidate) else _by_critic(state, candidate, best)

    def steps(self, state: State) -> list[Step]:
        """Judges favour what they read first, so the candidate must win in both places."""
        round_, best = state.current, state.best_round
        if round_.ruling or best is None or verdicts.awaited(state, round_):
            return []
        names = {first: f"compare.{'ab' if first else 'ba'}" for first in (True, False)}
        return [
            Compare(
                **tries.call(state, name, state.task.critics[0]),
                best=best.text,
                candidate=round_.text,
                candidate_first=first,
            )
            for first, name in names.items()
            if first not in round_.wins
            and tries.may_try(state, name)
            and (first or not state.task.cast.weighing)  # odds are summed over both in one call
        ]


def _by_critic(state: State, candidate: Round, best: Round) -> Ruled | None:
    new, old = verdicts.judged(state, candidate), verdicts.judged(state, best)
    if broken := _broken(new, old):
        return broken
    is_polish = candidate.plan.remedy == "editing"
    (unmet, places), (unmet_before, places_before) = _unmet(new), _unmet(old)
    if is_polish and unmet:
        return _breaks([verdict for verdict in new if verdict.met is False])
    if unmet < unmet_before and not is_polish:
        return _ruled(True, "more_yes")
    if (places != places_before and state.thorough) or _claims_differ(new, old):
        return _ruled(places < places_before, "places", places=places, before=places_before)
    # A Critic can compare two drafts only if each takes well under half of its context.
    short = all(r.checked and len(r.checked.sections) == 1 for r in (candidate, best))
    can_compare = verdicts.has_critic(state) and (
        is_polish or (short and not state.task.cast.weighing)
    )
    if not can_compare or False in candidate.wins.values():
        return _ruled(False, "not_better")
    return _ruled(True, "preferred") if len(candidate.wins) == 2 else None


def _unmet(judged: Sequence[Verdict]) -> tuple[int, int]:
    """How many requirements fail, and in how many places."""
    failing = [verdict for verdict in judged if verdict.blocking and not verdict.met]
    return len(failing), sum(len(verdict.findings) for verdict in failing)


def _claims_differ(new: Sequence[Verdict], old: Sequence[Verdict]) -> bool:
    return len({sum(v.gap for v in side if v.id == verdicts.CLAIMS) for side in (new, old)}) > 1


def _ruled(kept: bool, code: str, **arguments: Any) -> Ruled:
    return Ruled(kept=kept, reason=Message(f"loop.ruling.{code}", **arguments))


def _faults(round_: Round) -> tuple[int, float]:
    failing = verdicts.failing(round_)
    return len(failing), round(sum(verdict.gap for verdict in failing), 9)


def _harm(candidate: Round, best: Round) -> Ruled | None:
    if lapses := candidate.checked.lapses if candidate.checked else ():
        return _ruled(False, "lapses", lapses=[lapse.message for lapse in lapses[:5]])
    return _broken(verdicts.measured(candidate), verdicts.measured(best))


def _broken(new: Sequence[Verdict], old: Sequence[Verdict]) -> Ruled | None:
    held = {verdict.id for verdict in old if verdict.met}
    broken = [v for v in new if v.blocking and not v.met and v.id in held]
    return _breaks(broken) if broken else None


def _breaks(broken: Sequence[Verdict]) -> Ruled:
    named = [
        Message("loop.with_evidence", what=verdict.description, evidence=verdict.evidence)
        if verdict.evidence
        else verdict.description
        for verdict in broken
    ]
    return _ruled(False, "breaks", broken=named)
