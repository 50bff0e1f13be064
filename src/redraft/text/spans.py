"""Places in a text, and edits of them."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Span(NamedTuple):
    """`text[start:end]`, in code points."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def merged(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that overlap joined."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start < joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined


def spliced(text: str, edits: Iterable[tuple[Span, str]]) -> str:
    """`text` with each span replaced and all else as it was. Spans must not overlap."""
    pieces, done = [], 0
    for span, replacement in sorted(edits, key=lambda edit: edit[0]):
        pieces += [text[done : span.start], replacement]
        done = span.end
    return "".join([*pieces, text[done:]])


def trimmed(text: str, span: Span) -> Span:
    """The span without the white space at its ends."""
    piece = span.of(text)
    start = span.end - len(piece.lstrip())
    return Span(start, start + len(piece.strip()))


def masked(text: str, spans: Iterable[Span], filler: str = " ") -> str:
    """`text` with the spans overwritten, so that every offset still means the same place."""
    return spliced(text, ((span, filler * (span.end - span.start)) for span in merged(spans)))


def inside(spans: Sequence[Span], region: Span) -> Sequence[Span]:
    """Those of the ordered `spans` that start in `region`."""
    return spans[bisect_left(spans, (region.start,)) : bisect_left(spans, (region.end,))]


def covers(spans: Sequence[Span], offset: int) -> bool:
    """Whether one of the ordered, disjoint `spans` holds the offset."""
    index = bisect_left(spans, (offset + 1,))
    return index > 0 and offset < spans[index - 1].end
