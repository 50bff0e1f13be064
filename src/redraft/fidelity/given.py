"""The dates, figures and names that a brief gives, and whether a text has them unchanged.

A small Critic does not notice that 16:00 has become the 16th, so these are for code.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from redraft.fidelity.facts import Fact, Mentions, facts, letters
from redraft.fidelity.figures import figures, quantities
from redraft.fidelity.moments import absent_from, moments
from redraft.text.document import parsed
from redraft.text.negation import is_negated
from redraft.text.spans import Span, covers, masked, merged
from redraft.text.stems import stems

# One capitalised word may only say where the text goes, as in "a LinkedIn post".
_NAME = re.compile(r"(?<=[\w,:] )[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+)+")
_BEFORE_A_DATE = re.compile(
    r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,? (?:the )?|\d{4} ?年)\Z"
)
_AFTER_A_DATE = re.compile(r",? (?:19|20)\d\d\b|[（(，]?(?:星期|周)[一二三四五六日天][）)]?")
WEEKDAY = re.compile(
    r"\b(?:mon|tues?|wed|thu|thurs|fri|sat|sun)(?:nes|ur)?(?:day)?\b|周|星期|礼拜", re.I
)
# With such words, a brief calls for a date or an amount that it does not state.
_RELATIVE = re.compile(r"\b(?:today|tomorrow|yesterday|next|later)\b|[今明昨后]天|下[周个]", re.I)
_ASKS_FOR_A_SUM = re.compile(
    r"\b(?:how (?:much|many)|what(?:['’]s| is)|calculate)\b|多少|计算", re.I
)
# Digits alone may be sizes, years or a sum.
_TELEPHONE = re.compile(
    r"(?:(?:\b(?:call|ring|(?:tele)?phon|tel\b|dial|contact|reach|text|mobile|hotline|rsvp)"
    r"|电话|致电|拨打|热线|联系|手机)[^\d.。!?]{0,40}?|(?<![\d.,])(?<!\d )(?=[+(0]))"
    r"(?P<number>\+?\(?\d(?:[ ().-]{0,2}\d){8,14})(?![.,]?\d)",
    re.IGNORECASE,
)
_LOCAL_DIGITS = 7
_WORD = re.compile(r"[a-z]+|[^\W\d]", re.IGNORECASE)


class Alteration(NamedTuple):
    given: str
    span: Span  # of what the text has in its place


def altered(brief: str, text: str) -> Iterator[Alteration]:
    """Where the text lacks a date, time or amount of the brief, and has another in its place.

    A figure that is only left out is no alteration, and nor is one that is only added.
    """
    yield from _altered_moments(brief, text)
    if not _ASKS_FOR_A_SUM.search(brief):
        yield from _altered_amounts(brief, text)


def _altered_moments(brief: str, text: str) -> Iterator[Alteration]:
    given, written = moments(parsed(brief).prose), moments(parsed(text).prose)
    news = absent_from(given, written)
    for it in given:
        if same := next((each for each in written if not absent_from([it], [each])), None):
            whole = _with_inventions(brief, text, same.span) if it.kind == "date" else same.span
            if whole != same.span:
                yield Alteration(it.span.of(brief), whole)
        elif not (
            is_negated(brief, it.span.start) or (it.kind == "date" and _RELATIVE.search(brief))
        ):
            place = _word_before(brief, it.span)
            for new in (each for each in news if each.kind == it.kind):
                if new.resembles(it) or (len(given) == 1 and _word_before(text, new.span) == place):
                    yield Alteration(it.span.of(brief), new.span)
                    break


def _with_inventions(brief: str, text: str, date: Span) -> Span:
    """A date with the year or weekday that the text has given it, if the brief has none."""
    before = _BEFORE_A_DATE.search(text, max(0, date.start - 30), date.start)
    after = _AFTER_A_DATE.match(text, date.end)
    for added in filter(None, (before, after)):
        year = re.search(r"\d{4}", added[0])
        if not (year[0] in brief if year else WEEKDAY.search(brief)):
            return Span(
                before.start() if before else date.start, after.end() if after else date.end
            )
    return date


def _altered_amounts(brief: str, text: str) -> Iterator[Alteration]:
    given, written = quantities(parsed(brief).prose), quantities(parsed(text).prose)
    derived = _derived([value for value in given if isinstance(value, Decimal)])
    for value, found in given.items():
        for it in found if all(each.is_amount for each in found) else ():
            if is_negated(brief, it.span.start):
                continue
            units, subject = it.measure.units, stems(it.nearby) - stems(it.span.of(brief))
            if value in written:  # the same number, but never in the same unit or currency
                same = written[value]
                rivals = (
                    same if all(e.is_amount and not e.measure.units & units for e in same) else []
                )
            else:
                others = (e for v, es in written.items() if v not in derived for e in es)
                rivals = [each for each in others if each.measure.units & units]
            for rival in [each for each in rivals if subject & stems(each.nearby)][:1]:
                yield Alteration(it.span.of(brief), rival.span)


def _derived(values: list[Decimal]) -> set[Decimal]:
    """The values, and what one step of arithmetic makes of them: a rise, a total, a sale price."""
    results = {*values, *(12 * value for value in values)}
    for a, b in permutations(values, 2):
        results |= {a + b, a - b, a * b, a * b / 100, a * (100 - b) / 100, a * (100 + b) / 100}
    return results


def _word_before(text: str, span: Span) -> list[str]:
    return _WORD.findall(text[max(0, span.start - 20) : span.start].lower())[-1:]


def invented_contacts(brief: str, text: str) -> list[Span]:
    """The text's links, e-mail addresses and telephone numbers that the brief does not give."""
    document, given, digits = parsed(text), Mentions(brief), _digits(brief)
    links = (it for it in facts(document, own_text=True) if it.kind == "link" and it not in given)
    timed = merged(it.span for it in moments(document.prose))
    numbers = (
        Span(*match.span("number"))
        for match in _TELEPHONE.finditer(masked(document.prose, timed))
        if not _is_given(_digits(match["number"]), digits)
    )
    return sorted([*(link.span for link in links), *numbers])


def _is_given(number: str, digits: str) -> bool:
    """A country's code may have been put before it, and other figures after it."""
    starts = range(len(number) - _LOCAL_DIGITS + 1)
    return any(number[at : at + _LOCAL_DIGITS] in digits for at in starts)


def _digits(text: str) -> str:
    return "".join(str(int(digit)) for digit in re.findall(r"\d", text))


def lacking(point: str, text: str) -> list[str]:
    """The point's dates, times, figures, addresses and names that the text does not have."""
    document, mentions = parsed(point), Mentions(text)
    wanted, said = moments(document.prose), moments(parsed(text).prose)
    missing = [it.span.of(point) for it in absent_from(said, wanted)]
    timed = merged(it.span for it in wanted)
    missing += [
        fact.text
        for fact in facts(document, own_text=True)
        if fact.kind in ("number", "link")
        and not covers(timed, fact.span.start)
        and fact not in mentions
    ]
    missing += [it.text for it in _counts_in_words(masked(point, timed)) if it not in mentions]
    names = _NAME.findall(masked(point, timed))
    missing += [name for name in names if letters(name) not in letters(text)]
    return list(dict.fromkeys(missing))


def _counts_in_words(point: str) -> Iterator[Fact]:
    """Such as the "six" of "six times". A text may well say one or two in other words."""
    for span, readings, _ in figures(point):
        word = span.of(point)
        if word.isascii() and word.isalpha() and readings.keys().isdisjoint((0, 1, 2)):
            yield Fact("number", span, word, frozenset(readings))
