"""Measures of a text's size and shape."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import TypeVar

from redraft.checks.check import Check, Counted
from redraft.checks.parts import running_sentences, separated, title, without_letter_frame
from redraft.checks.phrases import LETTER, folded
from redraft.checks.tally import Measure, Tally
from redraft.text.blocks import Line
from redraft.text.document import HIDDEN, Block, Document
from redraft.text.spans import Span, inside

Placed = TypeVar("Placed", Block, Line)

_NUMBER = (
    r"(?:\d+|[一二三四五六七八九十]+|(?:[IVX]+|(?-i:[A-Z])|one|two|three|four|five|six|seven|eight"
    r"|nine|ten)\b)"
)
_PLACEHOLDER = re.compile(
    r"\[(?![\d\s,–-]*+\]|[xX]\]|[!\"{])[^\[\]\n]{1,200}+\]|【[^【】\n]{1,60}+】"
)
POSTSCRIPT = re.compile(
    rf"(?<!{LETTER})(?<!\.)(?:(?:p\. ?)++s\b\.?|(?-i:P+S)\b[.:：]|p+s[:：]|postscript:"
    rf"|附言[:：]|又及[:：])",
    re.IGNORECASE,
)


def found(pattern: re.Pattern[str], view: str, region: Span) -> list[Span]:
    return [Span(*match.span()) for match in pattern.finditer(view, *region)]


def counting(find: Callable[[Check, Document, Span], Sequence[Span]]) -> Measure:
    """The measure that counts what `find` finds."""

    def measure(check: Check, document: Document, region: Span) -> Tally:
        spans = find(check, document, region)
        return Tally(len(spans), spans)

    return measure


def _touching(placed: Sequence[Placed], region: Span) -> Sequence[Placed]:
    """Those of some ordered, disjoint things that overlap the region."""
    first = bisect_left(placed, region.start + 1, key=lambda thing: thing.span.end)
    return placed[first : bisect_left(placed, region.end, key=lambda thing: thing.span.start)]


def _characters(check: Check, document: Document, region: Span) -> Tally:
    shown = region.of(document.visible).replace(HIDDEN, "")
    pieces = shown.split() if check.of else map(str.strip, shown.splitlines())
    return Tally(sum(map(len, pieces)))


def _in_body(check: Check, document: Document, spans: Sequence[Span]) -> Sequence[Span]:
    """People count a letter's greeting and signature or not, so neither way is a fault."""
    if check.max is None or len(spans) <= check.max:
        return spans
    body = without_letter_frame(document, spans)
    return body if len(body) >= (check.min or 0) else spans


def _items(check: Check, document: Document, region: Span) -> list[Span]:
    kinds = check.of or ("bullet", "numbered")
    items = [block for block in _touching(document.blocks, region) if block.kind in kinds]
    if check.of:
        return [item.span for item in items]
    outermost = min((item.indent for item in items), default=0)
    return [item.span for item in items if item.indent < outermost + 2]


def _parts(check: Check, document: Document, region: Span) -> list[Span]:
    pieces = separated(document, region, check.of[0])
    # A repeated part does not count towards a minimum, but it can still be one too many.
    if check.max is not None and len(pieces) > check.max:
        return pieces
    return list({folded(piece.of(document.text)): piece for piece in pieces}.values())


def _headings(check: Check, document: Document, region: Span) -> Sequence[Span]:
    return inside(document.headings, region)


def _sections(check: Check, document: Document, region: Span) -> Sequence[Span]:
    if not check.of:
        headings = _headings(check, document, region)
        has_title = check.max is not None and len(headings) == check.max + 1
        return headings[1:] if has_title and _outranks_the_rest(document, headings) else headings
    labels = "|".join(re.escape(label.strip().removeprefix("第")) for label in check.of)
    heading = re.compile(
        rf"(?:^|(?<=[.!?。！？\"]))[^\w\n]{{0,12}}+"
        rf"(?:(?:{labels})[ \0#]*({_NUMBER})|第? ?({_NUMBER}) ?(?:{labels}))",
        re.MULTILINE | (0 if check.match_case else re.IGNORECASE),
    )
    matches = heading.finditer(document.prose, *region)
    return list({match[1] or match[2]: Span(*match.span()) for match in matches}.values())


def _outranks_the_rest(document: Document, headings: Sequence[Span]) -> bool:
    first, *others = (heading.of(document.text).split()[0] for heading in headings)
    return first == "#" and "#" not in others


def _titles(check: Check, document: Document, region: Span) -> list[Span]:
    if not check.of:
        return [span] if (span := title(document, region)) else []
    opening, closing = map(re.escape, check.of)
    pattern = re.compile(f"{opening}(?! *+{closing})(?:(?!{opening}|{closing}).)++{closing}")
    return found(pattern, document.body, region)


def _placeholders(check: Check, document: Document, region: Span) -> list[Span]:
    return found(_PLACEHOLDER, document.prose, region)


def _postscripts(check: Check, document: Document, region: Span) -> list[Span]:
    if not check.of:
        return found(POSTSCRIPT, document.prose, region)
    markers = (re.escape(marker.rstrip(".:： ")).replace(r"\.", r"\. ?") for marker in check.of)
    pattern = re.compile(rf"(?<!{LETTER})(?<!p\.)(?:{'|'.join(markers)})(?!{LETTER})", re.I)
    return found(pattern, document.prose, region)


def _emphasis(check: Check, document: Document, region: Span) -> list[Span]:
    widths = {"italic": (1, 3), "bold": (2, 3)}
    wanted = [width for name in check.of or widths for width in widths[name]]
    first, stop = (bisect_left(document.emphasis, at, key=lambda e: e.span.start) for at in region)
    return [span for span, width in document.emphasis[first:stop] if width in wanted]


MEASURES: dict[Counted, Measure] = {
    "words": counting(lambda _, document, region: inside(document.words, region)),
    "characters": _characters,
    "sentences": counting(
        lambda check, document, region: _in_body(
            check, document, running_sentences(document, region)
        )
    ),
    "paragraphs": counting(
        lambda check, document, region: _in_body(
            check, document, inside(document.paragraphs, region)
        )
    ),
    "lines": counting(
        lambda _, document, region: [
            line.span for line in _touching(document.prose_lines, region) if line.kind != "heading"
        ]
    ),
    "items": counting(_items),
    "parts": counting(_parts),
    "headings": counting(_headings),
    "sections": counting(_sections),
    "titles": counting(_titles),
    "placeholders": counting(_placeholders),
    "postscripts": counting(_postscripts),
    "emphasis": counting(_emphasis),
}
