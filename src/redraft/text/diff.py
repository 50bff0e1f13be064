"""What changed between two texts: word by word for people, line by line for `patch`."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from redraft.text.spans import Span

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # kana and Han
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f])"
_WORD = rf"{_LETTER}+(?:(?:['’]|(?<=\d)[.,](?=\d)){_LETTER}+)*"
_SYMBOL = r".(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*"  # a composed emoji stays whole

# Aligning takes quadratic time, so longer sequences are aligned a window at a time.
_WINDOW = 8_000
# A match of this many bytes (ten Han, about five English words) is never taken for chance.
_REAL_MATCH = 30


class Change(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


class _Edit(NamedTuple):
    """`old` in the first sequence became `new` in the second."""

    old: Span
    new: Span


class _LineMatcher(SequenceMatcher[str]):
    """difflib on our alignment, since its own takes quadratic time when many lines change."""

    a: list[str]
    b: list[str]

    def get_opcodes(self) -> list[Any]:
        opcodes, i, j = [], 0, 0
        for old, new in _edits(self.a, self.b):
            opcodes += [("equal", i, old.start, j, new.start), ("replace", *old, *new)]
            i, j = old.end, new.end
        return [*opcodes, ("equal", i, len(self.a), j, len(self.b))]


def changes(before: str, after: str) -> list[Change]:
    """Same and removed pieces join into `before`; same and added pieces into `after`."""
    pieces: list[Change] = []
    done = 0
    for old, new in _without_chance_matches(_word_edits(before, after), before, after):
        pieces += [
            Change("same", before[done : old.start]),
            Change("removed", old.of(before)),
            Change("added", new.of(after)),
        ]
        done = old.end
    pieces.append(Change("same", before[done:]))
    return [piece for piece in pieces if piece.text]


def unified(before: str, after: str, before_name: str, after_name: str) -> str:
    """A patch from `before` to `after`, or "" where they are equal."""
    old, new = _lines(before), _lines(after)
    hunks = list(_LineMatcher(a=old, b=new).get_grouped_opcodes())
    if not hunks:
        return ""
    # Without a tab after it, `patch` ends a name at its first space.
    names = [f"{name}\t" if " " in name else name for name in (before_name, after_name)]
    return f"--- {names[0]}\n+++ {names[1]}\n" + "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for hunk in hunks
        for line in _hunk_lines(hunk, old, new)
    )


def matches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Each `(i, j)` where `old[i]` lives on as `new[j]`, in order."""
    from rapidfuzz.distance import Indel

    # What only one side has can never match. Setting it aside lets the windows pass over a
    # long insertion.
    numbers = {item: n for n, item in enumerate(sorted(set(old) & set(new)))}
    old_at, new_at = ([k for k, item in enumerate(side) if item in numbers] for side in (old, new))
    i = j = 0
    while i < len(old_at) and j < len(new_at):
        left, right = old_at[i : i + _WINDOW], new_at[j : j + _WINDOW]
        opcodes = Indel.opcodes([numbers[old[k]] for k in left], [numbers[new[k]] for k in right])
        pairs = [(x + k, y + k) for x, y, size in opcodes.as_matching_blocks() for k in range(size)]
        step = (len(left), len(right))
        if _WINDOW in step and pairs:
            # Matches near the far edge were chosen without seeing what follows it.
            pairs = [pair for pair in pairs if sum(pair) < _WINDOW] or pairs[:1]
            step = (pairs[-1][0] + 1, pairs[-1][1] + 1)
        yield from ((left[x], right[y]) for x, y in pairs)
        i, j = i + step[0], j + step[1]


def _edits(old: Sequence[str], new: Sequence[str]) -> Iterator[_Edit]:
    """The stretches between matches, in items."""
    i = j = 0
    for next_i, next_j in [*matches(old, new), (len(old), len(new))]:
        if (next_i, next_j) != (i, j):
            yield _Edit(Span(i, next_i), Span(j, next_j))
        i, j = next_i + 1, next_j + 1


def _edits_within(edit: _Edit, before: str, after: str, unit: re.Pattern[str]) -> Iterator[_Edit]:
    """An edit of the texts, as the smaller ones found by comparing it unit by unit."""
    old, new = unit.findall(before, *edit.old), unit.findall(after, *edit.new)
    old_at = list(accumulate(map(len, old), initial=edit.old.start))
    new_at = list(accumulate(map(len, new), initial=edit.new.start))
    for (i, i_end), (j, j_end) in _edits(old, new):
        yield _Edit(Span(old_at[i], old_at[i_end]), Span(new_at[j], new_at[j_end]))


