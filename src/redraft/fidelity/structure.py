"""What a revision has to keep of a text's shape: its headings, anchors, tables and bulk."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from urllib.parse import unquote

from redraft.fidelity.facts import letters, links
from redraft.fidelity.request import Request
from redraft.messages import Message
from redraft.text.document import HAN, KANA, Document
from redraft.text.places import excerpt
from redraft.text.spans import Span, inside, masked

Fault = tuple[Message, Message]  # what is wrong, and how to mend it

_GIVEN_ANCHOR = re.compile(r"""(?:\{:? ?#|\b(?:id|name)=["']?)([\w-]+)""")
# How many Latin letters say as much as one character does, so that translations can be compared.
_WEIGHTS = {re.compile(f"[{HAN}]"): 2.8, re.compile(f"[{KANA}]"): 1.3, re.compile("[가-힣]"): 2.2}
_A_PASSAGE = 40  # in letters: about eight words
_MUCH = 150


def lost_anchors(old: Document, new: Document, *, shortening: bool) -> Iterator[Fault]:
    """Headings that a link in the text pointed to, and no longer would."""
    targets = _targets(new if shortening else old)
    given = (_GIVEN_ANCHOR.findall(span.of(new.text)) for span in new.verbatim)
    kept = {*_anchors(new), *(anchor.lower() for anchors in given for anchor in anchors)}
    for anchor, heading in _anchors(old).items():
        if anchor in targets and anchor not in kept:
            it = excerpt(old.shown(heading))
            yield (
                Message("fidelity.loses.anchor", it=it, anchor=anchor),
                Message("fidelity.fix.anchor", it=it),
            )


def _targets(document: Document) -> set[str]:
    addresses = (span.of(document.text) for span in links(document))
    return {unquote(address[1:]).lower() for address in addresses if address.startswith("#")}


def _anchors(document: Document) -> dict[str, Span]:
    """As GitHub and most site generators make them."""
    anchors, seen = {}, Counter[str]()
    for heading in document.headings:
        slug = re.sub(r"[^\w -]", "", document.shown(heading).lower()).replace(" ", "-")
        anchors[f"{slug}-{seen[slug]}" if seen[slug] else slug] = heading
        seen[slug] += 1
    return anchors


class Shape:
    """Compares the shape of a user's text with its revision's."""

    def __init__(self, old: Document, new: Document, request: Request, *, shortening: bool) -> None:
        self._old, self._new, self._request = old, new, request
        self._may_cut = shortening or request.changes("summary")

    def faults(self) -> Iterator[Fault]:
        if not self._request.changes("headings"):
            yield from self._lost_headings()
        if not (self._request.changes("tables") or any("|" in it for it in self._request.marks)):
            yield from self._lost_tables()
        if not (self._may_cut or self._request.changes("length")):
            yield from self._lost_bulk()

    def _lost_headings(self) -> Iterator[Fault]:
        """A heading may be reworded, so only their number shows that one has gone."""
        old, new = self._old, self._new
        kept = Counter(letters(new.shown(heading)) for heading in new.headings)
        end = Span(len(old.text), len(old.text))
        lost = []
        for heading, following in pairwise([*old.headings, end]):
            kept[wording := letters(old.shown(heading))] -= 1
            is_cut = self._may_cut and self._remains(Span(heading.end, following.start)) < 0.5
            if kept[wording] < 0 and not is_cut:
                lost.append((heading, self._remains(heading)))
        lost.sort(key=lambda each: each[1])
        for heading, _ in lost[: max(len(old.headings) - len(new.headings), 0)]:
            if not any(mark[0] == "#" == old.text[heading.start] for mark in self._request.marks):
                it = excerpt(old.shown(heading))
                yield Message("fidelity.loses.heading", it=it), Message("fidelity.fix.keep", it=it)

    def _lost_tables(self) -> Iterator[Fault]:
        unmatched = Counter(self._size(table) for table in self._new.tables)
        for table in sorted(self._old.tables, key=self._size, reverse=True):
            columns, cells = self._size(table)
            fitting = [it for it in +unmatched if it[0] >= columns and it[1] >= cells]
            if fitting:
                unmatched[min(fitting)] -= 1
                continue
            whole = Span(table[0][0].start, table[-1][-1].end)
            if self._may_cut and (self._new.tables or self._remains(whole) < 0.5):
                continue
            it = excerpt(" | ".join(map(self._old.shown, table[0])))
            yield (
                Message("fidelity.loses.table", it=it),
                Message("fidelity.fix.table", it=it, rows=len(table), columns=columns),
            )

    @staticmethod
    def _size(table: list[list[Span]]) -> tuple[int, int]:
        """Its columns, and its cells that are not empty."""
        return len(table[0]), sum(cell.start < cell.end for row in table for cell in row)

    def _lost_bulk(self) -> Iterator[Fault]:
        old, new = self._old, self._new
        was, now = (_weight(masked(each.visible, each.headings)) for each in (old, new))
        passages, kept = _passages(old), _passages(new)
        fewer = len(passages) - len(kept)
        gone: list[Span] = []
        if self._request.translates:
            # No words are shared, but paragraphs that were only joined keep their sentences.
            sentences = 0.7 * fewer * len(old.sentences) / max(len(passages), 1)
            has_gaps = len(old.sentences) - len(new.sentences) >= sentences and now < 0.95 * was
            is_much = now < 0.45 * was or (fewer > 0 and has_gaps)
        else:
            gone = [passage for passage in passages if self._remains(passage) < 0.15]
            gap = sum(_weight(passage.of(old.visible)) for passage in gone)
            has_gaps = bool(gone) and was - now >= 0.5 * gap
            is_much = now < 0.55 * was or (fewer > 0 and has_gaps)
        if is_much and was - now >= (_A_PASSAGE if fewer > 0 else _MUCH):
            percent = round(100 * (was - now) / was)
            message = Message("fidelity.loses.bulk", percent=percent)
            if gone:
                it = excerpt(old.shown(gone[0]))
                message = Message("fidelity.loses.passages", percent=percent, it=it)
            yield message, Message("fidelity.fix.bulk")

    def _remains(self, span: Span) -> float:
        """The share of a passage's own pairs of words that the revision still has."""
        pairs = Counter(_pairs(self._old, span))
        own = [pair for pair, count in pairs.items() if self._old_pairs[pair] == count] or pairs
        return sum(pair in self._new_pairs for pair in own) / max(len(own), 1)

    @cached_property
    def _old_pairs(self) -> Counter[tuple[str, str]]:
        return Counter(_pairs(self._old, self._old.whole))

    @cached_property
    def _new_pairs(self) -> set[tuple[str, str]]:
        return set(_pairs(self._new, self._new.whole))


def _pairs(document: Document, span: Span) -> Iterator[tuple[str, str]]:
    words = (letters(word.of(document.visible)) for word in inside(document.words, span))
    return pairwise(filter(None, words))


def _passages(document: Document) -> list[Span]:
    blocks = document.blocks_of("text", "bullet", "numbered")
    return [it.span for it in blocks if _weight(it.span.of(document.visible)) >= _A_PASSAGE]


def _weight(text: str) -> float:
    extra = sum((weight - 1) * len(script.findall(text)) for script, weight in _WEIGHTS.items())
    return len(letters(text)) + extra
