"""Markdown as a word processor holds it: characters with formats, and paragraphs with styles."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from markdown_it.token import Token

from redraft.files.export import markup
from redraft.text.diff import matches
from redraft.text.spans import Span

LINE_BREAK = "\v"  # within a paragraph; "\n" ends one
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PIECE = re.compile(r"[A-Za-z0-9]+|\S")

Format = frozenset[str]  # of "strong", "em", "s" and "code"
_PLAIN: Format = frozenset()


class Numbering(NamedTuple):
    """A list. Bulleted ones are all alike; each numbered one counts by itself."""

    start: int | None = None
    ordinal: int = 0


class Style(NamedTuple):
    name: str = "Normal"
    depth: int = 0  # how many lists the paragraph is in
    numbering: Numbering | None = None  # on the first paragraph of a list item
    place: tuple[int, int, int] | str | None = None  # a table, row and column, or a note


@dataclass(frozen=True)
class Typeset:
    source: str
    text: str  # what is shown
    formats: list[Format]  # one a character, and one for the last paragraph mark
    styles: list[Style]  # one a paragraph

    def place_of(self, span: Span) -> Span | None:
        """Where a span of the Markdown is in the shown text."""
        sources, shown = self._counterparts
        first = bisect_right(sources, span.start, key=lambda piece: piece.end)
        last = bisect_left(sources, span.end, key=lambda piece: piece.start) - 1
        return Span(shown[first].start, shown[last].end) if first <= last else None

    @cached_property
    def _counterparts(self) -> tuple[list[Span], list[Span]]:
        # The parser does not say where inline text came from, so the two texts are aligned.
        old, new = list(_PIECE.finditer(self.source)), list(_PIECE.finditer(self.text))
        pairs = list(matches([piece[0] for piece in old], [piece[0] for piece in new]))
        return [Span(*old[i].span()) for i, _ in pairs], [Span(*new[j].span()) for _, j in pairs]


def typeset(source: str) -> Typeset:
    # A table stays as it was typed, since its cells could not be compared as running text.
    parser = markup.Parser()
    parser.disable("table")
    page = Page()
    for token in parser.tokens(source):
        page.take(token)
    return page.finished(source)


def fit_for_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text.replace("\r", " "))


@dataclass
class Page:
    """Takes a parser's tokens in order."""

    pieces: list[str] = field(default_factory=list)
    formats: list[Format] = field(default_factory=list)
    styles: list[Style] = field(default_factory=list)
    lists: list[Numbering] = field(default_factory=list)
    numbered_lists: int = 0
    marker_due: bool = False  # a list item has begun, and has no paragraph yet
    quotes: int = 0
    heading: str = ""
    place: tuple[int, int, int] | str | None = None

    def finished(self, source: str) -> Typeset:
        text = "".join(self.pieces).removesuffix("\n")
        return Typeset(source, text, self.formats or [_PLAIN], self.styles or [Style()])

    def take(self, token: Token) -> None:
        match token.type:
            case "heading_open" | "heading_close":
                self.heading = f"Heading {token.tag[1]}" if token.nesting > 0 else ""
            case "blockquote_open" | "blockquote_close":
                self.quotes += token.nesting
            case "inline":
                self.add_inline(token.children or [])
                self.end_paragraph(self.heading or ("Quote" if self.quotes else ""))
            case "fence":
                for line in token.content.removesuffix("\n").split("\n"):
                    self.add(fit_for_xml(line))
                    self.end_paragraph("Code")
            case "hr":
                self.add("* * *")
                self.end_paragraph()
            case _ if "list" in token.type:
                self._take_list(token)

    def _take_list(self, token: Token) -> None:
        if self.marker_due:  # an empty item still shows its number
            self.end_paragraph()
        match token.type:
            case "list_item_open":
                self.marker_due = True
            case "bullet_list_open":
                self.lists.append(Numbering())
            case "ordered_list_open":
                self.numbered_lists += 1
                self.lists.append(Numbering(int(token.attrs.get("start", 1)), self.numbered_lists))
            case "bullet_list_close" | "ordered_list_close":
                self.lists.pop()

    def add_inline(self, tokens: list[Token]) -> None:
        open_tags: list[str] = []
        for token in tokens:
            if token.nesting > 0:
                open_tags.append(token.tag)
            elif token.nesting < 0:
                open_tags.pop()
            elif token.tag == "br":
                self.add(LINE_BREAK)
            else:
                self.add(self.text_of(token), frozenset(filter(None, [*open_tags, token.tag])))

    @staticmethod
    def text_of(token: Token) -> str:
        return fit_for_xml(token.content).replace("\n", LINE_BREAK)

    def add(self, text: str, format: Format = _PLAIN) -> None:
        self.pieces.append(text)
        self.formats += [format] * len(text)

    def end_paragraph(self, name: str = "") -> None:
        self.add("\n")
        usual = "List Paragraph" if self.lists else "Normal"
        numbering = self.lists[-1] if self.marker_due else None
        self.styles.append(Style(name or usual, len(self.lists), numbering, self.place))
        self.marker_due = False
