"""Which findings become comments in a Word file, and where each one is anchored."""

from collections.abc import Iterable, Iterator

from redraft.files.export.redline import Anchor
from redraft.files.export.typeset import Typeset
from redraft.files.export.wording import Wording, remark
from redraft.files.word.comments import Comment, first_word
from redraft.loop.result import Result
from redraft.messages import Language
from redraft.requirements import Claim, Finding
from redraft.text.places import locate
from redraft.text.spans import Span


def open_comments(result: Result) -> list[Comment]:
    """For an author's own file: what is still wrong, at its place in the final text."""
    say = Wording(result)
    found = []
    for finding, text in _open_findings(result):
        span = _place(finding, text, result.text)
        found.append(_comment(say, say("still_open"), finding, span))
    return list(dict.fromkeys([*found, *_remarks(result)]))


def all_comments(result: Result, first: Typeset, final: Typeset) -> list[tuple[Comment, Anchor]]:
    """For a file of the run's own drafts: the findings that led to its changes as well."""
    say, best = Wording(result), result.best or 0
    stage = say("draft", number=best) if result.passed else say("still_open")
    staged = [(stage, finding, text, result.passed) for finding, text in _open_findings(result)]
    for number, draft in enumerate(result.drafts[:best]):
        if draft.kept:  # nothing of a rejected draft is in the file
            stage = say("draft", number=number)
            staged += [(stage, finding, draft.text, True) for finding in draft.findings]
    found: dict[tuple[str, str, Anchor], tuple[Comment, Anchor]] = {}
    for stage, finding, text, prefer_first in staged:
        place = _anchor(finding, text, [first, final] if prefer_first else [final, first], final)
        anchor = place or Anchor(True, first_word(final.text))
        comment = _comment(say, stage, finding, place.span if place else None)
        found.setdefault((finding.requirement, finding.message, anchor), (comment, anchor))
    remarks = ((it, it.span and final.place_of(it.span)) for it in _remarks(result))
    placed = [(it, Anchor(True, place or first_word(final.text))) for it, place in remarks]
    return [*found.values(), *placed]


def claim_comments(claims: Iterable[Claim], text: str, language: Language) -> Iterator[Comment]:
    for claim in claims:
        span = claim.span if claim.span.of(text) == claim.text else locate(text, claim.text)
        yield Comment(*remark(claim, language), span)


def _remarks(result: Result) -> Iterator[Comment]:
    """The claims with their citations, an editor's notes and the fields, in the final text."""
    say, text = Wording(result), result.text
    yield from claim_comments(result.claims, text, result.language)
    for note in result.notes:
        span = _place(note, result.drafts[result.best or 0].text, text)
        yield _comment(say, say("note"), note, span)
    for name, value in result.fields.items():
        for each in [value] if isinstance(value, str) else value:
            if span := locate(text, each):
                yield Comment(say("labelled", label=say("field"), text=name), (), span)


def _open_findings(result: Result) -> Iterator[tuple[Finding, str]]:
    """Each with the text that it is about."""
    claimed = {claim.span for claim in result.claims if claim.reason}  # these have their own
    reasons = {claim.reason for claim in result.claims}
    for finding, text in _all_open_findings(result):
        if not (finding.span in claimed and finding.message in reasons):
            yield finding, text


def _all_open_findings(result: Result) -> Iterator[tuple[Finding, str]]:
    best = result.drafts[result.best or 0]
    yield from ((finding, best.text) for finding in best.findings)
    reported = {finding.requirement for finding in best.findings}
    for requirement in result.requirements:
        if requirement.met is False and requirement.description not in reported:
            bare = Finding(requirement=requirement.description, message=requirement.evidence)
            yield from ((finding, best.text) for finding in requirement.findings or [bare])


def _comment(say: Wording, stage: str, finding: Finding, span: Span | None) -> Comment:
    quote = f"“{finding.quote}”" if finding.quote and not span else ""
    heading = (
        say("labelled", label=stage, text=finding.requirement) if finding.requirement else stage
    )
    return Comment(heading, tuple(filter(None, (quote, finding.message, finding.fix))), span)


def _place(finding: Finding, text: str, target: str) -> Span | None:
    """Where a finding about `text` lies in `target`."""
    if finding.span and text == target:
        return finding.span
    quote = finding.quote or (finding.span.of(text) if finding.span else "")
    start = target.find(quote) if quote else -1
    return Span(start, start + len(quote)) if start >= 0 else None


def _anchor(finding: Finding, text: str, sides: list[Typeset], final: Typeset) -> Anchor | None:
    for side in sorted(sides, key=lambda side: not (finding.span and side.source == text)):
        if (span := _place(finding, text, side.source)) and (place := side.place_of(span)):
            return Anchor(side is final, place)
    return None
