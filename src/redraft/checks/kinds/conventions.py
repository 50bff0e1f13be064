"""Kinds for the conventions of a house style: title case, sentence case and spelling."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from redraft.checks.kinds.kind import Property, Repair, Tally, UndecidedError, finding, places
from redraft.checks.parts import touching
from redraft.messages import Message
from redraft.requirements import Verdict
from redraft.text.document import HIDDEN, OPAQUE, Document
from redraft.text.places import excerpt
from redraft.text.spans import Span, covers
from redraft.text.spelling import respellings

if TYPE_CHECKING:
    from redraft.checks.check import Check

_WORD = re.compile(rf"[#@]?[\w{OPAQUE}]++(?:[-'’./&][\w{OPAQUE}]++)*+")
_PLAIN_WORD = re.compile(r"(?<![\w#@])[A-Za-z]++(?!\w)")
_QUOTATION = re.compile(
    r"\"[^\"\n]*+\"|“[^“”\n]*+”|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w))++['’]|^[ \t]*+>.*",
    re.MULTILINE,
)
_STOPS = tuple(".!?:|—–-\n")


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Style guides differ on which of these a title capitalises, so either way is right.
_MINOR = _words("""
    a an the and but or nor for so yet as at by if in of off on out per to up via vs v x from into
    onto over with upon than like near past down about above across after against along among around
    before behind below beside between beyond during inside through toward towards under until
    versus within without de la le van von der du da
    kg g mg km m cm mm ml oz lb lbs ft am pm min
""")
_NEVER_NAMES = _words("""
    and are at be but by can for from has have how in into is it its my not of on or our that their
    these this to was we what when where which who why with without you your
""")
_EVERYDAY = _words("""
    about account add all available back been benefits best better big book build business buy
    change changes check choose coming create customer customers data day days delete delivery
    details do easy email ends every everything faster features find first free get gets go guide
    help here hours improve just keep know last launch learn less look make makes manage meet money
    month more most need needs next no now off offer one online open order out overview password
    payment plan prices pricing questions ready report reset results sale save season see send set
    settings setup should sign simple start started starts steps summary take team things time tips
    today tools try up update updates use way ways week welcome work works year
