"""Cuts a brief into lines, and a line into sentences, passing over whatever is fenced."""

import re
from collections.abc import Iterator

from redraft.brief.sentence import QUOTATION

HIDDEN = "\0"  # stands for each fenced character, so that places stay those of the brief
_LONGEST_SENTENCE = 1500

_FENCED = re.compile(
    r'```(?s:.*?)```|"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|^[ \t]*>(?![= ]*\d).*'
    r"|(?<!<)<(?P<tag>[a-z_]{2,20})>(?:[^<]|<(?!/?(?P=tag)>))*+</(?P=tag)>"
    r'|(?:^|(?<=[:：])) *(?:"[^"\n]*+\n[^"]*+"|“[^“”\n]*+\n[^“”]*+”)',
    re.MULTILINE,
)
_LINE = re.compile(
    r"^[^\S\n]*+(?P<bullet>(?:[-*•·–+]|#{1,6})[ \t]+|[-•·](?=[^\d\W])"
    r"|[(（]?\d{1,2}(?:[.．](?!\d)|[)）、])[ \t]*)?"
    r"(?P<content>\S.*)",
    re.MULTILINE,
)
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


def sentence_spans(line: re.Match[str]) -> Iterator[tuple[int, int]]:
    text, (start, end) = line.string, line.span("content")
    stops = (
        stop.end()
        for stop in _STOP.finditer(text, start, end)
        if not stop["quotation"] or stop["closes"] is not None
    )
    for stop in (*stops, end):
        for piece in _VISIBLE.finditer(text, start, stop):
            if len(piece[0]) <= _LONGEST_SENTENCE:
                yield piece.span()
        start = stop
