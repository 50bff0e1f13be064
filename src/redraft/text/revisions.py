"""Which passages a revision changed, so that a Critic need read only those."""

from typing import NamedTuple

from redraft.text.diff import matches
from redraft.text.document import parsed
from redraft.text.spans import Span, merged, trimmed

GAP = "\n\n[…]\n\n"
_SHORTEST = 1500  # bytes; a shorter text costs little, and is better judged whole
_MOST_CHANGED = 0.6


class Revision(NamedTuple):
    old: list[Span]  # the passages that changed, before and after
    new: list[Span]
    kept: list[tuple[Span, Span]]  # each stretch that did not, before and after

    def moved(self, span: Span) -> Span | None:
        """Where a place of the old text is now, unless it changed."""
        for old, new in self.kept:
            if old.start <= span.start and span.end <= old.end:
                return Span(span.start + new.start - old.start, span.end + new.start - old.start)
        return None


def in_part(before: str, after: str) -> Revision | None:
    """None where the text is short, or so much has changed that it has to be read whole."""
    if len(after.encode()) < _SHORTEST:
        return None
    were, are = _sentences(before), _sentences(after)
    pairs = list(matches([it.of(before) for it in were], [it.of(after) for it in are]))
    old: list[Span] = []
    new: list[Span] = []
    kept: list[tuple[Span, Span]] = []
    i = j = 0
    for next_i, next_j in [*pairs, (len(were), len(are))]:
        if (i, j) != (next_i, next_j):
            # A cut has no words of its own, so the sentences around it stand for it.
            around = int(i == next_i or j == next_j)
            old += were[max(0, i - around) : next_i + around]
            new += are[max(0, j - around) : next_j + around]
        elif kept and next_i < len(were):
            was, now = kept.pop()
            kept.append((Span(was.start, were[i].end), Span(now.start, are[j].end)))
            i, j = i + 1, j + 1
            continue
        if next_i < len(were):
            kept.append((were[next_i], are[next_j]))
        i, j = next_i + 1, next_j + 1
    if not new or sum(it.end - it.start for it in new) > _MOST_CHANGED * len(after):
        return None
    return Revision(_joined(old, before), _joined(new, after), kept)


def shown(text: str, passages: list[Span]) -> str:
    return GAP.join(span.of(text) for span in passages)


def _sentences(text: str) -> list[Span]:
    """Each runs on to the next, so that together they are the whole text."""
    starts = sorted({0, *(span.start for span in parsed(text).sentences)})
    return [Span(*ends) for ends in zip(starts, [*starts[1:], len(text)], strict=True)]


def _joined(spans: list[Span], text: str) -> list[Span]:
    touching = merged(Span(span.start, span.end + 1) for span in spans)
    return [trimmed(text, Span(span.start, span.end - 1)) for span in touching]
