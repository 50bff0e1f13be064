"""Cuts a brief into lines, and a line into sentences, passing over whatever is fenced."""

import re
from collections.abc import Iterator

from redraft.brief.grammar.sentence import QUOTATION

HIDDEN = "\0"  # stands for each fenced character, so that places stay those of the brief
# Some readers compare each part of a sentence with each other, so this keeps their time linear.
_LONGEST_AT_ONCE = 1500

_FENCED = re.compile(
    r'```(?s:.*?)```|"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|^[ \t]*>(?![= ]*\d).*'
    r"|(?<!<)<(?P<tag>[a-z_]{2,20})>(?:[^<]|<(?!/?(?P=tag)>))*+</(?P=tag)>"
    r'|(?:^|(?<=[:：])) *(?:"[^"\n]*+\n[^"]*+"|“[^“”\n]*+\n[^“”]*+”)',
    re.MULTILINE,
)
_FENCE_MARKS = re.compile(r"\A(?:```(?:\w*\n)?|<\w+>|[\"'“]+)|(?:```|</\w+>|[\"'”]{1,3})\Z")
_LINE = re.compile(
    r"^[^\S\n]*+(?P<bullet>(?:[-*•·–+]|#{1,6})[ \t]+|[-•·](?=[^\d\W])"
    r"|[(（]?\d{1,2}(?:[.．](?!\d)|[)）、])[ \t]*)?"
    r"(?P<content>\S.*)",
    re.MULTILINE,
)
_MORE_ITEMS = re.compile(
    rf"(?:[,;，、] ?(?:(?:and|or) )?(?:{QUOTATION}|[\w'-]{{1,40}}(?: [\w'-]{{1,40}})?)"
    r"(?:(?=[,;，、])|[.。]?$)){1,1000}"
)
_FIRST_ITEMS = re.compile(r".{0,60}[,;，、]")
_VISIBLE = re.compile(rf"[^{HIDDEN}\s](?:[^{HIDDEN}]*[^{HIDDEN}\s])?")
_ABBREVIATIONS = "".join(
    rf"(?<!\b{short})"
    for short in (r"e\.g", r"i\.e", "approx", "vs", "mr", "dr", "incl", "excl", r"p\.s", "ca")
)
_STOP = re.compile(
    rf"(?P<quotation>{QUOTATION})(?P<closes>(?<=[.!?].)(?= +[A-Z]))?"
    rf"|[。！？]+|(?i:{_ABBREVIATIONS})(?<![:：] \d)(?<![.!?])[.!?]++(?=\s)"
    r"(?!(?<=[Mm](?:ax|in)\.) \d)"
    r"|(?<=P\.S)\.?(?= +[A-Z][a-z])|；"
)


def lines_of(brief: str) -> Iterator[re.Match[str]]:
    """Each has a `content`, and perhaps a `bullet`."""
    return _LINE.finditer(_FENCED.sub(lambda fence: HIDDEN * len(fence[0]), brief))


def fenced_texts(brief: str) -> list[str]:
    """What stands inside each fence. Lines that are quoted with ">" make one text together."""
    fences = [fence[0].strip() for fence in _FENCED.finditer(brief)]
    quoted = "\n".join(fence.lstrip("> ") for fence in fences if fence.startswith(">"))
    others = (_FENCE_MARKS.sub("", fence) for fence in fences if not fence.startswith(">"))
    return [text for text in (quoted, *others) if text.strip()]


def sentence_spans(line: re.Match[str]) -> Iterator[tuple[int, int]]:
    text, (start, end) = line.string, line.span("content")
    stops = (
        stop.end()
        for stop in _STOP.finditer(text, start, end)
        if not stop["quotation"] or stop["closes"] is not None
    )
    for stop in (*stops, end):
        for piece in _VISIBLE.finditer(text, start, stop):
            yield piece.span()
        start = stop


def parts_of(brief: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence whole or, if it is too long to read at once, cut between items or words."""
    while end - start > _LONGEST_AT_ONCE:
        limit = start + _LONGEST_AT_ONCE
        cut = max(brief.rfind(mark, start + 1, limit) for mark in ",;，、")
        if cut < 0:
            cut = brief.rfind(" ", start + 1, limit)
        cut = limit if cut < 0 else cut
        if items := _MORE_ITEMS.match(brief, cut, end):  # "one of" has to see its whole list
            cut = items.end()
        yield start, cut
        start = cut + brief.startswith(tuple(",;，、 "), cut)
    if start < end:
        yield start, end


def opening_of_list(brief: str, start: int, end: int) -> tuple[int, int]:
    """A list's introduction and its first few items, which its later parts are read after."""
    colon = max(brief.rfind(mark, start, end) for mark in ":：")
    opening = _FIRST_ITEMS.match(brief, max(start, colon), end)
    return start, opening.end() if opening else start
