"""A text, parsed once: the one place that knows its prose from its markup.

Every view has the text's own length, so an offset in one is the same place in all:

    text      Run `make`, **then** see [docs](http://a.b)
    body      the same, with front matter and code blocks blanked
    visible   Run ·make·, ··then·· see ·docs·············     (· is HIDDEN)
    prose     Run ·□□□□·, ··then·· see ·docs·············     (□ is OPAQUE)
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from redraft.messages import Message
from redraft.text import inline
from redraft.text.blocks import Kind, Line, layout
from redraft.text.embedded import ADMONITION, Piece, embedded
from redraft.text.embedded import Kind as PieceKind
from redraft.text.literals import literals
from redraft.text.markup import unparsed_markup
from redraft.text.sentences import split_sentences
from redraft.text.spans import Span, covers, inside, masked, merged, trimmed

HIDDEN = "\0"  # a Markdown mark: it takes no room and does not part words
OPAQUE = "\ufffc"  # code, an address or a placeholder: it is there, but it is not prose

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
KANA = "\u3041-\u30ff\uff66-\uff9f"
_WIDE = f"{HAN}{KANA}\u3001-\u303f\uff01-\uff65"
# Curly quotes, dashes and the ellipsis are full-width where they stand among Chinese.
_WORD = re.compile(
    rf"(?P<wide>[{_WIDE}]|(?<=[{_WIDE}])[“”‘’—…·]++|(?<![“”‘’—…·])[“”‘’—…·]++(?=\0*+[{_WIDE}]))"
    rf"|(?:[^\s—{_WIDE}“”]|[“”](?![{_WIDE}]))++"
)
_ALPHANUMERIC = re.compile(r"[^\W_]")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_CLOSING_TAGS = re.compile(r"(?<=[.!?。！？])(?:</[\w.]++>)++")
_SHOWN = re.compile(f"[^{HIDDEN}]+")
_PROSE_KINDS = ("text", "bullet", "numbered", "heading", "row")


class Block(NamedTuple):
    """A paragraph, heading, list item or table row, with the lines that continue it."""

    kind: Kind
    span: Span
    content: Span  # without its marker
    indent: int


class Document:
    """`suffix` is that of the text's file, if it has one. It only bears on `unparsed`."""

    def __init__(self, text: str, suffix: str = "") -> None:
        self.text, self._suffix = text, suffix
        self._layout = layout(text)
        self.front_matter, self.code_blocks = self._layout.front_matter, self._layout.code_blocks
        self.whole = trimmed(text, Span(self.front_matter.end, len(text)))
        markup = [line.span for line in self._layout.lines if line.kind == "markup"]
        self.body = masked(text, [self.front_matter, *self.code_blocks, *markup])

    @cached_property
    def unparsed(self) -> str | None:
        """The name of the text's markup, if it is one in which code must repair nothing."""
        return unparsed_markup(self.text, self._suffix)

    @cached_property
    def warnings(self) -> list[Message]:
        """Where text may have been misread, or left out of the prose."""
        if self.unparsed:
            unparsed = Message("text.warning.unparsed_markup", markup=self.unparsed)
            return [unparsed, *self._layout.warnings]
        return self._layout.warnings

    @cached_property
    def lines(self) -> list[Line]:
        """A comment, tag or placeholder that runs over several lines makes them one."""
        unbroken, unseen = self._spans("markup", "placeholder", "literal"), self._spans("markup")
        lines: list[Line] = []
        for line in self._layout.lines:
            if lines and covers(unbroken, lines[-1].span.end):
                kind, span, content, indent = lines.pop()
                end = line.span.end
                line = Line(kind, Span(span.start, end), Span(content.start, end), indent)
            lines.append(line)
        seen = masked(self.text, unseen)
        return [
            line._replace(kind="markup", content=Span(line.span.end, line.span.end))
            if line.kind == "text" and line.content.of(seen).isspace()
            else line
            for line in lines
        ]

    @cached_property
    def verbatim(self) -> list[Span]:
        """All that has to stay byte for byte, in order. `prose` shows none of it."""
        blocks = [self.front_matter, *self.code_blocks, *self._layout.maths]
        spans = [*blocks, *(piece.span for piece in self._pieces)]
        return merged(span for span in spans if span.start < span.end)

    @cached_property
    def inline_code(self) -> list[Span]:
        """With the backticks."""
        return self._spans("code")

    @cached_property
    def placeholders(self) -> list[Span]:
        """What a program fills in, such as `{name}` and `%s`. Each counts as a word."""
        return self._spans("placeholder")

    @cached_property
    def footnotes(self) -> list[Span]:
        """The marks, such as `[^1]`, both in the text and before the notes."""
        return self._spans("footnote")

    @cached_property
    def tables(self) -> list[list[list[Span]]]:
        """Each table as rows of cells, the header first and without the line under it."""
        rows = [line.content for line in self.lines if line.kind == "row"]
        tables = ([self._cells(row) for row in inside(rows, at)] for at in self._layout.tables)
        return [table for table in tables if table]

    @cached_property
    def emphasis(self) -> list[inline.Emphasis]:
        pieces = (span for span, kind in self._pieces if kind != "markup")
        return inline.emphasis(masked(self._content, pieces, OPAQUE))

    @cached_property
    def visible(self) -> str:
        """What a reader sees."""
        shown = self._spans("code", "literal", "placeholder")
        marks = [*inline.marks(masked(self._content, shown, OPAQUE))]
        marks += self._spans("mark", "footnote")
        code = ((span, _ticks(span.of(self.text))) for span in self.inline_code)
        for (start, end), width in [*self.emphasis, *code]:
            marks += [Span(start, start + width), Span(end - width, end)]
        return masked(self._content, marks, HIDDEN)

    @cached_property
    def prose(self) -> str:
        """What a reader sees, and a check may find fault with."""
        return self._overwritten(self._spans("code", "literal", "placeholder"), OPAQUE)

    @cached_property
    def words(self) -> list[Span]:
        words: list[Span] = []
        for match in _WORD.finditer(self._countable):
            if match["wide"]:
                words += (Span(at, at + 1) for at in range(*match.span()))
            elif _ALPHANUMERIC.search(match[0]):
                words.append(Span(*match.span()))
        return words

    @cached_property
    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for run in self._runs:
            for number, line in enumerate(run):
                if number and line.kind == "text" and blocks[-1].kind != "row":
                    kind, span, content, indent = blocks.pop()
                    end = line.span.end
                    blocks.append(Block(kind, Span(span[0], end), Span(content[0], end), indent))
                else:
                    blocks.append(Block(*line))
        return blocks

    @cached_property
    def paragraphs(self) -> list[Span]:
        """Runs of lines between blank ones. Headings, dividers and code are not paragraphs."""
        runs = (run for run in self._runs if run[0].kind != "heading")
        return self._worded(Span(run[0].span.start, run[-1].span.end) for run in runs)

    @cached_property
    def sentences(self) -> list[Span]:
        # A tag that closes after the full stop belongs to the sentence.
        tags = (Span(*tags.span()) for tags in _CLOSING_TAGS.finditer(self.text))
        prose = masked(self.prose, tags, HIDDEN)
        return self._worded(
            trimmed(self.text, sentence)
            for block in self.blocks
            for sentence in split_sentences(prose, block.content)
        )

    @cached_property
    def prose_lines(self) -> list[Line]:
        return [line for line in self.lines if line.kind in _PROSE_KINDS]

    @cached_property
    def headings(self) -> list[Span]:
        return [block.span for block in self.blocks_of("heading")]

    def blocks_of(self, *kinds: Kind) -> list[Block]:
        return [block for block in self.blocks if block.kind in kinds]

    def shown(self, span: Span) -> str:
        """A span as a reader sees it, on one line."""
        return " ".join(span.of(self.visible).replace(HIDDEN, "").split())

    def _worded(self, spans: Iterable[Span]) -> list[Span]:
        return [span for span in spans if _ALPHANUMERIC.search(self._countable, *span)]

    @cached_property
    def _pieces(self) -> list[Piece]:
        """All that is not prose, outside code blocks. Each search skips what is already found."""
        pieces = list(embedded(self.body))
        rest = masked(self.body, (piece.span for piece in pieces), OPAQUE)
        links = list(inline.link_pieces(rest))
        rest = masked(rest, (piece.span for piece in links))
        rest = masked(rest, (span for span, kind in pieces if kind != "placeholder"), HIDDEN)
        return [*pieces, *links, *literals(rest)]

    def _spans(self, *kinds: PieceKind) -> list[Span]:
        return merged(span for span, kind in self._pieces if kind in kinds)

    def _overwritten(self, spans: list[Span], filler: str) -> str:
        """`visible` with the spans overwritten, apart from their hidden marks."""
        runs = (run for span in spans for run in _SHOWN.finditer(self.visible, *span))
        return masked(self.visible, (Span(*run.span()) for run in runs), filler)

    @cached_property
    def _countable(self) -> str:
        return self._overwritten(self.placeholders, "x")

    def _cells(self, row: Span) -> list[Span]:
        bars = [bar.start() for bar in _CELL_EDGE.finditer(self.text, *row)]
        edges = [row.start - 1, *(bar for bar in bars if not covers(self.verbatim, bar)), row.end]
        cells = [Span(left + 1, right) for left, right in pairwise(edges)]
        outside = (Span(row.start, row.start), Span(row.end, row.end))
        return [trimmed(self.text, cell) for cell in cells if cell not in outside]

    @cached_property
    def _content(self) -> str:
        """The body without its unseen markup and the marks that shape its blocks."""
        return masked(self.body, [*self._spans("markup"), *self._block_marks()])

    def _block_marks(self) -> Iterator[Span]:
        for kind, span, content, _ in self.lines:
            if span != content:
                yield from (Span(span.start, content.start), Span(content.end, span.end))
            if kind == "row":
                yield from (Span(at, at + 1) for at in range(*span) if self.text[at] == "|")

    @cached_property
    def _runs(self) -> list[list[Line]]:
        """Lines that belong together: a heading alone, or prose up to the next break."""
        kinds = [line.kind for line in self.lines if self.whole.overlaps(line.span)]
        line_per_paragraph = "blank" not in kinds
        runs: list[list[Line]] = []
        is_open = False
        for line in self.lines:
            if line.kind in _PROSE_KINDS:
                if not is_open or line.kind == "heading":
                    runs.append([])
                runs[-1].append(line)
            is_title = line.kind == "heading" or ADMONITION.match(self.text, *line.span)
            is_whole = line_per_paragraph and _is_paragraph(line.span.of(self.text))
            is_open = line.kind in _PROSE_KINDS and not is_title
            is_open = is_open and not (is_whole and line.kind == "text")
        return runs


def _ticks(code: str) -> int:
    return len(code) - len(code.lstrip("`"))


def _is_paragraph(line: str) -> bool:
    """Whether a line is too long for verse or wrapped text, and ends as a paragraph does."""
    last = line.rstrip("\"'”’」）)*")[-1:]
    return (last in "。！？" and len(line) > 20) or (last in ".!?" and len(line) > 120)


@lru_cache(maxsize=8)
def parsed(text: str, suffix: str = "") -> Document:
    """The text's document. A draft is counted, checked and repaired in turn, so a few are kept."""
    return Document(text, suffix)
