"""What the page shows of a timeline: its summary, and one text with all that is known of it.

Views hold messages. The routes word them in the reader's language.
"""

from typing import Literal, get_args

from redraft.brief import read_brief
from redraft.calls.prompting import wording
from redraft.checks.check import Check
from redraft.checks.kinds import kind_of
from redraft.checks.kinds.kind import places
from redraft.checks.run import run_checks
from redraft.frozen import Frozen
from redraft.loop import report
from redraft.loop.result import Result
from redraft.loop.state import State
from redraft.loop.task import Task
from redraft.loop.usage import Usage
from redraft.messages import Language, Message, Text
from redraft.requirements import Citation, Claim, Finding, Verdict, requirement_id
from redraft.server.page.checklist import Reader, reader_of
from redraft.server.page.rendering import rendered
from redraft.server.page.timeline import Timeline, Version
from redraft.server.page.wording import for_editor
from redraft.text.counting import count_words
from redraft.text.language import is_chinese
from redraft.text.spans import Span

_MOST_PLACES = 200  # for one requirement
_CONTEXT = 160  # characters of a source on each side of a citation


class RequirementView(Frozen):
    description: Text
    by: Literal["check", "critic"]
    met: bool | None
    evidence: Text
    fix: Text
    quote: str  # the words of the brief that it came from
    reader: Reader | None  # who made it, if it is a check
    from_feedback: bool
    places: tuple[Span, ...]


class DraftSummary(Frozen):
    origin: str
    kept: bool | None  # None while it is being judged
    reason: Text
    base: int | None
    feedback: tuple[str, ...]
    met: int
    failed: int
    of: int
    score: float | None
    usage: Usage


class TimelineView(Frozen):
    work: str  # the id of its first run
    run_id: str  # of its last
    stamp: str
    headline: Text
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


class Passage(Frozen):
    """A citation, with the words around it in its source."""

    source: str
    page: int | None
    before: str
    quote: str
    after: str


class ClaimView(Frozen):
    text: str
    verdict: str
    reason: Text
    passages: tuple[Passage, ...]


class NoteView(Frozen):
    message: Text
    quote: str
    fix: Text
    places: tuple[Span, ...]


class TextView(Frozen):
    text: str
    html: str  # its marks are numbered through `requirements`, then `claims`, then `notes`
    words: int
    chinese: bool
    fields: dict[str, str | list[str]]
    requirements: tuple[RequirementView, ...]
    claims: tuple[ClaimView, ...]
    notes: tuple[NoteView, ...]
    repairs: tuple[Text, ...]


def timeline_view(timeline: Timeline, unrecorded: str | None, language: Language) -> TimelineView:
    """`unrecorded` is why the journal could not take the run's end, if it could not."""
    state, task = timeline.state, timeline.state.task
    failure = state.failure and state.failure.but(message=for_editor(state.failure.message))
    warnings = tuple(map(for_editor, state.warnings))
    result = report.result("", state.but(warnings=warnings, failure=failure), language)
    error = (state.stopped and state.stopped.error) or unrecorded
    return TimelineView(
        work=timeline.runs[0],
        run_id=timeline.runs[-1],
        stamp=timeline.stamp,
        headline=result.headline,
        entries=tuple(map(_summary, timeline.versions)),
        best=timeline.best,
        feedback=timeline.feedback,
        usage=timeline.usage,
        seconds=timeline.seconds,
        sources=tuple(source.name for source in task.sources),
        models=tuple(dict.fromkeys(task.cast.models.values())),
        requirements=_requirements(state.but(rounds=(), best=None), "", language),
        warnings=result.warnings,
        error=error and for_editor(error),
    )


