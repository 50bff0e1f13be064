"""A text, parsed once, and the views of it that counting and checking need.

Every view has the text's own length, so an offset in one is the same place in all:

    text      Run `make`, **then** see [docs](http://a.b)
    body      the same, with front matter and code blocks blanked
    visible   Run ·make·, ··then·· see ·docs·············     (· is HIDDEN)
    prose     Run ·□□□□·, ··then·· see ·docs·············     (□ is OPAQUE)
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from redraft.text import inline
from redraft.text.blocks import Kind, Line, layout
from redraft.text.sentences import split_sentences
from redraft.text.spans import Span, masked, merged, trimmed

HIDDEN = "\0"  # a Markdown mark: it takes no room and does not part words
OPAQUE = "\ufffc"  # inline code or an address: it is there, but its wording is not prose

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
KANA = "\u3041-\u30ff\uff66-\uff9f"
_WIDE = f"{HAN}{KANA}\u3001-\u303f\uff01-\uff65"
# Curly quotes, dashes and the ellipsis are full-width where they stand among Chinese.
_WORD = re.compile(
    rf"(?P<wide>[{_WIDE}]|(?<=[{_WIDE}])[“”‘’—…·]++|(?<![“”‘’—…·])[“”‘’—…·]++(?=\0*+[{_WIDE}]))"
    rf"|(?:[^\s—{_WIDE}“”]|[“”](?![{_WIDE}]))++"
)
_ALPHANUMERIC = re.compile(r"[^\W_]")
_PROSE_KINDS = ("text", "bullet", "numbered", "heading", "row")


class Block(NamedTuple):
    """A paragraph, heading, list item or table row, with the lines that continue it."""

    kind: Kind
    span: Span
    content: Span  # without its marker
    indent: int


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines, self.front_matter, self.code_blocks = layout(text)
        self.whole = trimmed(text, Span(self.front_matter.end, len(text)))
        markup = [line.span for line in self.lines if line.kind == "markup"]
        self.body = masked(text, [self.front_matter, *self.code_blocks, *markup])

    @cached_property
    def inline_code(self) -> list[Span]:
        """With the backticks."""
        return [Span(*match.span()) for match in inline.CODE.finditer(self.body)]

    @cached_property
    def verbatim(self) -> list[Span]:
        """What has to stay as it is: front matter, code, addresses and tags."""
        outside_code = masked(self.body, self.inline_code)
        addresses = [Span(*link.span("address")) for link in inline.LINK.finditer(outside_code)]
        spans = [self.front_matter, *self.code_blocks, *self.inline_code, *self._urls, *addresses]
        return merged(span for span in [*spans, *self._markup] if span.start < span.end)

    @cached_property
    def emphasis(self) -> list[inline.Emphasis]:
        return inline.emphasis(masked(self._content, [*self.inline_code, *self._urls], OPAQUE))

    @cached_property
    def visible(self) -> str:
        """What a reader sees."""
        marks = list(inline.marks(masked(self._content, self.inline_code, OPAQUE)))
        paired = [
            *self.emphasis,
            *((code, _ticks(code.of(self.text))) for code in self.inline_code),
        ]
        for (start, end), width in paired:
            marks += [Span(start, start + width), Span(end - width, end)]
        return masked(self._content, marks, HIDDEN)

    @cached_property
    def prose(self) -> str:
        """What a reader sees, and a check may find fault with."""
        code = [
            Span(span.start + (width := _ticks(span.of(self.text))), span.end - width)
            for span in self.inline_code
        ]
        shown = [url for url in self._urls if self.visible[url.start] not in (HIDDEN, " ")]
        return masked(self.visible, [*code, *shown], OPAQUE)

    @cached_property
    def words(self) -> list[Span]:
        words: list[Span] = []
        for match in _WORD.finditer(self.visible):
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
        return self._worded(
            trimmed(self.text, sentence)
            for block in self.blocks
            for sentence in split_sentences(self.prose, block.content)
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
        return [span for span in spans if _ALPHANUMERIC.search(self.visible, *span)]

    @cached_property
    def _urls(self) -> list[Span]:
        return [Span(*match.span()) for match in inline.URL.finditer(self.body)]

    @cached_property
    def _markup(self) -> list[Span]:
        return list(inline.markup(masked(self.body, self.inline_code)))

    @cached_property
    def _content(self) -> str:
        """The body without the marks that shape its blocks."""
        return masked(self.body, [*self._markup, *self._block_marks()])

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
            is_open = line.kind in _PROSE_KINDS and line.kind != "heading"
            if (
                line_per_paragraph
                and line.kind == "text"
                and _is_paragraph(line.span.of(self.text))
            ):
                is_open = False
        return runs


def _ticks(code: str) -> int:
    return len(code) - len(code.lstrip("`"))


def _is_paragraph(line: str) -> bool:
    """Whether a line is too long for verse or wrapped text, and ends as a paragraph does."""
    last = line.rstrip("\"'”’」）)*")[-1:]
    return (last in "。！？" and len(line) > 20) or (last in ".!?" and len(line) > 120)


@lru_cache(maxsize=8)
def parsed(text: str) -> Document:
    """The text's document. A draft is counted, checked and repaired in turn, so a few are kept."""
    return Document(text)
