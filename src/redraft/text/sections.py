"""Cutting a long text into pieces that fit a model's context."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from redraft.errors import InputError
from redraft.messages import Message
from redraft.text.counting import estimate_tokens
from redraft.text.document import Document, parsed
from redraft.text.spans import Span, covers, inside, trimmed

_MOST_CHARACTERS_A_TOKEN = 4


def sections(text: str, max_tokens: int) -> list[Span]:
    """Consecutive pieces that cover all but white space, each within `max_tokens`.

    Cuts fall at headings if possible, else at paragraphs, then sentences, lines and words.
    """
    if max_tokens < 1:
        raise InputError(Message("text.section_too_small", tokens=max_tokens))
    cut = _cut(text, Span(0, len(text)), _cutting_places(parsed(text)), max_tokens)
    return [piece for span in cut if (piece := trimmed(text, span)).start < piece.end]


def _cutting_places(document: Document) -> list[list[Span]]:
    """What a piece may start with, from the best kind of place to the worst."""
    blocks = document.blocks
    # A heading stays with what follows it, and a list marker with its item.
    headed = {after.span.start for block, after in pairwise(blocks) if block.kind == "heading"}
    paragraphs = [span for span in document.paragraphs if span.start not in headed]
    contents = {block.content.start for block in blocks}
    sentences = [span for span in document.sentences if span.start not in contents]
    sentences += [block.span for block in blocks if block.span.start not in headed]
    lines = [line.span for line in document.lines]
    return [
        document.headings,
        sorted([*paragraphs, *document.code_blocks]),
        sorted(sentences),
        [line for line in lines if not covers(document.code_blocks, line.start)],
        lines,
        [Span(*word.span()) for word in re.finditer(r"\S+", document.text)],
    ]


def _cut(text: str, span: Span, places: Sequence[list[Span]], limit: int) -> Iterator[Span]:
    def tokens(start: int, end: int) -> int:
        return estimate_tokens(text[start:end].strip())

    if tokens(*span) <= limit:
        yield span
        return
    ends: Sequence[int] = range(span.start + 1, span.end + 1)
    if places:
        ends = [*(place.start for place in inside(places[0], span) if place[0] > span[0]), span.end]
    start, index = span.start, 0
    while index < len(ends):
        reach = bisect_right(ends, start + limit * _MOST_CHARACTERS_A_TOKEN, index)
        fitting = bisect_right(ends, limit, index, reach, key=lambda end: tokens(start, end))
        piece = Span(start, ends[max(fitting - 1, index)])
        yield from _cut(text, piece, places[1:], limit) if places else [piece]
        start, index = piece.end, max(fitting, index + 1)
