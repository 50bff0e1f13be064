"""What the page shows of a timeline: its summary, one draft, and a text that is being edited.

Views hold messages. The routes word them in the reader's language.
"""

from collections.abc import Sequence
from typing import Literal, get_args

from redraft.calls.prompting import wording
from redraft.checks.check import Check
from redraft.checks.kinds import kind_of
from redraft.checks.kinds.kind import places
from redraft.checks.run import requirement_of, run_checks
from redraft.frozen import Frozen
from redraft.loop import report
from redraft.loop.usage import Usage
from redraft.messages import Language, Message, Text
from redraft.recipes import flow_of
from redraft.requirements import Verdict, requirement_id
from redraft.server.page.rendering import rendered
from redraft.server.page.timeline import Timeline, Version
from redraft.text.counting import count_words
from redraft.text.language import is_chinese
from redraft.text.spans import Span

_MOST_PLACES = 200  # for one requirement


class RequirementView(Frozen):
    description: Text
    by: Literal["check", "critic"]
    met: bool | None
    evidence: Text
    fix: Text
    quote: str  # the words of the brief that it came from
    places: tuple[Span, ...]


class DraftSummary(Frozen):
    origin: str
    kept: bool | None  # None while it is being judged
    reason: Text
    base: int | None
    feedback: tuple[str, ...]
    met: int
    of: int
    score: float | None
    usage: Usage


class TimelineView(Frozen):
    entries: tuple[DraftSummary, ...]
    best: int | None
    feedback: tuple[str, ...]
    usage: Usage
    seconds: float
    sources: tuple[str, ...]
    models: tuple[str, ...]
    requirements: tuple[RequirementView, ...]  # before there is a draft to measure
    warnings: tuple[Text, ...]
    error: Text | None


class TextView(Frozen):
    text: str
    html: str
    words: int
    chinese: bool
    requirements: tuple[RequirementView, ...]
    notes: tuple[str, ...] = ()  # what a Critic wrote in prose
    repairs: tuple[Text, ...] = ()


def timeline_view(timeline: Timeline, language: Language) -> TimelineView:
    task, result = timeline.state.task, report.result("", timeline.state, language)
    return TimelineView(
        entries=tuple(map(_summary, timeline.versions)),
        best=timeline.best,
        feedback=timeline.feedback,
        usage=timeline.usage,
        seconds=timeline.seconds,
        sources=tuple(source.name for source in task.sources),
        models=tuple(dict.fromkeys(task.cast.models.values())),
        requirements=_requirements(_unjudged(timeline, None), task.checks, "", language),
        warnings=result.warnings,
        error=result.error,
    )


def draft_view(version: Version, language: Language) -> TextView:
    round_, review = version.round, version.round.review
    return _text_view(round_.text, version.verdicts, round_.checks, language).but(
        notes=(*review.weaknesses, *review.suggestions) if review else (),
        repairs=round_.checked.repairs if round_.checked else (),
    )


def edit_view(timeline: Timeline, text: str, language: Language) -> TextView:
    return _text_view(text, _unjudged(timeline, text), timeline.state.task.checks, language)


def _summary(version: Version) -> DraftSummary:
    origin, ruling = version.round.plan.remedy, version.round.ruling
    had_rival = version.base is not None and origin not in ("original", "person")
    return DraftSummary(
        origin=origin,
        kept=ruling.kept if ruling else None,
        reason=ruling.reason if ruling and had_rival else "",
        base=version.base,
        feedback=version.feedback,
        met=sum(bool(verdict.met) for verdict in version.verdicts),
        of=len(version.verdicts),
        score=version.round.review.score if version.round.review else None,
        usage=version.usage,
    )


def _text_view(
    text: str, decided: Sequence[Verdict], checks: Sequence[Check], language: Language
) -> TextView:
    requirements = _requirements(decided, checks, text, language)
    return TextView(
        text=text,
        html=rendered(text, {number: each.places for number, each in enumerate(requirements)}),
        words=count_words(text),
        chinese=is_chinese(text),
        requirements=requirements,
    )


def _unjudged(timeline: Timeline, text: str | None) -> list[Verdict]:
    """The verdicts that cost nothing: no Critic is asked, and no user's code is run."""
    state = timeline.state
    measured = [
        requirement_of(check, chinese=state.task.language == "zh").decided(None)
        if text is None or kind_of(check).runs_user_code
        else run_checks([check], text)[0]
        for check in state.task.checks
    ]
    evaluators = flow_of(state.task.recipe).by_model
    asked = (each for evaluator in evaluators for each in evaluator.requirements(state))
    return [*measured, *(each.decided(None) for each in asked)]


def _requirements(
    decided: Sequence[Verdict], checks: Sequence[Check], text: str, language: Language
) -> tuple[RequirementView, ...]:
    by_id, questions = {check.id: check for check in checks}, _built_in_questions(language)
    views = []
    for verdict in decided:
        spans = _proofs(verdict, by_id.get(verdict.id), text) if verdict.met else places(verdict)
        fix = verdict.findings[0].fix if verdict.findings else ""
        views.append(
            RequirementView(
                description=questions.get(verdict.id, verdict.description),
                by=verdict.by,
                met=verdict.met,
                evidence=verdict.evidence,
                fix="" if fix == verdict.evidence else fix,
                quote=verdict.quote,
                places=tuple(spans[:_MOST_PLACES]),
            )
        )
    return tuple(views)


def _built_in_questions(language: Language) -> dict[str, str]:
    """By id. A run stores these as it put them to the Critic, in its own language."""
    return {
        requirement_id("question", wording(asked_in, name)): wording(language, name)
        for name in ("whole_brief", "true_to_sources")
        for asked_in in get_args(Language)
    }


def _proofs(verdict: Verdict, check: Check | None, text: str) -> list[Span]:
    """The places that show a requirement to be met."""
    if check is None:
        is_quote = verdict.evidence and not isinstance(verdict.evidence, Message)
        start = text.find(verdict.evidence) if is_quote else -1
        return [Span(start, start + len(verdict.evidence))] if start >= 0 else []
    kind = kind_of(check)
    if not check.min or kind.is_slow or not (kind.is_local or kind.is_wording):
        return []
    # A check records only its faults. Its proofs are the faults of its opposite.
    return places(run_checks([check.but(min=None, max=0)], text)[0])
