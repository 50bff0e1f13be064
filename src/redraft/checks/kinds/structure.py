"""Kinds that count the elements of a text: its list items, headings, emphasis and so on."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from redraft.checks.kinds.kind import (
    REQUIRED,
    Kind,
    Repair,
    places,
)
from redraft.checks.paragraphs import line_end, plain_paragraphs, regrouped
from redraft.checks.parts import (
    POSTSCRIPT,
    separated,
    title,
    touching,
)
from redraft.checks.phrases import LETTER, folded, found, in_the_case_of
from redraft.messages import Message
from redraft.requirements import Verdict
from redraft.text.document import Document
from redraft.text.fields import Field, find_fields
from redraft.text.spans import Span, inside

if TYPE_CHECKING:
    from redraft.checks.check import Check

_NUMBER = (
    r"(?:\d+|[一二三四五六七八九十]+|(?:[IVX]+|(?-i:[A-Z])|one|two|three|four|five|six|seven|eight"
    r"|nine|ten)\b)"
)
_PLACEHOLDER = re.compile(
    r"\[(?![\d\s,–-]*+\]|[xX]\]|[!\"{])[^\[\]\n]{1,200}+\]|【[^【】\n]{1,60}+】"
)
_SPEAKS_OF_VARIANTS = re.compile(
    r"response|answer|version|variant|option|alternative|different|回答|回复|答案|版本|方案|不同",
    re.IGNORECASE,
)
_SPEAKS_OF_PARAGRAPHS = re.compile("paragraph|段", re.IGNORECASE)


class Element(Kind):
    adds_up = True


class Items(Element):
    """The outermost list items, or those of one style at any depth."""

    name = "items"
    narrowed_by = ("bullet", "numbered")
    is_size = True
    implies = ("lines",)

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        styles = check.of or self.narrowed_by
        items = [block for block in touching(document.blocks, region) if block.kind in styles]
        if check.of:
            return [item.span for item in items]
        outermost = min((item.indent for item in items), default=0)
        return [item.span for item in items if item.indent < outermost + 2]

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        """Changes the markers of a text's one plain list."""
        items, text = document.blocks_of("bullet", "numbered"), document.text
        if len(check.of) != 1 or verdict.count or not check.allows(len(items)):
            return
        markers = [Span(item.span.start, item.content.start) for item in items]
        numbers = [str(number) for number in range(1, len(items) + 1)]
        written = [marker.of(text).strip().rstrip(".)、") for marker in markers]
        is_one_list = len({item.indent for item in items}) == 1 and all(
            text[one.span.end : other.span.start].isspace() for one, other in pairwise(items)
        )
        if check.of == ("numbered",):
            is_plain = all(len(marker) == 1 for marker in written)
            new = [f"{number}. " for number in numbers]
        else:  # "See step 2" needs its number
            is_plain = written == numbers and set(numbers).isdisjoint(
                re.findall(r"\d+", document.prose)
            )
            new = ["- "] * len(items)
        if is_one_list and is_plain:
            yield Repair(list(zip(markers, new, strict=True)), self.say(check, "repaired"))


