"""The ways in which a model that has nothing more to say goes on writing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from redraft.checks.check import Check
from redraft.checks.kinds import kind_of
from redraft.checks.phrases import folded
from redraft.text.counting import count_words
from redraft.text.document import Document
from redraft.text.looping import loop_start
from redraft.text.spans import Span

_MOST_TURNS = 4  # a refrain has fewer
_OPENING = 24  # characters
_SHORTEST_SENTENCE = 6  # words; a shorter one may recur for effect
# With its indented lines. A short one may recur in a key of answers.
_NUMBERED = re.compile(r"^\d+[.)] (.{20,}(?:\n +\S.*)*)", re.MULTILINE)


def repetitions(document: Document, checks: Sequence[Check]) -> Iterator[Span]:
    text = document.text
    if (start := loop_start(text)) is not None:
        yield Span(start, len(text))
    yield from _counted_off(document)
    for paragraph in _paragraphs(document):
        yield from _said_again(text, paragraph)
        yield from _begun_alike(text, paragraph)
    yield from _listed_again(document)
    for keyword in {w for check in checks if check.min for w in kind_of(check).wordings(check)}:
        in_a_row = rf"(?:{re.escape(keyword)}\W{{0,3}}){{{_MOST_TURNS},}}"
        if len(keyword) > 1 and (match := re.search(in_a_row, document.prose, re.IGNORECASE)):
            yield Span(*match.span())


def _counted_off(document: Document) -> Iterator[Span]:
    """Sentences that differ only in a counter. Rows of data and exercises differ in more."""
    text, sentences = document.text, document.sentences
    prose = [s for s in sentences if s.of(text).rstrip()[-1:] in ".!。！"]
    shapes = {span: re.sub(r"\d+", "0", folded(span.of(text)), count=1) for span in prose}
    for shape, turns in Counter(shapes.values()).most_common(1):
        if turns > _MOST_TURNS and turns * 3 > len(sentences) * 2:
            first, *_, last = (span for span in prose if shapes[span] == shape)
            yield Span(first.start, last.end)


def _paragraphs(document: Document) -> list[list[Span]]:
    """The sentences of each line. Separate lines, as of a list or a song, may well be alike."""
    lines: list[list[Span]] = []
    for span in document.sentences:
        if not lines or "\n" in document.text[lines[-1][-1].start : span.start]:
            lines.append([])
        lines[-1].append(span)
    return lines


def _said_again(text: str, paragraph: list[Span]) -> Iterator[Span]:
    said = [
        folded(it.of(text)) for it in paragraph if count_words(it.of(text)) >= _SHORTEST_SENTENCE
    ]
    if len(said) - len(set(said)) >= _MOST_TURNS:
        yield Span(paragraph[0].start, paragraph[-1].end)


def _begun_alike(text: str, paragraph: list[Span]) -> Iterator[Span]:
    for _, (first, *others) in groupby(paragraph, key=lambda span: span.of(text)[:_OPENING]):
        if len(others) >= 2 * _MOST_TURNS and len(others) * 2 > len(paragraph):
            yield Span(first.start, others[-1].end)


def _listed_again(document: Document) -> Iterator[Span]:
    """Items that their own list has had already. Two lists may well share their steps."""
    items = list(_NUMBERED.finditer(document.body))
    seen: set[str] = set()
    repeats = []
    for item in items:
        if item[0].startswith(("1.", "1)")):
            seen.clear()
        if item[1] in seen:
            repeats.append(item)
        seen.add(item[1])
    if len(repeats) >= _MOST_TURNS and len(repeats) * 3 > len(items):
        yield Span(repeats[0].start(), repeats[-1].end())
