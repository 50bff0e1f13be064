"""A source cut into sentences, each with its place and its page."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from redraft.requirements import Citation
from redraft.text.sentences import split_sentences
from redraft.text.spans import Span, trimmed

BRIEF = "brief"  # the name under which a brief and its feedback are cited

# A single line break may be only wrapping, as in a PDF, so it parts just what is set line by line.
_BREAK = re.compile(
    r"\n[ \t\r]*+\n|\n(?=[ \t]*+(?:[-*+•#>] |[|#]|\d{1,3}[.)、]|[^\n:：.。]{1,30}[:：]))"
    r"|^[#|].*+",
    re.MULTILINE,
)
_LONGEST = 480  # bytes: some 80 English words, or 160 Chinese characters
_CUTS = ("\n", "；", "; ", "，", ", ", " ")


class Material(Protocol):
    """What a source is to this folder."""

    @property
    def name(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def pages(self) -> tuple[int, ...]:
        """Where each page starts in the text, if it has pages."""


class Excerpt(NamedTuple):
    source: str  # its name
    text: str
    span: Span
    page: int | None  # on which it starts, from 1

    @property
    def is_row(self) -> bool:
        return self.text.startswith("|") or _is_sheet(self.source)

    def cited(self) -> Citation:
        return Citation(source=self.source, quote=self.text, span=self.span, page=self.page)


class SourceText(NamedTuple):
    """A source as a value that can be a cache's key."""

    name: str
    text: str
    pages: tuple[int, ...] = ()

    def excerpt(self, span: Span) -> Excerpt:
        page = max(bisect_right(self.pages, span.start), 1) if self.pages else None
        return Excerpt(self.name, span.of(self.text), span, page)


def source_texts(sources: Sequence[Material], brief: str = "") -> tuple[SourceText, ...]:
    given = [SourceText(BRIEF, brief)] if brief.strip() else []
    return (*(SourceText(it.name, it.text, tuple(it.pages)) for it in sources), *given)


def sentences(source: SourceText) -> list[Excerpt]:
    """All of the source, its code and tables too. None is very long, or runs over two pages."""
    text = source.text
    is_sheet = _is_sheet(source.name)
    breaks = (match.end() for match in re.finditer("\n" if is_sheet else _BREAK, text))
    edges = sorted({0, len(text), *breaks, *(at for at in source.pages if at < len(text))})
    pieces = (
        trimmed(text, piece)
        for block in pairwise(edges)
        for sentence in ([Span(*block)] if is_sheet else split_sentences(text, Span(*block)))
        for piece in _shortened(text, sentence)
    )
    return [source.excerpt(span) for span in pieces if any(map(str.isalnum, span.of(text)))]


def _is_sheet(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv"))


def _shortened(text: str, span: Span) -> Iterator[Span]:
    start = span.start
    while True:
        opening = text[start : min(start + _LONGEST, span.end)].encode(errors="replace")
        end = start + len(opening[:_LONGEST].decode(errors="ignore"))
        if end >= span.end:
            break
        cuts = (text.rfind(mark, start + (end - start) // 3, end) for mark in _CUTS)
        end = next((at + 1 for at in cuts if at >= 0), end)
        yield Span(start, end)
        start = end
    yield Span(start, span.end)