class Parts(Element):
    """The different, non-empty pieces between a separator."""

    name = "parts"
    takes = "one"
    is_size = True
    repair_order = 2

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        pieces = separated(document, region, check.of[0])
        # A repeated part does not count towards a minimum, but it can still be one too many.
        if check.max is not None and len(pieces) > check.max:
            return pieces
        return list({folded(piece.of(document.text)): piece for piece in pieces}.values())

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        """Puts the separator in place of dividers, or between paragraphs."""
        separator = check.of[0].strip()
        if check.within or not separator:
            return
        note = self.say(check, "repaired", separator=separator)
        if rules := [line.span for line in document.lines if line.kind == "rule"]:
            yield Repair([(rule, separator) for rule in rules], note)
            return
        # Two paragraphs of one answer are not two answers.
        asked = f"{check.quote} {check.label}"
        are_paragraphs = _SPEAKS_OF_PARAGRAPHS.search(asked)
        if verdict.count > 1 or (_SPEAKS_OF_VARIANTS.search(asked) and not are_paragraphs):
            return
        paragraphs, edits = document.paragraphs, []
        if paragraphs != plain_paragraphs(document):  # a divider would break a list or a table
            return
        if not check.allows(len(paragraphs)):
            edits = regrouped(check, len(paragraphs), document) if are_paragraphs else []
            if not edits:
                return
        mark = line_end(document.text) * 2 + separator
        changed = {gap.start for gap, _ in edits}
        edits = [(gap, mark + new if "\n" in new else new) for gap, new in edits]
        edits += [(Span(end, end), mark) for _, end in paragraphs[:-1] if end not in changed]
        yield Repair(edits, note)

    def fixes_shape(self, check: Check) -> bool:
        return check.max is not None


class Fields(Element):
    """How often a named field occurs. One that is empty does not count."""

    name = "fields"
    takes = "one"
    default_range = REQUIRED
    is_size = True

    def problems(self, check: Check) -> Iterator[Message]:
        yield from super().problems(check)
        if check.within:
            yield Message("checks.fields.no_within")

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        return self.among(check, find_fields(document.text, check.of))

    def among(self, check: Check, fields: Sequence[Field]) -> list[Span]:
        own = [field for field in fields if field.name == check.of[0] and field.text]
        return [field.span for field in own for _ in field.entries]

    def arguments(self, check: Check) -> dict[str, Any]:
        return {"name": "".join(check.of[:1]).replace("_", " ")}

    def fixes_shape(self, check: Check) -> bool:
        return True


class Headings(Element):
    name = "headings"

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        return inside(document.headings, region)


class Sections(Element):
    """Headed by a label of `of` and a number, such as "Section 1". Without `of`, any heading."""

    name = "sections"
    takes = "any"

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        if not check.of:
            headings = inside(document.headings, region)
            has_title = check.max is not None and len(headings) == check.max + 1
            return (
                headings[1:] if has_title and _outranks_the_rest(document, headings) else headings
            )
        labels = "|".join(re.escape(label.strip().removeprefix("第")) for label in check.of)
        heading = re.compile(
            rf"(?:^|(?<=[.!?。！？\"]))[^\w\n]{{0,12}}+"
            rf"(?:(?:{labels})[ \0#]*({_NUMBER})|第? ?({_NUMBER}) ?(?:{labels}))",
            re.MULTILINE | (0 if check.match_case else re.IGNORECASE),
        )
        matches = heading.finditer(document.prose, *region)
        return list({match[1] or match[2]: Span(*match.span()) for match in matches}.values())

    def variant(self, check: Check, chinese: bool) -> str:
        return "labelled" if check.of else ""

    def arguments(self, check: Check) -> dict[str, Any]:
        return {"label": check.of[0]} if check.of else {}


def _outranks_the_rest(document: Document, headings: Sequence[Span]) -> bool:
    first, *others = (heading.of(document.text).split()[0] for heading in headings)
    return first == "#" and "#" not in others


