"""Which findings become comments in the Word file, and where each one is anchored."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redraft.files.export.redline import Anchor
from redraft.files.export.typeset import Typeset
from redraft.loop.result import Result
from redraft.requirements import Finding
from redraft.text.spans import Span

_STILL_OPEN = "Still open"
_FIRST_WORD = re.compile(r"\S{1,12}")


class Comment(NamedTuple):
    heading: str
    lines: list[str]
    anchor: Anchor


def comments(result: Result, first: Typeset, final: Typeset) -> list[Comment]:
    found: dict[tuple[str, str, Anchor], Comment] = {}
    # A finding about the whole text goes on its first word.
    word = _FIRST_WORD.search(final.text)
    opening = Anchor(True, Span(*word.span()) if word else Span(0, 0))
    for stage, finding, text in _findings(result):
        place = _anchor(finding, text, first, final, prefer_final=stage == _STILL_OPEN)
        quote = f"“{finding.quote}”" if finding.quote and not place else ""
        heading = ": ".join(filter(None, [stage, finding.requirement]))
        lines = [line for line in (quote, finding.message, finding.fix) if line]
        comment = Comment(heading, lines, place or opening)
        found.setdefault((finding.requirement, finding.message, comment.anchor), comment)
    return list(found.values())


def _findings(result: Result) -> Iterator[tuple[str, Finding, str]]:
    """Each finding with the text that it is about. Nothing of a rejected draft is in the file."""
    best = result.drafts[result.best or 0]
    stage = f"Draft {result.best or 0}" if result.passed else _STILL_OPEN
    yield from ((stage, finding, best.text) for finding in best.findings)
    reported = {finding.requirement for finding in best.findings}
    for requirement in result.requirements:
        if requirement.met is False and requirement.description not in reported:
            bare = Finding(requirement=requirement.description, message=requirement.evidence)
            yield from ((_STILL_OPEN, found, best.text) for found in requirement.findings or [bare])
    for number, draft in enumerate(result.drafts[: result.best or 0]):
        if draft.kept:
            yield from ((f"Draft {number}", finding, draft.text) for finding in draft.findings)


def _anchor(
    finding: Finding, text: str, first: Typeset, final: Typeset, *, prefer_final: bool
) -> Anchor | None:
    sides = [(True, final), (False, first)] if prefer_final else [(False, first), (True, final)]
    quote = finding.quote or (finding.span.of(text) if finding.span else "")
    spans = [(in_new, side, finding.span) for in_new, side in sides if side.source == text]
    for in_new, side in sides:
        if quote and (start := side.source.find(quote)) >= 0:
            spans.append((in_new, side, Span(start, start + len(quote))))
    for in_new, side, span in spans:
        if span and (place := side.place_of(span)):
            return Anchor(in_new, place)
    return None
