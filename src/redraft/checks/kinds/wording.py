"""Kinds that count the words and signs that a text uses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

import regex

from redraft.checks.kinds.kind import (
    FORBIDDEN,
    REQUIRED,
    Edit,
    Kind,
    Repair,
    Tally,
    UndecidedError,
    kind_of,
    limits,
    places,
)
from redraft.checks.parts import (
    running_sentences,
)
from redraft.checks.phrases import LETTER, find_phrases, found, letters_of
from redraft.checks.terms import term_edits, uses_of_term
from redraft.messages import Message
from redraft.requirements import Verdict
from redraft.text.document import Document
from redraft.text.inline import URL
from redraft.text.places import excerpt
from redraft.text.remarks import leftovers
from redraft.text.spans import Span, covers, inside, merged, trimmed

if TYPE_CHECKING:
    from redraft.checks.check import Check

PATTERN_SECONDS = 2.0
_MARKDOWN_SIGNS = frozenset("*_#`~|>")
_SIGN_NAMES = {
    "、": "enumeration_comma",
    ",，、": "comma",
    "!！": "exclamation_mark",
    "?？": "question_mark",
    ";；": "semicolon",
    ":：": "colon",
    "—": "em_dash",
}
_PLAIN_SIGNS = {"“": '"', "”": '"', "‘": "'", "’": "'", "…": "..."}
_HASHTAG = re.compile(rf"(?<!{LETTER})(?<![&#/])#(?=\d*+[^\W\d])\w++(?:#(?!\w))?")
# Only these pictures, and only after a finished statement, are sure to say nothing of their own.
_ORNAMENTS = re.compile(r"(?<=[.!。！])(?: ?[🎉🎊🎈🥳✨🚀😀😃😄😊]\ufe0f?)++(?=\s|\Z)")
_LETTERS = re.compile(rf"{LETTER}++(?:['’.&-]{LETTER}++)*+")
_SYLLABLE = re.compile(r"[aeiouy]+")
_SILENT_ENDING = re.compile(r"(?:[^aeiouyl]e|[aeiouy]le|[^aeiouytd]ed|[^aeiouyscxzghl]es)$")


class Wording(Kind):
    is_local = adds_up = True


class Sought(Wording):
    """What `of` names. Where it is simply required or banned, the description says just that."""

    default_range = REQUIRED

    def statement(self, check: Check) -> Message | None:
        if check.max == 0:
            return self.say(check, "forbidden")
        return self.say(check, "required") if (check.min, check.max) == (1, None) else None


class Phrase(Sought):
    """Uses of any of the phrases, as whole words."""

    name = "phrase"
    takes = "some"
    takes_prefer = is_wording = True

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        uses = partial(
            find_phrases, check.of, match_case=check.match_case, inflected=check.inflected
        )
        if check.max is None:  # code is never at fault, but it can hold what is required
            return max((uses(view, region) for view in (document.visible, document.text)), key=len)
        is_address = any(URL.match(phrase) for phrase in check.of)
        spans = uses(document.body if is_address else document.prose, region)
        return uses_of_term(check, spans, document, region) if check.prefer else spans

    def statement(self, check: Check) -> Message | None:
        if check.prefer:
            return self.say(check, "preferred", prefer=check.prefer)
        return super().statement(check)

    def fix_for_place(self, check: Check, quote: str) -> Message:
        if check.prefer:
            return self.say(check, "replace", prefer=check.prefer, it=excerpt(quote))
        return super().fix_for_place(check, quote)

    def fix_for_amount(self, check: Check, count: int, chinese: bool) -> Message:
        if (lacking := (check.min or 0) - count) > 0:
            fix = self.say(check, "use_more" if count else "use", n=lacking)
        else:
            fix = super().fix_for_amount(check, count, chinese)
        return Message("checks.phrase.keep_case", fix=fix) if check.match_case else fix

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        return self.joint_repairs([(check, verdict)], document)

    def joint_repairs(
        self, failed: Sequence[tuple[Check, Verdict]], document: Document
    ) -> Iterator[Repair]:
        edits: list[Edit] = []
        swaps = []
        for check, verdict in failed:
            if check.prefer and (own := term_edits(check, places(verdict), document)):
                edits += own
                swaps.append(Message("checks.phrase.swap", term=check.of[0], prefer=check.prefer))
        yield Repair(edits, Message("checks.phrase.repaired", swaps=swaps))

    def may_count_in(self, limit: Check, demand: Check, wording: str) -> bool:
        # A cheap test before the measuring: a brief with many terms has very many pairs.
        return limit.inflected or any(letters_of(term) in letters_of(wording) for term in limit.of)


class Symbol(Wording):
    """Uses of any of the letters or signs, anywhere."""

    name = "symbol"
    takes = "some"
    repair_order = 4

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        symbols = sorted(check.of, key=len, reverse=True)
        pattern = re.compile("|".join(map(re.escape, symbols)), 0 if check.match_case else re.I)
        if _MARKDOWN_SIGNS.isdisjoint("".join(symbols)):
            return found(pattern, document.prose, region)
        spans = found(pattern, document.body, region)
        return [span for span in spans if not covers(document.verbatim, span.start)]

    def variant(self, check: Check, chinese: bool) -> str:
        names = (name for signs, name in _SIGN_NAMES.items() if set(check.of) <= set(signs))
        return next(names, "")

    def fix_for_place(self, check: Check, quote: str) -> Message:
        if self.variant(check, False):
            return self.say(check, "remove_named", thing=self.things(check, 1))
        return super().fix_for_place(check, quote) if quote.isalnum() else self.say(check, "avoid")

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        """Writes a typographic sign as a keyboard has it. Any other sign may carry meaning."""
        signs = ((span, span.of(document.text)) for span in places(verdict))
        edits = [(span, _PLAIN_SIGNS[sign]) for span, sign in signs if sign in _PLAIN_SIGNS]
        yield Repair(edits, self.say(check, "repaired"))

    def counts_all_of(self, limit: Check, demand: Check) -> bool:
        if limit.match_case:
            return super().counts_all_of(limit, demand)
        return set(map(str.casefold, demand.of)) <= set(map(str.casefold, limit.of))

    def may_count_in(self, limit: Check, demand: Check, wording: str) -> bool:
        return True


class Pattern(Sought):
    """Matches of a regular expression in the text as it is written, Markdown included."""

    name = "pattern"
    takes = "one"
    has_time_limit = True

    def problems(self, check: Check) -> Iterator[Message]:
        yield from super().problems(check)
        try:
            regex.compile(check.of[0])
        except (regex.error, RecursionError) as error:
            yield Message("checks.pattern.bad", pattern=repr(check.of[0]), error=str(error))

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        pattern = regex.compile(check.of[0], regex.MULTILINE)
        # A region has its share of the time, so that a check of every sentence is bounded as well.
        share = PATTERN_SECONDS * (region.end - region.start) / len(document.text)
        try:
            matches = list(pattern.finditer(region.of(document.text), timeout=max(share, 0.05)))
        except TimeoutError:
            raise UndecidedError(Message("checks.pattern.timeout")) from None
        spans = [Span(region.start + each.start(), region.start + each.end()) for each in matches]
        if check.max is None:
            return spans
        code = (document.code_blocks, document.inline_code)
        return [
            span
            for span in spans
            if span.start < span.end
            and not any(covers(kind, span.start) and covers(kind, span.start - 1) for kind in code)
        ]


class CapitalWords(Wording):
    name = "capital_words"
    implies = ("uppercase", "words", "characters")

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        words = _LETTERS.finditer(document.prose, *region)
        return [Span(*word.span()) for word in words if len(word[0]) > 1 and word[0].isupper()]


class LetterCase(Wording):
    """Counts letters, and points at the words that hold them."""

    implies = ("characters",)
    repair_order = 5  # on the final words

    def is_counted(self, letter: str) -> bool:
        raise NotImplementedError

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        words = [
            (Span(*word.span()), count)
            for word in _LETTERS.finditer(document.prose, *region)
            if (count := sum(map(self.is_counted, word[0])))
        ]
        return Tally(sum(count for _, count in words), [span for span, _ in words])

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        if check.max == 0:
            convert = str.lower if self.is_counted("A") else str.upper
            edits = [(span, convert(span.of(document.text))) for span in places(verdict)]
            yield Repair(edits, self.say(check, "repaired"))

    def excludes(self, check: Check, other: Check) -> bool:
        kind = kind_of(other)
        return isinstance(kind, LetterCase) and kind is not self and check.max == other.max == 0

    def may_count_in(self, limit: Check, demand: Check, wording: str) -> bool:
        return demand.match_case  # otherwise the phrase may be written in either case


class Uppercase(LetterCase):
    name = "uppercase"

    def is_counted(self, letter: str) -> bool:
        return letter.isupper()


class Lowercase(LetterCase):
    name = "lowercase"

    def is_counted(self, letter: str) -> bool:
        return letter.islower()


class Emoji(Wording):
    name = "emoji"
    default_range = FORBIDDEN

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        return [Span(*match.span()) for match in _emoji().finditer(document.prose, *region)]

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        at_fault = places(verdict)
        edits = [
            (run, "")
            for block in document.blocks_of("text")  # in a list or a table, one may mark an entry
            for run in found(_ORNAMENTS, document.prose, block.content)
            if covers(at_fault, trimmed(document.text, run).start)
        ]
        yield Repair(edits, self.say(check, "repaired"))

    def may_count_in(self, limit: Check, demand: Check, wording: str) -> bool:
        return True


@cache
def _emoji() -> regex.Pattern[str]:
    """One picture, with its skin tone and all that is joined to it. "©" and "→" are text."""
    picture = r"(?:\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*)"
    return regex.compile(
        r"\p{Regional_Indicator}{2}|[0-9#*]\ufe0f?\u20e3|"
        r"(?=\p{Emoji_Presentation}|.\ufe0f|[☀☹☺♥❤✈✌✔⚠\U0001f300-\U0001faff])"
        rf"{picture}(?:\u200d{picture})*"
    )


class Hashtags(Wording):
    name = "hashtags"

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        # `prose` takes the words of #like_this for an identifier, so only the sign has to be in it.
        spans = found(_HASHTAG, document.visible, region)
        return [span for span in spans if document.prose[span.start] == "#"]

    def may_count_in(self, limit: Check, demand: Check, wording: str) -> bool:
        return True


class Leftovers(Wording):
    """Blanks such as "[Your name]", and a model's preamble or sign-off."""

    name = "leftovers"
    default_range = FORBIDDEN

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        blanks = inside(document.placeholders, region)
        unfilled = (span for span in blanks if document.text.startswith("{{", span.start))
        return merged([*inside(leftovers(document), region), *unfilled])


class Grade(Kind):
    """The Flesch-Kincaid reading level of English, with syllables guessed from spelling."""

    name = "grade"

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        words = [word.of(document.visible).lower() for word in inside(document.words, region)]
        english = [plain for word in words if (plain := re.sub("[^a-z]", "", word))]
        if len(english) * 2 <= len(words):
            raise UndecidedError(Message("checks.grade.english_only"))
        syllables = sum(
            max(1, len(_SYLLABLE.findall(word)) - bool(_SILENT_ENDING.search(word)))
            for word in english
        )
        sentences = max(1, len(running_sentences(document, region)))
        grade = 0.39 * len(english) / sentences + 11.8 * syllables / len(english) - 15.59
        return Tally(max(0, grade))

    def statement(self, check: Check) -> Message:
        return self.say(check, "required", limits=limits(check))

    def evidence(self, check: Check, tally: Tally, part: str, chinese: bool) -> str:
        said = self.say(check, "measured", n=tally.count, limits=limits(check))
        return Message("checks.part_has", part=part, said=said) if part else said

    def fix_for_amount(self, check: Check, count: int, chinese: bool) -> Message:
        return self.say(check, "too_low" if count < (check.min or 0) else "too_high")
