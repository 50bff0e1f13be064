"""What a repair offers, and the tools that repairs share."""

from collections.abc import Iterable
from typing import NamedTuple

from redraft.requirements import Verdict
from redraft.text.spans import Span, spliced

Edit = tuple[Span, str]


class Proposal(NamedTuple):
    text: str
    note: str


def edited(text: str, edits: Iterable[Edit], note: str) -> Proposal:
    """The text with the edits made. Of two that overlap, the first is made."""
    apart: list[Edit] = []
    for edit in sorted(edits):
        if not apart or apart[-1][0].end <= edit[0].start:
            apart.append(edit)
    return Proposal(spliced(text, apart), note)


def places(outcome: Verdict) -> list[Span]:
    return [finding.span for finding in outcome.findings if finding.span]


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
