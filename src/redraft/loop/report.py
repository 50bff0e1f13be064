"""Finalize: a run's state, as the result that its user reads. No model is called."""

import re

from redraft.checks.check import field_names
from redraft.checks.schemas import output_of
from redraft.loop import verdicts
from redraft.loop.events import Stopped
from redraft.loop.flow import flow_of
from redraft.loop.result import Draft, Requirement, Result, Spent, StopReason
from redraft.loop.state import Round, State
from redraft.messages import Language, Message, plain
from redraft.requirements import Claim, Verdict
from redraft.sources.specifics import added
from redraft.text.counting import count_words
from redraft.text.document import parsed
from redraft.text.fields import fields_of
from redraft.text.language import is_chinese
from redraft.text.remarks import blanks


def result(run_id: str, state: State, language: Language | None = None) -> Result:
    """In the run's own language, unless another is named."""
    stopped = state.stopped or Stopped(reason="cancelled")
    rounds = drafted(state)
    best = next((n for n, round_ in enumerate(rounds) if round_ is state.best_round), None)
    drafts = tuple(_draft(state, round_) for round_ in rounds)
    text, usage, language = shown_text(state), state.usage, language or state.task.language
    decided, shown = final_verdicts(state), _shown(state)
    claims = verdicts.claims(state, shown) if shown else []
    made = Result(
        run_id=run_id,
        text=text,
        passed=stopped.passed,
        stop_reason=stopped.reason,
        best=best,
        drafts=drafts,
        requirements=tuple(map(Requirement.of, decided)),
        usage=Spent(
            calls=usage.calls,
            input_tokens=None if usage.estimated else usage.input_tokens,
            output_tokens=None if usage.estimated else usage.output_tokens,
            cost=usage.cost,
            seconds=round(state.elapsed, 3),
            retries=usage.retries,
            cached_tokens=usage.cached_tokens,
        ),
        warnings=state.warnings + _warnings(state),
        brief=state.task.brief,
        recipe=state.task.recipe.name,
        summary=_summary(state, drafts, best, text, stopped.reason),
        error=stopped.error,
        headline=_headline(stopped.passed, decided, claims),
        language=language,
        fields=fields_of(text, field_names(state.task.checks)),
        output=output_of(text, state.task.checks),
        claims=claims,
        notes=verdicts.notes(state, shown) if shown else (),
    )
    return plain(made, language)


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


def final_verdicts(state: State) -> list[Verdict]:
    """A polish is measured, and stands on the Critic's verdicts on the draft that it polishes."""
    shown, best = _shown(state), state.best_round
    if shown and best:
        return [*verdicts.measured(shown), *verdicts.judged(state, best)]
    evaluators = flow_of(state.task.recipe).evaluators
    return [
        each.decided(None) for evaluator in evaluators for each in evaluator.requirements(state)
    ]


def _shown(state: State) -> Round | None:
    last = state.current if state.rounds else None
    if last and last.plan.remedy == "polish" and last.ruling and last.ruling.kept:
        return last
    return state.best_round


def _draft(state: State, round_: Round) -> Draft:
    assert round_.checked
    return Draft(
        text=round_.text,
        score=verdicts.score(state, round_),
        approved=round_.review.approved if round_.review else None,
        findings=verdicts.findings(state, round_) + round_.checked.lapses,
        origin=round_.plan.remedy,
        kept=bool(round_.ruling and round_.ruling.kept),
        reason=round_.ruling.reason if round_.ruling else Message("loop.ruling.none"),
        repairs=round_.checked.repairs,
        removed=[s for w in round_.written.values() for s in (w.reasoning, *w.removed) if s],
    )


def _warnings(state: State) -> tuple[str, ...]:
    warnings = [
        Message(
            "loop.warning.discarded", what=remedy_name(round_.plan.remedy), why=round_.ruling.reason
        )
        for round_ in state.rounds
        if round_.ruling
        and not round_.ruling.kept
        and (round_.plan.remedy == "polish" or not round_.checked)
    ]
    if unasked := _unasked_blanks(state):
        warnings.append(Message("loop.warning.blanks", blanks=unasked))
    if unconfirmed := _added_specifics(state):
        warnings.append(Message("loop.warning.specifics", specifics=unconfirmed))
    if state.failure and state.stopped and state.stopped.reason == "passed":
        what = remedy_name("editing")
        warnings.append(Message("loop.warning.discarded", what=what, why=state.failure.message))
    if state.feedback_owed and state.stopped:
        warnings.append(Message("loop.warning.feedback_owed"))
    if state.usage.estimated and state.task.budget.tokens:
        warnings.append(Message("loop.warning.estimated"))
    if state.usage.cost is None and state.task.budget.cost:
        warnings.append(Message("loop.warning.cost_unknown"))
    return tuple(dict.fromkeys(warnings))


def _added_specifics(state: State) -> list[str]:
    """With sources, these are claims. A user's own text and a person's edit are theirs."""
    task, shown = state.task, _shown(state)
    if task.material or not shown or shown.plan.remedy == "person":
        return []
    spans = added(shown.text, task.instructions)
    return [f"“{words}”" for words in dict.fromkeys(span.of(shown.text) for span in spans)]


def _unasked_blanks(state: State) -> list[str]:
    task, text = state.task, shown_text(state)
    known = f"{task.instructions}\n{task.material}".casefold()
    is_template = re.search("placeholder|template|占位|模板", known)
    if is_template or any(check.count == "placeholders" and check.min for check in task.checks):
        return []
    found = dict.fromkeys(span.of(text) for span in blanks(parsed(text)))
    return [blank for blank in found if blank.casefold() not in known]


def remedy_name(remedy: str) -> Message:
    return Message(f"loop.remedy.{remedy.replace(' ', '_')}")


def _headline(passed: bool, decided: list[Verdict], claims: list[Claim]) -> str:
    if not passed:
        return Message("loop.headline.not_passed")
    if not any(verdict.met for verdict in decided if verdict.by == "critic"):
        return Message("loop.headline.checks_alone")
    unverified = sum(verdict.met is None for verdict in decided)
    if doubts := sum(claim.verdict == "unverified" for claim in claims):
        code = "claims_and_more" if unverified else "claims"
        return Message(f"loop.headline.{code}", n=doubts, others=unverified)
    return Message("loop.headline.in_part" if unverified else "loop.headline.passed", n=unverified)


def _summary(
    state: State, drafts: tuple[Draft, ...], best: int | None, text: str, reason: StopReason
) -> str:
    why = Message("loop.summary.stopped", why=Message(f"loop.stop.{reason}"))
    if best is None:
        return Message("loop.summary.whole", sentences=[Message("loop.summary.no_draft"), why])
    scores = " → ".join(f"{draft.score:g}" for draft in drafts if draft.score is not None)
    unit = "characters" if is_chinese(text) else "words"
    sentences = [
        Message("loop.summary.revisions", n=state.revisions()),
        Message("loop.summary.scores", scores=scores) if scores else "",
        Message(f"loop.summary.{unit}", first=count_words(drafts[0].text), last=count_words(text)),
        Message("loop.summary.chosen", best=best),
        why,
    ]
    return Message("loop.summary.whole", sentences=sentences)
