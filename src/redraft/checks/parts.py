"""The parts of a text that a check can apply to."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from redraft.checks.phrases import LETTER
from redraft.text.blocks import Line
from redraft.text.document import HIDDEN, Block, Document
from redraft.text.fields import find_fields
from redraft.text.letters import GREETING, SIGNATURE
from redraft.text.spans import Span, covers, inside, trimmed

if TYPE_CHECKING:
    from redraft.checks.check import Part

_Placed = TypeVar("_Placed", Block, Line)

POSTSCRIPT = re.compile(
    rf"(?<!{LETTER})(?<!\.)(?:(?:p\. ?)++s\b\.?|(?-i:P+S)\b[.:：]|p+s[:：]|postscript:"
    rf"|附言[:：]|又及[:：])",
    re.IGNORECASE,
)
_TITLE_LABEL = re.compile(
    r"\0*(?:title|subject|headline|标题|题目|主题)\0*[:：][\0\s]*", re.IGNORECASE
)


def parts_of(document: Document, part: Part) -> Sequence[Span]:
    """Every part of that unit, whatever its number."""
    match part.unit:
        case "paragraph":
            return document.paragraphs
        case "sentence":
            return running_sentences(document, document.whole)
        case "line":
            return [line.content for line in document.prose_lines]
        case "item":
            return [block.content for block in document.blocks_of("bullet", "numbered")]
        case "part":
            return separated(document, document.whole, part.separator)
        case "heading":
            return [block.content for block in document.blocks_of("heading")]
        case "field":
            return [f.span for f in find_fields(document.text, (part.name,)) if f.name == part.name]
        case "title":
            return [found] if (found := title(document, document.whole)) else []


def touching(placed: Sequence[_Placed], region: Span) -> Sequence[_Placed]:
    """Those of some ordered, disjoint lines or blocks that overlap the region."""
    first = bisect_left(placed, region.start + 1, key=lambda thing: thing.span.end)
    return placed[first : bisect_left(placed, region.end, key=lambda thing: thing.span.start)]


def running_sentences(document: Document, region: Span) -> list[Span]:
    """The sentences that are not headings."""
    return [
        sentence
        for sentence in inside(document.sentences, region)
        if not covers(document.headings, sentence.start)
    ]


def separated(document: Document, region: Span, separator: str) -> list[Span]:
    """The pieces between separators that are not blank."""
    mark = separator.strip()
    if not mark:
        pattern = r"\n\s*\n" if separator.count("\n") > 1 else re.escape(separator)
    elif len(set(mark)) == 1:  # "***" is not in "******", and may be spaced out
        one = re.escape(mark[0])
        pattern = f"(?<!{one})(?<!{one} ){' ?'.join([one] * len(mark))}(?! ?{one})"
        pattern += f"|(?<!{one}){re.escape(mark)}(?!{one})"
    else:
        pattern = re.escape(mark)
    pieces, start = [], region.start
    for found in re.compile(pattern).finditer(document.body, *region):
        if not _is_emphasis(document, found):
            pieces.append(Span(start, found.start()))
            start = found.end()
    pieces.append(Span(start, region.end))
    return [span for piece in pieces if (span := trimmed(document.text, piece)).start < span.end]


def _is_emphasis(document: Document, mark: re.Match[str]) -> bool:
    """The stars of " ***bold*** " separate nothing, though those of "one***two***three" do."""
    before, after = (
        document.body[mark.start() - 1 : mark.start()],
        document.body[mark.end() : mark.end() + 1],
    )
    return document.visible[mark.start()] == HIDDEN and not (before.strip() and after.isalnum())


def title(document: Document, region: Span) -> Span | None:
    """The words of an opening heading, a "Title:" line or a short line that is no sentence."""
    first = bisect_left(document.prose_lines, region.start + 1, key=lambda line: line.span.end)
    lines = [line for line in document.prose_lines[first : first + 2] if line.span.overlaps(region)]
    if not lines:
        return None
    line, shown = lines[0], document.shown(lines[0].content)
    if label := _TITLE_LABEL.match(document.visible, *line.content):
        return Span(label.end(), line.content.end)
    if line.kind == "heading":
        return line.content
    stands_apart = document.text.count("\n", line.span.end, lines[-1].span.start) > 1
    is_label = shown.rstrip("\"”'")[-1:] not in ".,:;。，：；" and not GREETING.fullmatch(shown)
    is_short = len(inside(document.words, line.span)) <= (12 if shown.isascii() else 25)
    return line.content if line.kind == "text" and stands_apart and is_label and is_short else None


def without_letter_frame(document: Document, spans: Sequence[Span]) -> list[Span]:
    """The paragraphs or sentences, but for a letter's subject, greeting and signature."""
    return [
        span
        for span in spans
        if len(piece := span.of(document.text)) > 120
        or not (GREETING.fullmatch(piece) or SIGNATURE.match(piece) or _TITLE_LABEL.match(piece))
    ]
