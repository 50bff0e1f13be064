"""How a draft stands against its requirements, read from what was recorded."""

from itertools import zip_longest

from redraft.checks.check import Check
from redraft.loop.flow import flow_of
from redraft.loop.state import Round, State
from redraft.requirements import Claim, Finding, Verdict
from redraft.text.spans import Span

# As with any question, their findings are about meaning, so the guard lets an edit change that.
CLAIMS, NOTE = "question:claims", "question:note"


def measured(round_: Round) -> tuple[Verdict, ...]:
    """What code decided."""
    stored = round_.checked.outcomes if round_.checked else ()
    if stored and not stored[0].id:
        return tuple(
            _with_id(verdict, check) for verdict, check in zip_longest(stored, round_.checks)
        )
    return stored


def _with_id(verdict: Verdict, check: Check | None) -> Verdict:
    """Events from before requirements had ids hold a verdict for each check first, in order."""
    id_ = check.id if check else verdict.description
    findings = tuple(finding.but(requirement_id=id_) for finding in verdict.findings)
    return verdict.but(id=id_, quote=check.quote if check else "", findings=findings)


def judged(state: State, round_: Round) -> list[Verdict]:
    """What Critics decided, or have yet to."""
    evaluators = flow_of(state.task.recipe).by_model
    return [verdict for evaluator in evaluators for verdict in evaluator.verdicts(state, round_)]


def failing(round_: Round) -> list[Verdict]:
    """What code found that keeps the draft from passing."""
    return [verdict for verdict in measured(round_) if verdict.blocking and verdict.met is False]


def awaited(state: State, round_: Round) -> bool:
    """Whether a Critic has yet to give a verdict that the draft needs."""
    return any(verdict.blocking and verdict.met is None for verdict in judged(state, round_))


def score(state: State, round_: Round) -> int | float | None:
    return next((v.score for v in judged(state, round_) if v.score is not None), None)


def findings(state: State, round_: Round) -> tuple[Finding, ...]:
    """All that is known to be wrong with a draft, or that could be better."""
    verdicts = (*measured(round_), *judged(state, round_))
    return tuple(finding for verdict in verdicts for finding in verdict.findings + verdict.notes)


def notes(state: State, round_: Round) -> tuple[Finding, ...]:
    """An editor's notes on a draft, which never keep it from passing."""
    return tuple(
        note.but(span=note.span and Span(*(section.start + end for end in note.span)))
        for section in (round_.checked.sections if round_.checked else ())
        for note in state.notes.get(section.of(round_.text), ())
    )


def claims(state: State, round_: Round) -> list[Claim]:
    """A draft's claims: as code decided them, else as a Critic did in any draft."""
    found = round_.checked.claims if round_.checked else ()
    return [
        judged.but(span=claim.span)
        for claim in found
        if (judged := state.claims.get(claim.text, claim) if _is_open(claim) else claim)
    ]


def open_claims(state: State, round_: Round) -> list[Claim]:
    """Those that neither code nor a Critic has dealt with."""
    found = round_.checked.claims if round_.checked else ()
    return [claim for claim in found if _is_open(claim) and claim.text not in state.claims]


def _is_open(claim: Claim) -> bool:
    return claim.verdict == "unverified"


def has_critic(state: State) -> bool:
    evaluators = flow_of(state.task.recipe).by_model
    return any(each.blocking for evaluator in evaluators for each in evaluator.requirements(state))


def verifiable(state: State) -> bool:
    evaluators = flow_of(state.task.recipe).evaluators
    return any(each.blocking for evaluator in evaluators for each in evaluator.requirements(state))


def meets_bar(state: State, round_: Round) -> bool:
    """Whether this draft has all that its recipe asks. Silence is never a yes."""
    if not (round_.checked and verifiable(state)):
        return False
    return all(v.met for v in (*measured(round_), *judged(state, round_)) if v.blocking)


def revisions_owed(state: State) -> int:
    """How many more revisions the recipe demands before a draft may pass."""
    is_edited = any(round_.plan.remedy == "person" for round_ in state.rounds)
    if state.heard_at or is_edited or not has_critic(state):
        return 0
    return max(0, state.task.recipe.min_revisions - state.revisions())


def passes(state: State) -> bool:
    best = state.best_round
    if best is None or state.feedback_owed or revisions_owed(state):
        return False
    return meets_bar(state, best)
