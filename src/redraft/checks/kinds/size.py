"""Kinds that measure how long a text is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from redraft.checks.kinds.kind import (
    Kind,
    Repair,
    Tally,
)
from redraft.checks.paragraphs import regrouped
from redraft.checks.parts import (
    running_sentences,
    touching,
    without_letter_frame,
)
from redraft.messages import Message
from redraft.requirements import Verdict
from redraft.text.document import HIDDEN, Document
from redraft.text.spans import Span, inside

if TYPE_CHECKING:
    from redraft.checks.check import Check


class Size(Kind):
    is_size = adds_up = True


class Words(Size):
    """As a word processor counts them: Han, kana and full-width punctuation are one each."""

    name = "words"
    implies = ("characters",)

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        return inside(document.words, region)

    def variant(self, check: Check, chinese: bool) -> str:
        return "chinese" if chinese else ""

    def fix_for_amount(self, check: Check, count: int, chinese: bool) -> Message:
        if check.within and check.within.unit == "sentence" and count >= (check.min or 0):
            n = abs(count - (check.max or 0))
            return self.say(check, "split", n=n, things=self.things(check, n, chinese))
        return super().fix_for_amount(check, count, chinese)

    def may_count_in(self, limit: Check, demand: Check, wording: str) -> bool:
        return True


class Characters(Size):
    name = "characters"
    narrowed_by = ("no spaces",)

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        shown = region.of(document.visible).replace(HIDDEN, "")
        pieces = shown.split() if check.of else map(str.strip, shown.splitlines())
        return Tally(sum(map(len, pieces)))

    def variant(self, check: Check, chinese: bool) -> str:
        return "no_spaces" if check.of else ""

    def may_count_in(self, limit: Check, demand: Check, wording: str) -> bool:
        return True


class Sentences(Size):
    name = "sentences"
    implies = ("words", "characters")

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        return _in_body(check, document, running_sentences(document, region))


class Paragraphs(Size):
    name = "paragraphs"
    implies = ("lines", "words", "characters")
    repair_order = 3  # once the required opening and closing are there

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        return _in_body(check, document, inside(document.paragraphs, region))

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        if not check.within:
            note = self.say(check, "split" if verdict.count < (check.min or 0) else "joined")
            yield Repair(regrouped(check, verdict.count, document), note)

    def fixes_shape(self, check: Check) -> bool:
        return check.max is not None


class Lines(Size):
    name = "lines"
    implies = ("characters",)

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        lines = touching(document.prose_lines, region)
        return [line.span for line in lines if line.kind != "heading"]

    def fixes_shape(self, check: Check) -> bool:
        return check.max is not None


def _in_body(check: Check, document: Document, spans: Sequence[Span]) -> Sequence[Span]:
    """People count a letter's greeting and signature or not, so neither way is a fault."""
    if check.max is None or len(spans) <= check.max:
        return spans
    body = without_letter_frame(document, spans)
    return body if len(body) >= (check.min or 0) else spans