@cache
def _units() -> tuple[re.Pattern[str], ...]:
    """Lines, sentences, words with the space before them, and words and spaces apart.

    Blank lines and spaces are attached to their neighbours, or matching them would count as much
    as matching words. The patterns are slow to compile, hence the wait until first use.
    """
    return (
        re.compile(r"[^\n]+\n*|\n+"),
        re.compile(r"[^\n]+?(?:[.!?](?= )|[。！？]|(?=\n)|\Z)\n*|\n+"),
        re.compile(rf"\n+| ?(?:{_WORD}|{_SYMBOL})"),
        re.compile(rf"\n+|{_WORD}|{_SYMBOL}"),
    )


def _word_edits(before: str, after: str) -> list[_Edit]:
    *coarse_to_fine, word = _units()
    edits = [_Edit(Span(0, len(before)), Span(0, len(after)))]
    for unit in coarse_to_fine:
        edits = [finer for edit in edits for finer in _edits_within(edit, before, after, unit)]
    parts = (part for edit in edits for part in _whole_lines_apart(edit, before, after))
    trimmed = (_trimmed(part, before, after, word) for part in parts)
    return [edit for edit in trimmed if edit.old.of(before) or edit.new.of(after)]


def _whole_lines_apart(edit: _Edit, before: str, after: str) -> list[_Edit]:
    """A new paragraph before a changed one is an edit of its own, as is a dropped one."""
    old, new = edit
    at_line_start = {before[old.start - 1 : old.start], after[new.start - 1 : new.start]} <= {
        "\n",
        "",
    }
    if not at_line_start:
        return [edit]
    old_cut = max(old.start, before.rfind("\n", *old) + 1)
    new_cut = max(new.start, after.rfind("\n", *new) + 1)
    return [
        _Edit(Span(old.start, old_cut), Span(new.start, new_cut)),
        _Edit(Span(old_cut, old.end), Span(new_cut, new.end)),
    ]


def _trimmed(edit: _Edit, before: str, after: str, word: re.Pattern[str]) -> _Edit:
    """The edit without the words and spaces that both its sides start or end with."""
    old, new = word.findall(before, *edit.old), word.findall(after, *edit.new)
    head = _shared_start(old, new)
    tail = _shared_start(old[len(head) :][::-1], new[len(head) :][::-1])
    start, end = len("".join(head)), len("".join(tail))
    return _Edit(*(Span(side.start + start, side.end - end) for side in edit))


def _shared_start(old: list[str], new: list[str]) -> list[str]:
    size = 0
    while size < min(len(old), len(new)) and old[size] == new[size]:
        size += 1
    return old[:size]


def _without_chance_matches(edits: list[_Edit], before: str, after: str) -> list[_Edit]:
    """Join edits that only a scrap such as "of the" keeps apart, so that rewrites read whole."""

    def weight(text: str, span: Span) -> int:
        start = text[span.start : min(span.end, span.start + 2 * _REAL_MATCH)]
        return len(start.strip().encode(errors="replace"))

    def by_chance(first: _Edit, second: _Edit) -> bool:
        between = Span(first.old.end, second.old.start)
        if between.end - between.start >= _REAL_MATCH or "\n" in between.of(before):
            return False
        if before.endswith("\n", *first.old) or after.endswith("\n", *first.new):
            return False
        sizes = (max(weight(before, old), weight(after, new)) for old, new in (first, second))
        return weight(before, between) <= min(_REAL_MATCH - 1, *sizes)

    joined: list[_Edit] = []
    for edit in edits:
        while joined and by_chance(joined[-1], edit):
            first = joined.pop()
            edit = _Edit(Span(first.old.start, edit.old.end), Span(first.new.start, edit.new.end))
        joined.append(edit)
    return joined


def _lines(text: str) -> list[str]:
    # Not `splitlines`: to `patch`, a carriage return or form feed is part of its line.
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _hunk_lines(hunk: Sequence[Any], old: list[str], new: list[str]) -> Iterator[str]:
    (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
    yield f"@@ -{_line_range(old_start, old_end)} +{_line_range(new_start, new_end)} @@\n"
    for kind, i, i_end, j, j_end in hunk:
        yield from (f"{' ' if kind == 'equal' else '-'}{line}" for line in old[i:i_end])
        yield from (f"+{line}" for line in new[j:j_end] if kind != "equal")


def _line_range(start: int, end: int) -> str:
    """An empty range names the line before it."""
    return f"{start + 1},{end - start}" if end > start else f"{start},0"