""")
_EVERYDAY_ENDING = re.compile(r"[a-z]{3}(?:ing|tions?|ments?|ness|ful|ized?|ised?|ity|able)$")
_ALSO_NAMES = ("Gray", "Grey", "Honor", "Storey", "Tyre")
_MOST_WORDS_IN_A_NAME = 3


class Convention(Property):
    """Holds unless some words break it. Each of those is a finding."""

    repair_order = 5

    def wrong(self, check: Check, document: Document, region: Span) -> Iterator[tuple[Span, str]]:
        """Each place at fault, with its right form if that is certain."""
        raise NotImplementedError

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        faults = []
        for span, right in self.wrong(check, document, region):
            it = excerpt(span.of(document.text))
            fix = self.say(check, "write", it=it, right=right) if right else self.say(check, "do")
            faults.append(finding(self.say(check, "fault", it=it), fix, document.text, span))
        if not faults:
            return Tally(1)
        own = faults if check.min else ()
        return Tally(0, seen=self.say(check, "seen"), distance=len(faults), faults=own)

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        """Only where the right form is certain, so that no name is harmed."""
        edits = [
            (span, right)
            for span in places(verdict)
            if (right := self.corrected(check, span.of(document.text)))
        ]
        yield Repair(edits, self.say(check, "repaired"))

    def corrected(self, check: Check, word: str) -> str:
        raise NotImplementedError


class Case(Convention):
    """Of each line of a part. In a whole text, of its headings if it has any."""

    def lines(self, check: Check, document: Document, region: Span) -> Iterator[list[Span]]:
        lines = touching(document.prose_lines, region)
        headings = [line for line in lines if line.kind == "heading" and not check.within]
        for line in headings or lines:
            start, end = max(line.content.start, region.start), min(line.content.end, region.end)
            yield [Span(*word.span()) for word in _WORD.finditer(document.prose, start, end)]

    def corrected(self, check: Check, word: str) -> str:
        return word[0].upper() + word[1:] if _is_lower(word) else ""


class TitleCase(Case):
    name = "title_case"

    def wrong(self, check: Check, document: Document, region: Span) -> Iterator[tuple[Span, str]]:
        for words in self.lines(check, document, region):
            for span in words:
                word = span.of(document.prose)
                if _is_lower(word) and (word not in _MINOR or span == words[0]):
                    yield span, self.corrected(check, word)


class SentenceCase(Case):
    """A capital may be a name's, so a line is at fault only where it cannot all be names."""

    name = "sentence_case"

    def wrong(self, check: Check, document: Document, region: Span) -> Iterator[tuple[Span, str]]:
        prose, faults, doubt = document.prose, [], None
        for words in filter(None, self.lines(check, document, region)):
            line, first = Span(words[0].start, words[-1].end), words[0].of(prose)
            later = [span.of(prose) for span in words[1:] if not _opens(prose, span)]
            major = [word for word in later if word[0].isalpha() and word not in _MINOR]
            capitals = [word.lower() for word in major if word[0].isupper() and word[1:].islower()]
            is_titled = bool(capitals) and not any(map(_is_lower, major))
            is_shouted = len(words) > _MOST_WORDS_IN_A_NAME and line.of(prose).isupper()
            if _is_lower(first):
                faults.append((words[0], self.corrected(check, first)))
            if is_shouted or _NEVER_NAMES & set(capitals) or (is_titled and _no_name(capitals)):
                faults.append((line, ""))
            elif is_titled and len(capitals) > 1:
                doubt = line
        if doubt and not faults:
            raise UndecidedError(self.say(check, "unclear", it=excerpt(doubt.of(document.text))))
        return iter(faults)


def _is_lower(word: str) -> bool:
    """Whether it is a plain word in small letters, as "iPhone", "#sale" and "node.js" are not."""
    return word.islower() and re.sub("[-'’]", "", word).isalpha()


def _opens(prose: str, word: Span) -> bool:
    """Whether a word starts a sentence, a quotation or what follows a colon."""
    before = prose[max(0, word.start - 12) : word.start].rstrip(f" {HIDDEN}")
    return not before or before.endswith((*_STOPS, '"', "“", "‘"))


def _no_name(capitals: Sequence[str]) -> bool:
    return len(capitals) > _MOST_WORDS_IN_A_NAME or any(
        word in _EVERYDAY or _EVERYDAY_ENDING.search(word) for word in capitals
    )


class Spelling(Convention):
    """British or American. Names, code and quotations keep their own spelling."""

    name = "spelling"
    takes = "one"
    narrowed_by = ("british", "american")

    def wrong(self, check: Check, document: Document, region: Span) -> Iterator[tuple[Span, str]]:
        prose, others = document.prose, respellings(check.of[0])
        quotations = [Span(*each.span()) for each in _QUOTATION.finditer(document.body, *region)]
        for word in _PLAIN_WORD.finditer(prose, *region):
            span = Span(*word.span())
            if word[0].lower() not in others or covers(quotations, span.start):
                continue
            goes_on = re.match(r" (?:of |for )?[A-Z]", prose[span.end : span.end + 6])
            is_name = goes_on or word[0] in _ALSO_NAMES
            if word[0].islower():
                yield span, others[word[0]]
            elif word[0].istitle() and _opens(prose, span) and not is_name:
                yield span, others[word[0].lower()].title()

    def corrected(self, check: Check, word: str) -> str:
        return respellings(check.of[0]).get(word, "")  # one with a capital is left to a model

    def arguments(self, check: Check) -> dict[str, Message]:
        variety = "american" if check.of == ("american",) else "british"
        return {"variety": Message(f"checks.spelling.varieties.{variety}")}
