"""What the page shows of a story: its timeline, one draft, and a text that is being edited."""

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
from redraft.server.page.evidence import Standing, standings
from redraft.server.page.rendering import rendered
from redraft.server.page.story import Story, Version
from redraft.text.counting import count_words
from redraft.text.language import is_chinese


class Entry(Frozen):
    origin: str
    kept: bool | None  # None while it is being judged
    reason: str
    base: int | None
    feedback: tuple[str, ...]
    met: int
    of: int
    score: float | None
    usage: Usage


class Timeline(Frozen):
    entries: tuple[Entry, ...]
    best: int | None
    feedback: tuple[str, ...]
    usage: Usage
    seconds: float
    sources: tuple[str, ...]
    models: tuple[str, ...]
    requirements: tuple[Standing, ...]  # before there is a draft to measure


class Sheet(Frozen):
    text: str
    html: str
    words: int
    chinese: bool
    requirements: tuple[Standing, ...]
    notes: tuple[str, ...] = ()  # what a Critic wrote in prose
    repairs: tuple[str, ...] = ()


def timeline(story: Story, language: Language) -> Timeline:
    task = story.state.task
    return Timeline(
        entries=tuple(_entry(version, language) for version in story.versions),
        best=story.best,
        feedback=story.feedback,
        usage=story.usage,
        seconds=story.seconds,
        sources=tuple(source.name for source in task.sources),
        models=tuple(dict.fromkeys(task.cast.models.values())),
        requirements=_unjudged(story, None, language),
    )


def draft(story: Story, number: int, language: Language) -> Sheet:
    version = version_of(story, number)
    round_, review = version.round, version.round.review
    measured = list(zip(round_.checks, verdicts.measured(round_), strict=False))
    sheet = _sheet(round_.text, standings(version.requirements, measured, round_.text, language))
    return sheet.but(
        notes=(*review.weaknesses, *review.suggestions) if review else (),
        repairs=round_.checked.repairs if round_.checked else (),
    )


def edited(story: Story, text: str, language: Language) -> Sheet:
    return _sheet(text, _unjudged(story, text, language))


def version_of(story: Story, number: int) -> Version:
    if not 0 <= number < len(story.versions):
        raise InputError(f"The run has no draft {number}. Reload the page.")
    return story.versions[number]


def _entry(version: Version, language: Language) -> Entry:
    origin, ruling, review = version.round.plan.remedy, version.round.ruling, version.round.review
    had_rival = version.base is not None and origin not in ("original", "person")
    reason = ruling.reason if ruling and had_rival else ""
    return Entry(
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


def _sheet(text: str, requirements: tuple[Standing, ...]) -> Sheet:
    return Sheet(
        text=text,
        html=rendered(text, {number: each.places for number, each in enumerate(requirements)}),
        words=count_words(text),
        chinese=is_chinese(text),
        requirements=requirements,
    )


def _unjudged(story: Story, text: str | None, language: Language) -> tuple[Standing, ...]:
    """The requirements as far as they cost nothing: no Critic is asked, and no outside code run."""
    task = story.state.task
    measured = [
        (check, Verdict(description=describe(check, chinese=task.language == "zh"), met=None))
        if text is None or check.count in OUTSIDE_CODE
        else (check, run_checks([check], text)[0])
        for check in task.checks
    ]
    requirements = [Requirement.of(verdict).but(quote=check.quote) for check, verdict in measured]
    requirements += [
        Requirement(description=question.text, by="critic", met=None, quote=question.quote)
        for question in story.state.questions
    ]
    return standings(tuple(requirements), measured, text or "", language)
