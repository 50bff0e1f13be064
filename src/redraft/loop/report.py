"""Finalize: a run's state, as the result that its user reads. No model is called."""

from itertools import zip_longest

from redraft.checks.describe import describe
from redraft.loop import verdicts
from redraft.loop.events import Stopped
from redraft.loop.result import Draft, Requirement, Result, Spent, StopReason
from redraft.loop.state import Round, State
from redraft.text.counting import count_words
from redraft.text.language import is_chinese

_WHY: dict[StopReason, str] = {
    "passed": "it met the recipe's bar",
    "max_revisions": "the revisions were spent before it passed",
    "regressed": "the score fell",
    "stalled": "no remedy brought a gain",
    "unverified": "nothing could be verified",
    "budget": "the budget was spent",
    "critic_failed": "the Critic gave no readable verdict",
    "model_failed": "a model failed",
    "needs_input": "it waits for a person",
    "accepted": "a person accepted the text",
    "cancelled": "it was interrupted or is still running",
}


def result(run_id: str, state: State) -> Result:
    stopped = state.stopped or Stopped(reason="cancelled")
    rounds = drafted(state)
    best = next((n for n, round_ in enumerate(rounds) if round_ is state.best_round), None)
    drafts = tuple(_draft(state, round_) for round_ in rounds)
    text, usage = shown_text(state), state.usage
    return Result(
        run_id=run_id,
        text=text,
        passed=stopped.passed,
        stop_reason=stopped.reason,
        best=best,
        drafts=drafts,
        requirements=_requirements(state),
        usage=Spent(
            calls=usage.calls,
            input_tokens=None if usage.estimated else usage.input_tokens,
            output_tokens=None if usage.estimated else usage.output_tokens,
            cost=usage.cost,
            seconds=round(state.elapsed, 3),
            retries=usage.retries,
        ),
        warnings=state.warnings + _warnings(state),
        brief=state.task.brief,
        recipe=state.task.recipe.name,
        summary=_summary(state, drafts, best, text, stopped.reason),
        error=stopped.error,
    )


def drafted(state: State) -> list[Round]:
    """The rounds that gave a draft: not a polish, nor a repair that found nothing to do."""
    return [
        round_
        for round_ in state.rounds
        if round_.checked
        and round_.plan.remedy != "polish"
        and (round_.plan.remedy != "repair" or round_.checked.repairs)
    ]


def shown_text(state: State) -> str:
    """The best draft, or its polish where one was kept."""
    shown = _shown(state)
    return shown.text if shown else ""


def _shown(state: State) -> Round | None:
    last = state.current if state.rounds else None
    if last and last.plan.remedy == "polish" and last.ruling and last.ruling.kept:
        return last
    return state.best_round


def _draft(state: State, round_: Round) -> Draft:
    assert round_.checked
    return Draft(
        text=round_.text,
        score=round_.review.score if round_.review else None,
        approved=round_.review.approved if round_.review else None,
        findings=verdicts.findings(state, round_) + round_.checked.lapses,
        origin=round_.plan.remedy,
        kept=bool(round_.ruling and round_.ruling.kept),
        reason=round_.ruling.reason if round_.ruling else "it was not judged",
        repairs=round_.checked.repairs,
    )


def _requirements(state: State) -> tuple[Requirement, ...]:
    shown, best = _shown(state), state.best_round
    if not (shown and best):
        checks = [(describe(check), "check", check.quote) for check in state.task.checks]
        questions = [(question.text, "critic", question.quote) for question in state.questions]
        return tuple(
            Requirement.model_validate({"description": text, "by": by, "met": None, "quote": quote})
            for text, by, quote in checks + questions
        )
    found = [
        Requirement.from_outcome(outcome, check.quote if check else "")
        for check, outcome in zip_longest(shown.checks, verdicts.outcomes(shown))
    ]
    found += [verdicts.answered(state, best, question) for question in state.questions]
    return (*found, *_verdict(state, best))


def _verdict(state: State, best: Round) -> list[Requirement]:
    recipe, review = state.task.recipe, best.review
    if recipe.flow == "verified":
        return []
    if recipe.flow == "reflective":
        wanted = f"The Critic scores it {recipe.pass_score:g} or more"
        met = review and (review.score or 0) >= recipe.pass_score
        evidence = f"scored {review.score:g}" if review else ""
    else:
        wanted, met = "The Critic approves it", review and review.approved
        evidence = review.feedback if review else ""
    return [Requirement(description=wanted, by="critic", met=met, evidence=evidence)]


def _warnings(state: State) -> tuple[str, ...]:
    warnings = [
        f"The {round_.plan.remedy} was discarded: {round_.ruling.reason}."
        for round_ in state.rounds
        if round_.ruling
        and not round_.ruling.kept
        and (round_.plan.remedy == "polish" or not round_.checked)
    ]
    if state.feedback_owed and state.stopped:
        warnings.append("No kept draft answers the last feedback.")
    if state.usage.estimated and state.task.budget.tokens:
        warnings.append("The server reported no usage, so the token budget ran on estimates.")
    if state.usage.cost is None and state.task.budget.cost:
        warnings.append("A call's cost was unknown, so the cost budget counts as spent.")
    return tuple(dict.fromkeys(warnings))


def _summary(
    state: State, drafts: tuple[Draft, ...], best: int | None, text: str, reason: StopReason
) -> str:
    why = f"Stopped because {_WHY[reason]}."
    if best is None:
        return f"No draft. {why}"
    revisions = state.revisions()
    scores = " → ".join(f"{draft.score:g}" for draft in drafts if draft.score is not None)
    unit = "characters" if is_chinese(text) else "words"
    sentences = [
        f"{revisions} revision{'' if revisions == 1 else 's'}.",
        f"Scores: {scores}." if scores else "",
        f"Length: {count_words(drafts[0].text)} → {count_words(text)} {unit}.",
        f"Chose draft {best}.",
        why,
    ]
    return " ".join(filter(None, sentences))
