"""Comparing two typeset texts: which rows and paragraphs pair up, and which words differ."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from redraft.files.export.typeset import Style, Typeset
from redraft.files.word.dialect import OBJECT, address_of
from redraft.text.diff import changes, matches
from redraft.text.spans import Span

_WORD = re.compile(r"[^\W_\u3040-\u9fff]+(?:['’.,][^\W_\u3040-\u9fff]+)*|\S")
# Where fewer of a passage's words than this survive, they did so by chance.
_SURVIVING_SHARE = 0.2
_LINK_EDGE = "\uffff"  # no XML can hold it
_LOOK_AHEAD = 20
_COMPARED_LENGTH = 500


class Edit(NamedTuple):
    old: Span
    new: Span


class Layout(NamedTuple):
    """The stretches of a typeset text that no edit may run out of. Each ends with a mark."""

    texts: list[Span]  # before, between and after the tables; some are empty
    tables: list[list[list[Span]]]  # their rows of cells
    notes: dict[str, Span]


def paragraphs(page: Typeset) -> list[Span]:
    """Each one's place, with its mark."""
    ends = list(accumulate(len(line) + 1 for line in page.text.split("\n")))
    return list(map(Span, [0, *ends], ends))


def kind(style: Style) -> tuple[str, int, bool]:
    """As much of a style as a reading of the Word file can show."""
    if style.name not in ("Normal", "List Paragraph") and style.place is None:
        return style.name, 0, False
    if style.numbering is None or style.place is not None:
        return "Normal", 0, False
    return "Normal", style.depth, style.numbering.start is not None


def layout(page: Typeset) -> Layout:
    found = Layout([Span(0, 0)], [], {})
    for place, group in groupby(
        zip(page.styles, paragraphs(page), strict=True), lambda p: p[0].place
    ):
        spans = [span for _, span in group]
        span = Span(spans[0].start, spans[-1].end)
        if place is None:
            found.texts[-1] = span
        elif isinstance(place, str):
            found.notes[place] = span
        else:
            _, row, column = place
            if row == column == 0:
                found.tables.append([])
                found.texts.append(span)
            if column == 0:
                found.tables[-1].append([])
            found.tables[-1][-1].append(span)
            found.texts[-1] = Span(span.end, span.end)
    return found


