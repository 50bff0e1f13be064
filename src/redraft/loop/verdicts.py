"""How a draft stands against its requirements, read from what was recorded."""

from redraft.loop.events import Answer
from redraft.loop.result import Requirement
from redraft.loop.state import Round, State
from redraft.loop.task import Question
from redraft.requirements import Finding, Verdict
from redraft.text.spans import Span


def outcomes(round_: Round) -> tuple[Verdict, ...]:
    return round_.checked.outcomes if round_.checked else ()


def failing(round_: Round) -> list[Verdict]:
    return [outcome for outcome in outcomes(round_) if outcome.met is False]


def asked(state: State) -> list[Question]:
    """The questions that have a Critic to answer them."""
    return [question for question in state.questions if question.role in state.task.cast.models]


def answered(state: State, round_: Round, question: Question) -> Requirement:
    """One answer from those of the sections: a fault shown anywhere outweighs a yes elsewhere."""
    sections = round_.checked.sections if round_.checked else ()
    found = [
        (section, answer)
        for section in sections
        if (answer := state.answers.get(section.of(round_.text), {}).get(question.text))
    ]
    unverified = Requirement(description=question.text, by="critic", met=None, quote=question.quote)
    if not found or len(found) < len(sections):
        return unverified
    faults = [(section, answer) for section, answer in found if answer.span and not answer.yes]
    if not faults and (proofs := [pair for pair in found if pair[1].yes]):
        return unverified.but(met=True, evidence=_finding(round_.text, *proofs[0]).quote)
    findings = tuple(_finding(round_.text, *pair) for pair in faults or found[:1])
    evidence = findings[0].quote or findings[0].fix
    return unverified.but(met=False, evidence=evidence, findings=findings)


def _finding(text: str, section: Span, answer: Answer) -> Finding:
    span = answer.span and Span(section.start + answer.span.start, section.start + answer.span.end)
    return Finding(
        requirement=answer.question,
        message="The Critic answered no" if span else "The Critic found this missing",
        fix=answer.fix,
        quote=span.of(text) if span else "",
        span=span,
    )


def answers(state: State, round_: Round) -> list[Requirement]:
    return [answered(state, round_, question) for question in asked(state)]


def findings(state: State, round_: Round) -> tuple[Finding, ...]:
    """All that is known to be wrong with a draft, from checks and Critics."""
    found = [finding for outcome in failing(round_) for finding in outcome.findings]
    found += [finding for answer in answers(state, round_) for finding in answer.findings]
    if review := round_.review:
        found += [Finding(requirement="Weakness", message=text) for text in review.weaknesses]
        found += [Finding(requirement="Suggestion", message=text) for text in review.suggestions]
        if review.feedback:
            found.append(Finding(requirement="Feedback", message=review.feedback))
    return tuple(found)


def has_critic(state: State) -> bool:
    if state.task.recipe.flow == "verified":
        return bool(asked(state))
    return bool(state.task.critics)


def verifiable(state: State) -> bool:
    return bool(state.task.checks) or has_critic(state)


def meets_bar(state: State, round_: Round) -> bool:
    """Whether this draft has all that its recipe asks. Silence is never a yes."""
    recipe, review = state.task.recipe, round_.review
    if not (round_.checked and verifiable(state) and all(o.met for o in outcomes(round_))):
        return False
    if recipe.flow == "verified" or not has_critic(state):
        return all(answer.met for answer in answers(state, round_))
    if review is None:
        return False
    return bool(review.approved) if review.score is None else review.score >= recipe.pass_score


def revisions_owed(state: State) -> int:
    """How many more revisions the recipe demands before a draft may pass."""
    if state.heard_at or not has_critic(state):
        return 0
    return max(0, state.task.recipe.min_revisions - state.revisions())


def passes(state: State) -> bool:
    best = state.best_round
    if best is None or state.feedback_owed or revisions_owed(state):
        return False
    return meets_bar(state, best)
