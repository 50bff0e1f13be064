"""Markdown inside a line: links, addresses and emphasis.

markdown-it gives no offsets for these, so they are found here, each in one linear pass.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redraft.text.embedded import INVISIBLE, Piece
from redraft.text.spans import Span

URL = re.compile(
    r"(?:https?://|\b[a-z][a-z\d+]{1,15}://|\bmailto:|(?<![\w.])www\.)"
    r"(?:[\w\-.~:/?#@!$&+,;=%]|\([\w\-.,%]*+\))*(?:[\w/#=]|\(\w*\))"
    r"|(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)+",
    re.ASCII | re.IGNORECASE,
)
LINK = re.compile(
    r"(?P<open>!?\[)(?P<label>(?:[^\[\]]|\[[^\[\]]*+\]){0,500}+)"
    r"(?P<close>\]\( *+(?P<address><[^<>\n]*+>|(?:[^\s()]|\([^\s()]*+\)){0,2000}+)"
    r"""(?:\s++(?:"[^"\n]{0,300}+"|'[^'\n]{0,300}+'))? *+\))"""
)
_REFERENCE = re.compile(
    r"(?P<open>!?\[)(?P<text>[^\[\]]{1,500}+)\](?:\[(?P<label>[^\[\]]{0,200}+)\])?"
)
# The target has to look like an address, since "[Anna]: Hello" is dialogue.
_DEFINITION = re.compile(
    r"^ {0,3}\[(?P<label>[^\[\]\n]++)\]:[ \t]*+(?:\r?\n[ \t]*+)?"
    r"(?:<?(?:https?://|\.{0,2}/|#).*[^\s]|#|(?=\S*?\w[./:#][\w/])[!-~]++"
    r"""(?: ++["'(].*["')])?(?=[ \t\r]*+$))""",
    re.MULTILINE,
)
_TASK_BOX = re.compile(r"^[ \t>]*+(?:[-*+]|\d{1,3}[.)])[ \t]++(\[[ xX]\])(?!\S)", re.MULTILINE)
_SMALL_MARKS = re.compile(rf"\\(?=[\\`*_\[\]#|<>$])|~~|[{INVISIBLE}]")
_DELIMITER = re.compile(r"(?<!\\)(?:\*+|_+)|\n[ \t\r]*\n")


class Emphasis(NamedTuple):
    span: Span  # with its marks
    marks: int  # on each side: 1 is italic, 2 bold, 3 both


def link_pieces(text: str) -> Iterator[Piece]:
    """What links point to, the labels that stand for it, and the boxes of task lists."""
    defined = set()
    for definition in _DEFINITION.finditer(text):
        defined.add(_label(definition["label"]))
        yield Piece(Span(definition.start("label") - 1, definition.end()), "markup")
    for link in _links(text):
        yield Piece(Span(link.start("address"), link.end() - 1), "mark")
    for link in _REFERENCE.finditer(text):
        is_inline = text.startswith("(", link.end())
        if _is_labelled(link) or _label(link["label"] or "") in defined:
            yield Piece(Span(link.start("label") - 1, link.end()), "mark")
        elif link["label"] == "" or (_label(link["text"]) in defined and not is_inline):
            yield Piece(Span(link.start("text") - 1, link.end()), "literal")  # its own label
    yield from (Piece(Span(*box.span(1)), "markup") for box in _TASK_BOX.finditer(text))


def marks(text: str) -> Iterator[Span]:
    """Link syntax, images and escapes, which can stand in the middle of a word."""
    for link in _links(text):
        if link["open"] == "![":
            yield Span(*link.span())
        else:
            yield from (Span(*link.span("open")), Span(*link.span("close")))
    for link in filter(_is_labelled, _REFERENCE.finditer(text)):
        if link["open"] == "![":
            yield Span(*link.span())
        else:
            yield from (Span(*link.span("open")), Span(link.end("text"), link.end()))
    yield from (Span(*match.span()) for match in _SMALL_MARKS.finditer(text))


def _links(text: str) -> Iterator[re.Match[str]]:
    """Links and images, with the images inside links."""
    for link in LINK.finditer(text):
        yield link
        yield from LINK.finditer(text, *link.span("label"))


def _is_labelled(link: re.Match[str]) -> bool:
    """Whether this is [text][label], and not two citations such as [1][2]."""
    return bool(link["label"]) and not link["text"].isdigit()


def _label(label: str) -> str:
    return " ".join(label.casefold().split())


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