def paired(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each new item, the old one that it is, or is most likely an edit of."""
    pairs: dict[int, int] = {}
    i = j = 0
    for next_i, next_j in [*matches(old, new), (len(old), len(new))]:
        while i < next_i and j < next_j:
            # The side that has more items may pass over some of them.
            spare = (next_i - i) - (next_j - j)
            skips = range(min(abs(spare), _LOOK_AHEAD) + 1)
            choices = [(i + skip, j) if spare > 0 else (i, j + skip) for skip in skips]
            i, j = max(choices, key=lambda pair: _likeness(old[pair[0]], new[pair[1]]))
            pairs[j] = i
            i, j = i + 1, j + 1
        if next_j < len(new):
            pairs[next_j] = next_i
        i, j = next_i + 1, next_j + 1
    return pairs


def _likeness(old: str, new: str) -> float:
    return ratio(old[:_COMPARED_LENGTH], new[:_COMPARED_LENGTH])


def counterparts(old: str, new: str) -> Iterator[tuple[int, int]]:
    """The two offsets of each character that the texts share."""
    i = j = 0
    for gap in [*([] if old == new else _changes(old, new)), _at(len(old), len(new))]:
        yield from zip(range(i, gap.old.start), range(j, gap.new.start), strict=True)
        for x, y in matches(gap.old.of(old), gap.new.of(new)):
            yield gap.old.start + x, gap.new.start + y
        i, j = gap.old.end, gap.new.end


def edits(old: Typeset, new: Typeset, within: Edit) -> list[Edit]:
    """The least edits, word by word, that turn one stretch into the other."""
    (before, old_at), (after, new_at) = _compared(old, within.old), _compared(new, within.new)
    found = [] if before == after else list(_changes(before, after))
    found = [part for edit in found for part in _around_shared_words(edit, before, after)]
    found = [
        Edit(Span(old_at[i], old_at[i_end]), Span(new_at[j], new_at[j_end]))
        for (i, i_end), (j, j_end) in _as_whole_paragraphs(found, before, after)
    ]
    found = _joined(_with_changed_links(found, old, new, within))
    return _joined(_with_rest_of_broken_links(found, old, new, within))


def _compared(page: Typeset, span: Span) -> tuple[str, list[int]]:
    """The stretch with a sign at each edge of a link, and each character's offset in the page."""
    text = span.of(page.text).ljust(span.end - span.start, "\n")  # the last mark is implied
    offsets: list[int] = []
    pieces, start = [], 0
    for address, group in groupby(map(address_of, page.formats[slice(*span)])):
        end = start + len(list(group))
        pieces.append(f"{_LINK_EDGE}{text[start:end]}{_LINK_EDGE}" if address else text[start:end])
        offsets += [start, *range(start, end), end] if address else range(start, end)
        start = end
    return "".join(pieces), [span.start + offset for offset in [*offsets, start]]


def _at(i: int, j: int) -> Edit:
    return Edit(Span(i, i), Span(j, j))


def _moved(edit: Edit, i: int, j: int) -> Edit:
    old, new = edit
    return Edit(Span(old.start + i, old.end + i), Span(new.start + j, new.end + j))


def _changes(before: str, after: str) -> Iterator[Edit]:
    i = j = 0
    for same, group in groupby(changes(before, after), lambda change: change.kind == "same"):
        start = i, j
        for change in group:
            i += len(change.text) * (change.kind != "added")
            j += len(change.text) * (change.kind != "removed")
        if not same:
            yield Edit(Span(start[0], i), Span(start[1], j))


def _around_shared_words(edit: Edit, before: str, after: str) -> Iterator[Edit]:
    """A word that is left alone keeps its formatting, and whatever is anchored to it."""
    old, new = list(_WORD.finditer(before, *edit.old)), list(_WORD.finditer(after, *edit.new))
    shared = [(old[x], new[y]) for x, y in matches([m[0] for m in old], [m[0] for m in new])]
    if len(shared) < _SURVIVING_SHARE * max(len(old), len(new)) or "\n" in (
        edit.old.of(before) + edit.new.of(after)
    ):
        shared = [pair for pair in shared if OBJECT.match(pair[0][0])]
    i, j = edit.old.start, edit.new.start
    kept = [Edit(Span(*x.span()), Span(*y.span())) for x, y in shared]
    for word in [*kept, _at(edit.old.end, edit.new.end)]:
        i_end, j_end = word.old.start, word.new.start
        while i < i_end and j < j_end and before[i] == after[j] == " ":
            i, j = i + 1, j + 1
        while i < i_end and j < j_end and before[i_end - 1] == after[j_end - 1] in " \n":
            i_end, j_end = i_end - 1, j_end - 1
        if i < i_end or j < j_end:
            yield Edit(Span(i, i_end), Span(j, j_end))
        i, j = word.old.end, word.new.end


def _as_whole_paragraphs(found: list[Edit], before: str, after: str) -> list[Edit]:
    """Adding or dropping "¶b" before a mark is the same as "b¶" after it, which is tidier."""
    tidied = []
    for edit, following in pairwise([*found, _at(len(before), len(after))]):
        old, new = edit
        cuts = [
            text.find("\n", span.start, span.end + 1)
            for text, span in [(before, old), (after, new)]
        ]
        ends_paragraph = old.end < following.old.start and before[old.end] == "\n"
        if (
            ends_paragraph
            and cuts != [old.end, new.end]
            and old.start
            and before[old.start - 1] != "\n"
        ):
            tidied.append(Edit(Span(old.start, cuts[0]), Span(new.start, cuts[1])))
            edit = _moved(Edit(Span(cuts[0], old.end), Span(cuts[1], new.end)), 1, 1)
        tidied.append(edit)
    return tidied


def _with_changed_links(
    found: list[Edit], old: Typeset, new: Typeset, within: Edit
) -> Iterator[Edit]:
    """Word cannot track a change of address, so the link's text is replaced."""
    i, j = within.old.start, within.new.start
    for edit in [*found, _at(within.old.end, within.new.end)]:
        for x, y in zip(range(i, edit.old.start), range(j, edit.new.start), strict=True):
            was, now = old.formats[x], new.formats[y]
            if was != now and address_of(was) != address_of(now):
                yield Edit(Span(x, x + 1), Span(y, y + 1))
        yield edit
        i, j = edit.old.end, edit.new.end


def _with_rest_of_broken_links(
    found: list[Edit], old: Typeset, new: Typeset, within: Edit
) -> Iterator[Edit]:
    """Nor can it track cutting a link in two, so what follows the cut is replaced."""
    broken = ""
    for edit, following in pairwise([*found, _at(within.old.end, within.new.end)]):
        (start, end), added = edit
        address = address_of(old.formats[end]) if end < within.old.end else ""
        inside = start > within.old.start and address_of(old.formats[start - 1]) == address
        foreign = any(address_of(each) != address for each in new.formats[slice(*added)])
        broken = address if inside and (foreign or broken == address) else ""
        while broken and end < following.old.start and address_of(old.formats[end]) == broken:
            end += 1
        yield Edit(Span(start, end), Span(added.start, added.end + end - edit.old.end))
        broken = broken if end == following.old.start else ""


def _joined(found: Iterator[Edit]) -> list[Edit]:
    joined: list[Edit] = []
    for old, new in found:
        if joined and joined[-1].old.end == old.start:
            first = joined.pop()
            old, new = Span(first.old.start, old.end), Span(first.new.start, new.end)
        if old.start < old.end or new.start < new.end:
            joined.append(Edit(old, new))
    return joined
