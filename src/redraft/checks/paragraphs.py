"""Joining and splitting paragraphs, which changes only the white space between sentences."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from redraft.checks.parts import POSTSCRIPT, without_letter_frame
from redraft.checks.phrases import found
from redraft.text.document import Document
from redraft.text.spans import Span, covers, inside, merged

if TYPE_CHECKING:
    from redraft.checks.check import Check
    from redraft.checks.kinds.kind import Edit

_FINISHED = re.compile(r"[.!?。！？][\"'”’」)）*]*\Z")
_SET_APART = re.compile(r'"[^"]++"|“[^“”]++”|「[^「」]++」|\([^()]++\)|（[^（）]++）|\[[^\[\]]++\]')
_MOST_NEW_PARAGRAPHS = 50


def regrouped(check: Check, count: int, document: Document) -> list[Edit]:
    """Edits that take `count` paragraphs all the way to the range, or none: half helps nobody."""
    running = [
        span
        for span in without_letter_frame(document, plain_paragraphs(document))
        if ends_sentence(span.of(document.text)) and not POSTSCRIPT.match(document.text, span.start)
    ]
    if check.max is not None and count > check.max:
        needed = count - check.max
        edits = _joins(document, running)[:needed]
    else:
        needed = (check.min or 0) - count
        edits = _splits(document, running, min(needed, _MOST_NEW_PARAGRAPHS))
    return edits if len(edits) == needed else []


def plain_paragraphs(document: Document) -> list[Span]:
    """Those that are running text from the margin, and so in no list, note, table or tag."""
    plain = {block.span for block in document.blocks_of("text") if block.span == block.content}
    return [
        span
        for span in document.paragraphs
        if span in plain
        and document.text[span.start - 1 : span.start] in ("", "\n", "\r", "\u3000")
        and not document.visible[span.start].isspace()
    ]


def ends_sentence(text: str) -> bool:
    return bool(_FINISHED.search(text[-6:]))


def space_after(sentence: str) -> str:
    return "" if sentence.rstrip("”’*").endswith(tuple("。！？」）")) else " "


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _joins(document: Document, paragraphs: list[Span]) -> list[Edit]:
    """The breaks that can go, those between the shortest paragraphs first."""
    text = document.text
    pairs = sorted(pairwise(paragraphs), key=lambda pair: pair[1].end - pair[0].start)
    return [
        (gap, space_after(first.of(text)))
        for first, second in pairs
        if (gap := Span(first.end, second.start)).of(text).isspace()
        and text[second.start] not in '"“「'  # a new speaker keeps a new paragraph
    ]


def _splits(document: Document, paragraphs: list[Span], needed: int) -> list[Edit]:
    """Halves the paragraph with the most sentences, again and again."""
    text = document.text
    apart = (span for paragraph in paragraphs for span in found(_SET_APART, text, paragraph))
    unbroken = merged([*apart, *(emphasis.span for emphasis in document.emphasis)])
    groups = [
        [
            gap
            for first, second in pairwise(inside(document.sentences, paragraph))
            if ends_sentence(first.of(text))
            and not (gap := Span(first.end, second.start)).of(text).strip()
            and not (covers(unbroken, first.end) and covers(unbroken, first.end - 1))
            and text[second.start].isalpha()  # a sign or a number could open a list or a heading
        ]
        for paragraph in paragraphs
    ]
    edits: list[Edit] = []
    while len(edits) < needed and (gaps := max(groups, key=len, default=None)):
        middle = len(gaps) // 2
        edits.append((gaps[middle], line_end(text) * 2))
        groups.remove(gaps)
        groups += [gaps[:middle], gaps[middle + 1 :]]
    return edits