def text_view(version: Version, language: Language) -> TextView:
    text, result = version.text, report.result("", version.state, language)
    requirements, notes = _requirements(version.state, text, language), _notes(version, result)
    marked = [
        *(each.places for each in requirements),
        *([claim.span] for claim in result.claims),
        *(note.places for note in notes),
    ]
    return TextView(
        text=text,
        html=rendered(text, dict(enumerate(marked))),
        words=count_words(text),
        chinese=is_chinese(text),
        fields=result.fields,
        requirements=requirements,
        claims=tuple(_claim(claim, version.state.task) for claim in result.claims),
        notes=notes,
        repairs=version.round.checked.repairs if version.round.checked else (),
    )


def _summary(version: Version) -> DraftSummary:
    ruling, review = version.round.ruling, version.round.review
    verdicts = report.final_verdicts(version.state)
    had_rival = version.base is not None and version.round.plan.remedy not in ("original", "person")
    return DraftSummary(
        origin=version.origin,
        kept=ruling.kept if ruling else None,
        reason=ruling.reason if ruling and had_rival else "",
        base=version.base,
        feedback=version.feedback,
        met=sum(bool(verdict.met) for verdict in verdicts),
        failed=sum(verdict.met is False for verdict in verdicts),
        of=len(verdicts),
        score=review.score if review else None,
        usage=version.usage,
    )


def _requirements(state: State, text: str, language: Language) -> tuple[RequirementView, ...]:
    task, questions = state.task, _built_in_questions(language)
    by_id = {check.id: check for check in task.checks}
    views = []
    for verdict in report.final_verdicts(state):
        check = by_id.get(verdict.id)
        spans = _proofs(verdict, check, text) if verdict.met else places(verdict)
        fix = verdict.findings[0].fix if verdict.findings else ""
        views.append(
            RequirementView(
                description=questions.get(verdict.id, verdict.description),
                by=verdict.by,
                met=verdict.met,
                evidence=verdict.evidence,
                fix="" if fix == verdict.evidence else fix,
                quote=verdict.quote,
                reader=_reader(check, task) if check else None,
                from_feedback=_is_from_feedback(verdict.quote, task),
                places=tuple(spans[:_MOST_PLACES]),
            )
        )
    return tuple(views)


def _reader(check: Check, task: Task) -> Reader:
    """A check that a person changed keeps the words of the one that it replaced."""
    is_changed = check.quote in task.withdrawn and check not in read_brief(task.brief)
    return "person" if is_changed else reader_of(check, task.recipe)


def _is_from_feedback(quote: str, task: Task) -> bool:
    return quote not in task.brief and any(quote in said for said in task.feedback)


def _notes(version: Version, result: Result) -> tuple[NoteView, ...]:
    """An editor's notes, or else what a Critic wrote beside its score."""
    review = version.round.review
    remarks = (*review.weaknesses, *review.suggestions) if review else ()
    notes = result.notes or [Finding(requirement="", message=remark) for remark in remarks]
    return tuple(
        NoteView(message=n.message, quote=n.quote, fix=n.fix, places=[n.span] if n.span else [])
        for n in notes
    )


def _claim(claim: Claim, task: Task) -> ClaimView:
    passages = tuple(_passage(citation, task) for citation in claim.citations)
    return ClaimView(text=claim.text, verdict=claim.verdict, reason=claim.reason, passages=passages)


def _passage(citation: Citation, task: Task) -> Passage:
    # Two sources may share a name, and the brief is a source too.
    named = [source.text for source in task.sources if source.name == citation.source]
    holding = (text for text in (*named, task.brief) if citation.span.of(text) == citation.quote)
    text, (start, end) = next(holding, ""), citation.span
    before = text[max(start - _CONTEXT, 0) : start].rpartition("\n\n")[2]
    after = text[end : end + _CONTEXT].partition("\n\n")[0]
    return Passage(
        source=citation.source,
        page=citation.page,
        before="…" + before.split(" ", 1)[-1] if len(before) == _CONTEXT else before,
        quote=citation.quote,
        after=after.rsplit(" ", 1)[0] + "…" if len(after) == _CONTEXT else after,
    )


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
