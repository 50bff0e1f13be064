"""What each line of a text is: prose, a heading, a list item, code and so on.

markdown-it decides the Markdown. On top of it come the habits of plain text, which Markdown
would misread: "•" and "1、" markers, indented paragraphs, a bold line that serves as a heading.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it.token import Token

from redraft.messages import Message
from redraft.text.parser import block_tokens, reads_as_prose
from redraft.text.spans import Span, trimmed

Kind = Literal["blank", "text", "bullet", "numbered", "heading", "row", "rule", "markup", "code"]

LINE_END = re.compile(r"\r\n?|\n")
_FRONT_MATTER = re.compile(
    r"\ufeff?(?:---[ \t]*\r?\n(?=(?:#.*\n)*[\w\"'-]+:\s)(?s:.*?)\n(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\r?\n(?s:.*?)\n\+\+\+)[ \t]*(?=\r?\n|\Z)"
)
_QUOTE_MARKS = re.compile(r"[\s\ufeff]*(?:>\s*)*+")
_MARKER = re.compile(
    r"(?:(?P<bullet>[-*+]\s+|[•◦▪●‣·]\s*)"
    r"|\d{1,3}[.)]\s+|\d{1,3}[、．）]\s*(?!\d)|\d{1,3}\.(?=[\u4e00-\u9fff])"
    r"|[(（]\d{1,3}[)）]\s*|[①-⑳]\s*|[一二三四五六七八九十]{1,3}、\s*)(?:\[[ xX]\]\s+)?(?=\S)"
)
_TITLE_LINE = re.compile(r"<<[^<>]+>>|《[^《》]+》|(\*\*|__)[^*_]{0,80}[^*_.,!?。，！？]\1")
_WORDS_WORTH_A_WARNING = 50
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
    tables: list[Span]
    maths: list[Span]  # LaTeX environments
    warnings: list[Message]


def layout(text: str) -> Layout:
    front = _FRONT_MATTER.match(text)
    # With no text after it, this is an email between two rules.
    start = front.end() if front and (text[front.end() :].strip() or "\n\n" not in front[0]) else 0
    ends = list(LINE_END.finditer(text, start))
    starts = [start, *(end.end() for end in ends)]
    rows = list(map(Span, starts, [*(end.start() for end in ends), len(text)]))
    source = [row.of(text).lstrip("\ufeff") for row in rows]
    tokens = _tokens(source)
    kinds: dict[int, Kind] = {}
    for kind, first, stop in _blocks(source, tokens):
        kinds |= dict.fromkeys(range(first, stop), kind)

    def spans(*types: str) -> list[Span]:
        maps = (token.map for token in tokens if token.map and token.type in types)
        return [trimmed(text, Span(rows[first].start, rows[stop - 1].end)) for first, stop in maps]

    return Layout(
        [_line(text, row, kinds.get(number, "text")) for number, row in enumerate(rows)],
        front_matter=Span(0, start),
        code_blocks=spans("fence", "code_block"),
        tables=spans("table_open"),
        maths=spans("amsmath"),
        warnings=list(_warnings(tokens, first_line=text.count("\n", 0, start) + 1)),
    )


def _tokens(rows: list[str]) -> list[Token]:
    """A reply that is all indented, or is one fence around its text, is that text."""
    tokens = block_tokens("\n".join(rows))
    if len(tokens) != 1 or not (only := tokens[0]).map:
        return tokens
    if only.type == "code_block":
        return []
    if only.type != "fence" or only.info.strip().lower() not in TEXT_LANGUAGES:
        return tokens
    first, stop = only.map
    edges = [first] if only.meta["unclosed"] else [first, stop - 1]
    held = [""] * (first + 1) + rows[first + 1 : stop - len(edges) + 1]
    wrapper = [Token("wrapper", "", 0, map=[edge, edge + 1]) for edge in edges]
    return [*wrapper, *block_tokens("\n".join(held))]


def _blocks(rows: list[str], tokens: list[Token]) -> Iterator[tuple[Kind, int, int]]:
    """The runs of rows that are not plain text. A later run overrides an earlier one."""
    for token in tokens:
        first, stop = token.map or (0, 0)
        if token.type in ("fence", "code_block"):
            yield "code", first, stop
        elif token.type in ("wrapper", "amsmath"):
            yield "markup", first, stop
        elif token.type == "hr":
            yield "rule", first, stop
        elif token.type == "table_open":
            yield "row", first, stop
            yield "markup", first + 1, first + 2
        elif token.type == "heading_open":
            yield from _heading(rows, first, stop)


def _warnings(tokens: list[Token], first_line: int) -> Iterator[Message]:
    for token in tokens:
        if token.type != "fence" or not token.map or not token.content.strip():
            continue
        line = first_line + token.map[0]
        is_long = len(token.content.split()) >= _WORDS_WORTH_A_WARNING
        if token.meta["unclosed"]:
            yield Message("text.warning.unclosed_fence", line=line)
        elif is_long and not token.info.strip() and reads_as_prose(token.content):
            yield Message("text.warning.fenced_prose", line=line)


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