class Titles(Element):
    """Titles in the two brackets of `of`. Without them, an opening title line."""

    name = "titles"
    takes = "any"
    default_range = REQUIRED

    def problems(self, check: Check) -> Iterator[Message]:
        yield from super().problems(check)
        if len(check.of) not in (0, 2):
            yield Message("checks.titles.two_brackets")

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        if not check.of:
            return [span] if (span := title(document, region)) else []
        opening, closing = map(re.escape, check.of)
        pattern = re.compile(f"{opening}(?! *+{closing})(?:(?!{opening}|{closing}).)++{closing}")
        return found(pattern, document.body, region)

    def variant(self, check: Check, chinese: bool) -> str:
        return "bracketed" if check.of else ""

    def arguments(self, check: Check) -> dict[str, Any]:
        return dict(zip(("opening", "closing"), check.of, strict=False))

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        span = title(document, document.whole)
        if check.of and not verdict.count and span and not inside(document.verbatim, span):
            start, end = span
            around = [(whole, width) for whole, width in document.emphasis if whole.end == end]
            opening, closing = Span(start, start), Span(end, end)
            for whole, width in around[:1]:
                if whole.start < start:  # "**Title: Rain**"
                    closing = Span(end - width, end - width)
                elif whole == span and _is_surely_emphasis(document.text, whole, width):
                    opening, closing = _marks(whole, width)
            edits = [(opening, check.of[0]), (closing, check.of[1])]
            yield Repair(edits, self.say(check, "repaired"))


class Placeholders(Element):
    """Blanks for the reader to fill in, [like this]."""

    name = "placeholders"
    is_local = True

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        return found(_PLACEHOLDER, document.prose, region)


class Postscripts(Element):
    """Those with a marker of `of`, such as "P.P.S". Without `of`, with any usual marker."""

    name = "postscripts"
    takes = "any"
    default_range = REQUIRED

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        if not check.of:
            return found(POSTSCRIPT, document.prose, region)
        markers = (re.escape(each.rstrip(".:： ")).replace(r"\.", r"\. ?") for each in check.of)
        pattern = re.compile(rf"(?<!{LETTER})(?<!p\.)(?:{'|'.join(markers)})(?!{LETTER})", re.I)
        return found(pattern, document.prose, region)

    def variant(self, check: Check, chinese: bool) -> str:
        return "marked" if check.of else ""

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        """Changes the marker that opens the last line. Elsewhere "P.S." may mean another thing."""
        if check.of and not verdict.count and document.prose_lines:
            line = document.prose_lines[-1].content
            for marker in found(POSTSCRIPT, document.prose, line)[:1]:
                if not document.shown(Span(line.start, marker.start)):
                    edit = (marker, in_the_case_of(document, check.of[0], check.match_case))
                    yield Repair([edit], self.say(check, "repaired", marker=check.of[0]))

    def counts_all_of(self, limit: Check, demand: Check) -> bool:
        return not limit.of or super().counts_all_of(limit, demand)


class Emphasis(Element):
    name = "emphasis"
    narrowed_by = ("bold", "italic")
    is_local = True

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        widths = {"italic": (1, 3), "bold": (2, 3)}
        wanted = [width for style in check.of or widths for width in widths[style]]
        emphasis = document.emphasis
        first, stop = (bisect_left(emphasis, at, key=lambda e: e.span.start) for at in region)
        return [span for span, width in emphasis[first:stop] if width in wanted]

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        at_fault = set(places(verdict))
        edits = [
            (marks, "")
            for span, width in document.emphasis
            if span in at_fault and _is_surely_emphasis(document.text, span, width)
            for marks in _marks(span, width)
        ]
        yield Repair(edits, self.say(check, "repaired"))


def _marks(span: Span, width: int) -> tuple[Span, Span]:
    return Span(span.start, span.start + width), Span(span.end - width, span.end)


def _is_surely_emphasis(text: str, span: Span, width: int) -> bool:
    """Markdown also reads emphasis in `__init__`, `a*b*c` and `*test*.py`, but people do not."""
    before, after = text[span.start - 1 : span.start], text[span.end : span.end + 2]
    # Chinese has no spaces around its bold phrases.
    joined = r"[\w/\\]" if width == 1 else rf"(?:{LETTER}|[/\\])"
    if re.match(joined, before) or re.match(rf"\.?{joined}", after):
        return False
    words = span.of(text).strip("*_")
    if text[span.start] == "_" and " " not in words and width > 1:
        return False
    return bool(re.search(r"[^\W\d_]", words)) and words[0] not in ".,/)" and words[-1] not in "/("
