"""Markdown inside a line: code, links, tags and emphasis.

markdown-it gives no offsets for these, so they are found here, each in one linear pass.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redraft.text.spans import Span

CODE = re.compile(r"(?<!`)(`{1,3})(?!`)((?:[^`\n]|\n(?!\s*\n)){1,500}+)\1(?!`)")
URL = re.compile(
    r"(?:https?://|(?<![\w.])www\.)(?:[\w\-.~:/?#@!$&+,;=%]|\([\w\-.,%]*+\))*(?:[\w/#=]|\(\w*\))"
    r"|(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)+",
    re.ASCII | re.IGNORECASE,
)
LINK = re.compile(
    r"(?P<open>!?\[)(?P<label>(?:[^\[\]]|\[[^\[\]]*+\]){0,500}+)"
    r"(?P<close>\]\((?P<address>(?:[^\s()]|\([^\s()]*+\)){0,2000}+)(?: +\"[^\"\n]{0,300}+\")?\))"
)
_DEFINITION = re.compile(r"^ {0,3}\[[^\[\]\n]++\]: +<?(?:https?://|[./#])\S*+.*", re.M)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.S)
_TAG = re.compile(
    r"(?<!<)</?(?:a|b|i|u|p|br|hr|em|strong|span|div|img|su[bp]|kbd|code|pre|details|summary|"
    r"center|h[1-6]|[uo]l|li|t[rdh]|table|thead|tbody)(?:\s[^<>=]*+=[^<>]*+|\s*/)?>"
)
_SMALL_MARKS = re.compile(r"\\(?=[\\`*_\[\]#|<>])|~~|\[\^[\w-]++\]:?")
_DELIMITER = re.compile(r"(?<!\\)(?:\*+|_+)|\n[ \t\r]*\n")


class Emphasis(NamedTuple):
    span: Span  # with its marks
    marks: int  # on each side: 1 is italic, 2 bold, 3 both


def markup(text: str) -> Iterator[Span]:
    """Comments, tags and link definitions: what a reader never sees, and what parts words."""
    for pattern in (_COMMENT, _TAG, _DEFINITION):
        yield from (Span(*match.span()) for match in pattern.finditer(text))


def marks(text: str) -> Iterator[Span]:
    """Link syntax, images and escapes, which can stand in the middle of a word."""
    for link in LINK.finditer(text):
        if link["open"] == "![":
            yield Span(*link.span())
        else:
            yield from (Span(*link.span("open")), Span(*link.span("close")))
    yield from (Span(*match.span()) for match in _SMALL_MARKS.finditer(text))


def emphasis(text: str) -> list[Emphasis]:
    """Paired runs of * or _, in order. Lenient about flanking, as `**标题：**正文` needs."""
    found = []
    waiting: dict[str, list[Span]] = {"*": [], "_": []}
    for run in _DELIMITER.finditer(text):
        start, end = run.span()
        if run[0][0] == "\n":
            waiting = {"*": [], "_": []}
            continue
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        underscore = run[0][0] == "_"
        if end - start > 3 or (before.isdigit() and after.isdigit()):
            continue
        openers = waiting[run[0][0]]
        closes = not before.isspace() and not (underscore and after.isalnum())
        while closes and openers and start < end:
            opener = openers.pop()
            width = min(opener.end - opener.start, end - start)
            start += width
            found.append(Emphasis(Span(opener.end - width, start), width))
            if opener.end - width > opener.start:
                openers.append(Span(opener.start, opener.end - width))
        if start < end and not after.isspace() and not (underscore and before.isalnum()):
            openers.append(Span(start, end))
    return sorted(found)
