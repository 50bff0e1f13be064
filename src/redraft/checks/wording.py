"""Measures of the words and characters that a text uses."""

import re
from functools import cache

import regex

from redraft.checks.check import Check, Counted
from redraft.checks.parts import running_sentences
from redraft.checks.phrases import LETTER, phrase_pattern
from redraft.checks.shape import counting, found
from redraft.checks.tally import Measure, Tally, UndecidedError
from redraft.text.document import Document
from redraft.text.inline import URL
from redraft.text.remarks import leftovers
from redraft.text.spans import Span, covers, inside

PATTERN_SECONDS = 2.0
MARKDOWN_SIGNS = frozenset("*_#`~|>")
HASHTAG = re.compile(rf"(?<!{LETTER})(?<![&#/])#(?=\d*+[^\W\d])\w++(?:#(?!\w))?")
_LETTERS = re.compile(rf"{LETTER}++(?:['’.&-]{LETTER}++)*+")
_SYLLABLE = re.compile(r"[aeiouy]+")
_SILENT_ENDING = re.compile(r"(?:[^aeiouyl]e|[aeiouy]le|[^aeiouytd]ed|[^aeiouyscxzghl]es)$")


def _phrases(check: Check, document: Document, region: Span) -> list[Span]:
    pattern = phrase_pattern(check.of, match_case=check.match_case, inflected=check.inflected)
    if check.max is None:  # code is never at fault, but it can hold what is required
        views = (document.visible, document.text)
        return max((found(pattern, view, region) for view in views), key=len)
    is_address = any(URL.match(phrase) for phrase in check.of)
    spans = found(pattern, document.body if is_address else document.prose, region)
    if not check.prefer or not pattern.search(check.prefer):
        return spans
    # "Code" is not at fault inside its own preferred term, "VS Code".
    right = phrase_pattern((check.prefer,), match_case=check.match_case)
    preferred = found(right, document.prose, region)
    return [span for span in spans if not covers(preferred, span.start)]


def _symbols(check: Check, document: Document, region: Span) -> list[Span]:
    symbols = sorted(check.of, key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, symbols)), 0 if check.match_case else re.I)
    if MARKDOWN_SIGNS.isdisjoint("".join(symbols)):
        return found(pattern, document.prose, region)
    spans = found(pattern, document.body, region)
    return [span for span in spans if not covers(document.verbatim, span.start)]


def _matches(check: Check, document: Document, region: Span) -> list[Span]:
    """Matches in the text as it is written, Markdown and addresses included."""
    pattern = regex.compile(check.of[0], regex.MULTILINE)
    # A region has its share of the time, so that a check of every sentence is bounded as well.
    share = PATTERN_SECONDS * (region.end - region.start) / len(document.text)
    try:
        matches = list(pattern.finditer(region.of(document.text), timeout=max(share, 0.05)))
    except TimeoutError:
        raise UndecidedError("the regular expression ran out of time; simplify it") from None
    spans = [Span(region.start + match.start(), region.start + match.end()) for match in matches]
    if check.max is None:
        return spans
    code = (document.code_blocks, document.inline_code)
    return [
        span
        for span in spans
        if span.start < span.end
        and not any(covers(kind, span.start) and covers(kind, span.start - 1) for kind in code)
    ]


def _capital_words(check: Check, document: Document, region: Span) -> list[Span]:
    words = _LETTERS.finditer(document.prose, *region)
    return [Span(*word.span()) for word in words if len(word[0]) > 1 and word[0].isupper()]


def _letter_case(check: Check, document: Document, region: Span) -> Tally:
    """Counts letters, and points at the words that hold them."""
    is_counted = str.isupper if check.count == "uppercase" else str.islower
    words = [
        (Span(*word.span()), letters)
        for word in _LETTERS.finditer(document.prose, *region)
        if (letters := sum(map(is_counted, word[0])))
    ]
    return Tally(sum(letters for _, letters in words), [span for span, _ in words])


@cache
def _emoji_pattern() -> regex.Pattern[str]:
    """One picture, with its skin tone and all that is joined to it. "©" and "→" are text."""
    picture = r"(?:\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*)"
    return regex.compile(
        r"\p{Regional_Indicator}{2}|[0-9#*]\ufe0f?\u20e3|"
        r"(?=\p{Emoji_Presentation}|.\ufe0f|[☀☹☺♥❤✈✌✔⚠\U0001f300-\U0001faff])"
        rf"{picture}(?:\u200d{picture})*"
    )


def _emoji(check: Check, document: Document, region: Span) -> list[Span]:
    return [Span(*match.span()) for match in _emoji_pattern().finditer(document.prose, *region)]


def _grade(check: Check, document: Document, region: Span) -> Tally:
    """Flesch-Kincaid, with syllables guessed from spelling."""
    words = [word.of(document.visible).lower() for word in inside(document.words, region)]
    english = [letters for word in words if (letters := re.sub("[^a-z]", "", word))]
    if len(english) * 2 <= len(words):
        raise UndecidedError("reading level is defined for English prose only")
    syllables = sum(
        max(1, len(_SYLLABLE.findall(word)) - bool(_SILENT_ENDING.search(word))) for word in english
    )
    sentences = max(1, len(running_sentences(document, region)))
    return Tally(max(0, 0.39 * len(english) / sentences + 11.8 * syllables / len(english) - 15.59))


MEASURES: dict[Counted, Measure] = {
    "phrase": counting(_phrases),
    "symbol": counting(_symbols),
    "pattern": counting(_matches),
    "capital_words": counting(_capital_words),
    "uppercase": _letter_case,
    "lowercase": _letter_case,
    "emoji": counting(_emoji),
    "hashtags": counting(lambda _, document, region: found(HASHTAG, document.prose, region)),
    "leftovers": counting(lambda _, document, region: inside(leftovers(document), region)),
    "grade": _grade,
}
