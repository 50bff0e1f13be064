"""Where sentences end, in English, Chinese and the scripts that punctuate like them."""

import re
from collections.abc import Iterator

from redraft.text.spans import Span

# "\0" stands for a hidden Markdown mark, such as the "**" that closes a bold sentence.
_END = re.compile(
    r"(?P<wide>[。！？।॥؟۔]++|[!?]++(?=[\u4e00-\u9fff]))[!?]*+[”’」』）》)\0]*+(?:\"(?=\s|$))?"
    r"|(?<![.!?…])(?P<stop>[.!?…]++)(?P<closers>[\"'”’»)\]\0]*+)(?=\s)"
    r"|[:：]\0*+(?=[ \t]*\r?\n)"
)
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_WORD = re.compile(r"[\s\0\"'“‘(\[]*+(\w*)")
_CONTINUES = re.compile(r"[，、；的地]|(?<=》)")  # a title, 《你好吗？》, ends no sentence
_OPERATOR = re.compile(r"\s*+[=×÷≈]")  # 5! = 120
_NEVER_LAST = re.compile(
    r"mr|mrs|ms|mx|dr|prof|rev|hon|gen|col|capt|lt|sgt|sen|gov|mt|messrs|"
    r"e\.g|i\.e|vs|cf|viz|approx|(?:p\.)+s"
)
_BEFORE_NUMBER = re.compile(
    r"nos?|figs?|vol|pp?|ch|sec|art|eqs?|eqn|refs?|tab|chap|para|ext|est|ca|rs|tel|"
    r"jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
)
_NUMBER = re.compile(r"[A-Z]?\d|[IVX]{2,}$")  # 3b, S1, IV
_SOMETIMES_LAST = re.compile(
    r"etc|inc|ltd|co|corp|jr|sr|st|ave|dept|al|[a-z]|(?:[a-z]{1,2}\.)+[a-z]"
)
_OPENER = re.compile(
    r"The|This|That|These|Those|There|Then|They|It|Its|He|She|We|You|I|An?|In|On|At|If|But|And|"
    r"So|As|For|Our|Your|My|His|Her|Their|What|When|Why|How|However|Please|After|Bring|See|Do"
)


def split_sentences(prose: str, block: Span) -> Iterator[Span]:
    """The sentences of one paragraph, heading or list item, with any white space before them."""
    start = block.start
    for end in _END.finditer(prose, *block):
        if _ends_sentence(prose, end, start, block.end):
            yield Span(start, end.end())
            start = end.end()
    yield Span(start, block.end)


def _ends_sentence(prose: str, end: re.Match[str], start: int, limit: int) -> bool:
    if not end["stop"]:
        return not _CONTINUES.match(prose, end.end())
    following = _NEXT_WORD.match(prose, end.end(), limit)
    next_word = following[1] if following else ""
    if _OPERATOR.match(prose, end.end()) and end["stop"] == "!":
        return False
    if end["stop"] != ".":
        # '"Stop!" she said' and "well... maybe" go on.
        may_go_on = end["closers"].strip("\0") or end["stop"][-1] in ".…"
        return not (may_go_on and next_word[:1].islower())
    preceding = _LAST_WORD.search(prose, max(start, end.start() - 12), end.start())
    word = preceding[0].lower() if preceding else ""
    is_numbered = _BEFORE_NUMBER.fullmatch(word) and _NUMBER.match(next_word)
    if is_numbered or _NEVER_LAST.fullmatch(word):
        return False
    if word.isdigit() and end.start() - start < 8:  # "**1. Plan**"
        return bool(prose[start : end.start()].strip("\0 \n0123456789"))
    is_contraction = prose[max(end.start() - 2, 0) : end.start() - 1] in ("'", "’")
    if _SOMETIMES_LAST.fullmatch(word) and not is_contraction:
        return bool(_OPENER.fullmatch(next_word))
    return True
