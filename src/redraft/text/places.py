"""From offsets to lines and columns, and from a model's quote to its place."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache

from redraft.text.blocks import LINE_END
from redraft.text.spans import Span

_SAME = str.maketrans("“”„«»「」『』‘’–—−", '"""""""""\'\'---')
_ELLIPSIS = re.compile(r"\[?\.{3,}\]?")
_LONGEST_ELISION = 2000


def line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in LINE_END.finditer(text))]


def positions(text: str, offsets: Iterable[int]) -> list[tuple[int, int]]:
    """The line and column of each offset, both from 1. The text is read once."""
    starts = line_starts(text)
    return [(line := bisect_right(starts, at), at - starts[line - 1] + 1) for at in offsets]


def position(text: str, offset: int) -> tuple[int, int]:
    return positions(text, [offset])[0]


def locate(text: str, quote: str) -> Span | None:
    """Where a quote is, whatever its case, spacing, quotation marks, emphasis or ellipses."""
    quote = quote.strip()
    if not quote:
        return None
    if (start := text.find(quote)) >= 0:
        return Span(start, start + len(quote))
    plain, offsets = _plain(text)
    wanted, _ = _plain(quote)
    for attempt in (wanted, wanted.strip("\"'"), wanted.strip("\"'.,;:!?。")):
        pieces = [piece for piece in _ELLIPSIS.split(attempt) if piece]
        if pieces and (found := _in_order(plain, pieces)):
            return Span(offsets[found.start], offsets[found.end - 1] + 1)
    return None


@lru_cache(maxsize=2)
def _plain(text: str) -> tuple[str, list[int]]:
    """The text without what a quote may get wrong, and where each character came from."""
    characters: list[str] = []
    offsets: list[int] = []
    for offset, character in enumerate(text.translate(_SAME)):
        if not character.isspace() and character not in "*_`":
            folded = unicodedata.normalize("NFKD", character).casefold()
            characters.append(folded)
            offsets += [offset] * len(folded)
    return "".join(characters), offsets


def _in_order(plain: str, pieces: list[str]) -> Span | None:
    first, *others = pieces
    for opening in re.finditer(re.escape(first), plain):
        end = opening.end()
        for piece in others:
            at = plain.find(piece, end, end + _LONGEST_ELISION + len(piece))
            if at < 0:
                break
            end = at + len(piece)
        else:
            return Span(opening.start(), end)
    return None


def excerpt(text: str, limit: int = 60) -> str:
    words = " ".join(text[: limit * 3].split())
    return f"“{words}”" if len(words) <= limit else f"“{words[: limit - 1].rstrip()}…”"
