"""What the page shows of a timeline: its timeline, one draft, and a text that is being edited."""

from redraft.checks.describe import describe
from redraft.checks.run import run_checks
from redraft.checks.validation import OUTSIDE_CODE
from redraft.errors import InputError
from redraft.frozen import Frozen
from redraft.loop import verdicts
from redraft.loop.result import Requirement
from redraft.loop.usage import Usage
from redraft.messages import Language
from redraft.requirements import Verdict
from redraft.server.page import chinese
from redraft.server.page.evidence import RequirementView, standings
from redraft.server.page.rendering import rendered
from redraft.server.page.timeline import Timeline, Version
from redraft.text.counting import count_words
from redraft.text.language import is_chinese


class DraftSummary(Frozen):
    origin: str
    kept: bool | None  # None while it is being judged
    reason: str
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


class TextView(Frozen):
    text: str
    html: str
    words: int
    chinese: bool
    requirements: tuple[RequirementView, ...]
    notes: tuple[str, ...] = ()  # what a Critic wrote in prose
    repairs: tuple[str, ...] = ()


def timeline_view(timeline: Timeline, language: Language) -> TimelineView:
    task = timeline.state.task
    return TimelineView(
        entries=tuple(_summary(version, language) for version in timeline.versions),
        best=timeline.best,
        feedback=timeline.feedback,
        usage=timeline.usage,
        seconds=timeline.seconds,
        sources=tuple(source.name for source in task.sources),
        models=tuple(dict.fromkeys(task.cast.models.values())),
        requirements=_unjudged(timeline, None, language),
    )


def draft(timeline: Timeline, number: int, language: Language) -> TextView:
    version = version_of(timeline, number)
    round_, review = version.round, version.round.review
    measured = list(zip(round_.checks, verdicts.measured(round_), strict=False))
    view = _text_view(round_.text, standings(version.requirements, measured, round_.text, language))
    return view.but(
        notes=(*review.weaknesses, *review.suggestions) if review else (),
        repairs=round_.checked.repairs if round_.checked else (),
    )


def edited(timeline: Timeline, text: str, language: Language) -> TextView:
    return _text_view(text, _unjudged(timeline, text, language))


def version_of(timeline: Timeline, number: int) -> Version:
    if not 0 <= number < len(timeline.versions):
        raise InputError(f"The run has no draft {number}. Reload the page.")
    return timeline.versions[number]


def _summary(version: Version, language: Language) -> DraftSummary:
    origin, ruling, review = version.round.plan.remedy, version.round.ruling, version.round.review
    had_rival = version.base is not None and origin not in ("original", "person")
    reason = ruling.reason if ruling and had_rival else ""
    return DraftSummary(
        origin=origin,
        kept=ruling.kept if ruling else None,
        reason=chinese.sentence(reason) if language == "zh" else reason,
        base=version.base,
        feedback=version.feedback,
        met=sum(bool(requirement.met) for requirement in version.requirements),
        of=len(version.requirements),
        score=review.score if review else None,
        usage=version.usage,
    )


def _text_view(text: str, requirements: tuple[RequirementView, ...]) -> TextView:
    return TextView(
        text=text,
        html=rendered(text, {number: each.places for number, each in enumerate(requirements)}),
        words=count_words(text),
        chinese=is_chinese(text),
        requirements=requirements,
    )


def _unjudged(
    timeline: Timeline, text: str | None, language: Language
) -> tuple[RequirementView, ...]:
    """The requirements as far as they cost nothing: no Critic is asked, and no outside code run."""
    task = timeline.state.task
    measured = [
        (check, Verdict(description=describe(check, chinese=task.language == "zh"), met=None))
        if text is None or check.count in OUTSIDE_CODE
        else (check, run_checks([check], text)[0])
        for check in task.checks
    ]
    requirements = [Requirement.of(verdict).but(quote=check.quote) for check, verdict in measured]
    requirements += [
        Requirement(description=question.text, by="critic", met=None, quote=question.quote)
        for question in timeline.state.questions
    ]
    return standings(tuple(requirements), measured, text or "", language)
