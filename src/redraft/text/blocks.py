"""What each line of a text is: prose, a heading, a list item, code and so on.

markdown-it decides the Markdown. On top of it come the habits of plain text, which Markdown
would misread: "•" and "1、" markers, indented paragraphs, a bold line that serves as a heading.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from redraft.text.spans import Span, trimmed

Kind = Literal["blank", "text", "bullet", "numbered", "heading", "row", "rule", "markup", "code"]

LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(
    r"\ufeff?(?:---[ \t]*\r?\n(?=(?:#.*\n)*[\w\"'-]+:\s)(?s:.*?)\n(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+)[ \t]*(?=\r?\n|\Z)"
)
_QUOTE_MARKS = re.compile(r"[\s\ufeff]*(?:>\s*)*+")
_MARKER = re.compile(
    r"(?:(?P<bullet>[-*+]\s+(?:\[[ xX]\]\s+)?|[•◦▪●‣·]\s*)"
    r"|\d{1,3}[.)]\s+|\d{1,3}[、．）]\s*(?!\d)|\d{1,3}\.(?=[\u4e00-\u9fff])"
    r"|[(（]\d{1,3}[)）]\s*|[①-⑳]\s*|[一二三四五六七八九十]{1,3}、\s*)(?=\S)"
)
_TITLE_LINE = re.compile(r"<<[^<>]+>>|《[^《》]+》|(\*\*|__)[^*_]{0,80}[^*_.,!?。，！？]\1")
_PROSE_OPENING = re.compile(r"""\s*(?:[-*+•] |\d+[.)] )?[*"“'‘]*[^\W\d_a-z]""")
_CODE_SIGNS = re.compile(r"[={}\\]|\w\(|\w_\w|;\s*$|^\s*[A-Z]{3,} [*/]", re.M)
TEXT_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "markdown", "md", "email", "json")


class Line(NamedTuple):
    kind: Kind
    span: Span  # without surrounding white space
    content: Span  # also without quote marks, a list marker or heading marks
    indent: int


class Layout(NamedTuple):
    lines: list[Line]
    front_matter: Span  # empty where there is none
    code_blocks: list[Span]


@cache
def _parser() -> MarkdownIt:
    # "[Anna]: Hello" is dialogue more often than a link, and "<draft>" hides no text.
    return MarkdownIt("commonmark").enable("table").disable(["inline", "reference", "html_block"])


def layout(text: str) -> Layout:
    front = _FRONT_MATTER.match(text)
    # With no text after it, this is an email between two rules.
    start = front.end() if front and (text[front.end() :].strip() or "\n\n" not in front[0]) else 0
    ends = list(LINE_END.finditer(text, start))
    starts = [start, *(end.end() for end in ends)]
    rows = list(map(Span, starts, [*(end.start() for end in ends), len(text)]))
    kinds: dict[int, Kind] = {}
    code_blocks = []
    for kind, first, stop in _blocks([row.of(text).lstrip("\ufeff") for row in rows]):
        kinds |= dict.fromkeys(range(first, stop), kind)
        if kind == "code":
            code_blocks.append(trimmed(text, Span(rows[first].start, rows[stop - 1].end)))
    lines = [_line(text, row, kinds.get(number, "text")) for number, row in enumerate(rows)]
    return Layout(lines, Span(0, start), code_blocks)


def _blocks(rows: list[str], unwrap: bool = True) -> Iterator[tuple[Kind, int, int]]:
    """The runs of rows that are not plain text. A later run overrides an earlier one."""
    tokens = _parser().parse("\n".join(rows))
    for token in tokens:
        first, stop = token.map or (0, 0)
        if token.type == "fence":
            whole = unwrap and len(tokens) == 1 and token.info.strip().lower() in TEXT_LANGUAGES
            if whole:
                yield from _fenced_text(rows, first, stop)
            else:
                yield "code", first, stop
        elif token.type == "code_block" and len(tokens) > 1 and _is_code(token.content):
            yield "code", first, stop
        elif token.type == "hr":
            yield "rule", first, stop
        elif token.type == "table_open":
            yield "row", first, stop
            yield "markup", first + 1, first + 2
        elif token.type == "heading_open":
            yield from _heading(rows, first, stop)


def _fenced_text(rows: list[str], first: int, stop: int) -> Iterator[tuple[Kind, int, int]]:
    """A reply that is one fence around its text is that text."""
    yield "markup", first, first + 1
    if not rows[stop - 1].strip("`~ \t"):
        stop -= 1
        yield "markup", stop, stop + 1
    yield from _blocks([""] * (first + 1) + rows[first + 1 : stop], unwrap=False)


def _is_code(indented: str) -> bool:
    return not _PROSE_OPENING.match(indented) or bool(_CODE_SIGNS.search(indented))


def _heading(rows: list[str], first: int, stop: int) -> Iterator[tuple[Kind, int, int]]:
    if stop - first == 1:
        yield "heading", first, stop
    elif (
        stop - first == 2 and len(rows[first]) < 100 and rows[first].strip()[-1:] not in ".!?。！？"
    ):
        yield "heading", first, first + 1
        yield "markup", first + 1, stop
    else:  # "---" straight after a paragraph is meant as a divider
        yield "rule", stop - 1, stop


def _line(text: str, row: Span, kind: Kind) -> Line:
    span = trimmed(text, row)
    indent = len(text[row.start : span.start].expandtabs(4))
    if kind in ("code", "rule", "markup"):
        return Line(kind, span, Span(span.end, span.end), indent)
    quote_marks = _QUOTE_MARKS.match(text, *span)
    start, end = quote_marks.end() if quote_marks else span.start, span.end
    if start == end:
        kind = "blank"
    elif kind == "heading":
        start = end - len(text[start:end].lstrip("#"))
        if (unclosed := text[start:end].rstrip("#")).endswith(" "):
            end = start + len(unclosed)
    elif kind == "text" and (marker := _MARKER.match(text, start, end)):
        kind, start = "bullet" if marker["bullet"] else "numbered", marker.end()
    elif kind == "text" and _TITLE_LINE.fullmatch(text, start, end):
        kind = "heading"
    elif kind == "text" and len(text[start:end]) > 2 and not text[start:end].strip("*-_=~＊— "):
        kind, start = "rule", end
    return Line(kind, span, trimmed(text, Span(start, end)), indent)
