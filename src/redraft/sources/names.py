"""Names and weekdays that a claim has in the place of its passage's."""

import re
from collections.abc import Iterator
from functools import lru_cache

from redraft.fidelity.moments import moments
from redraft.messages import Message
from redraft.sources.evidence import Evidence, Fault, share
from redraft.sources.passages import Excerpt, SourceText
from redraft.sources.retrieval import terms
from redraft.text.document import HAN
from redraft.text.spans import Span
from redraft.text.stems import stems

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(
    r"\b((?:mon|tues|wednes|thurs|fri|satur|sun)days?|(?-i:Mon|Tues?|Wed|Thur?s?|Fri|Sat|Sun))\b"
    r"|(?:星期|礼拜|(?<![一两每\d])周|(?<=每)周)([一二三四五六日天])(?![次天个些起直定])",
    re.IGNORECASE,
)
# From these a weekday may follow without being named.
_SOME_DAYS = re.compile(
    r"week(?:end|day)|daily|every day|day ?(?:[-–]|to|through) ?\w+day|\d, \d{4}|\d \w+ \d{4}"
    r"|周末|工作日|每[天日]|[至到](?:周|星期)|\d{4}[年/-]\d+[月/-]\d",
    re.IGNORECASE,
)
_CAPITALISED = re.compile(r"\b[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+)*\b")
_TOKEN = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
_APART = 25  # characters, within which two names may be those of one thing


def weekdays(text: str) -> list[tuple[int, Span]]:
    """Each with its number, from 0 for Monday."""
    return [
        (
            _DAYS.index(it[1][:3].lower()) if it[1] else min("一二三四五六日天".index(it[2]), 6),
            Span(*it.span()),
        )
        for it in _WEEKDAY.finditer(text)
    ]


def placed_names(text: str) -> list[Span]:
    """Runs of capitalised words, and what the segmenter takes for a Chinese name."""
    found = [Span(*match.span()) for match in _CAPITALISED.finditer(text) if stems(match[0])]
    if re.search(f"[{HAN}]", text):
        import rjieba

        start = 0
        for word, kind in rjieba.tag(text):
            start = text.index(word, start) + len(word)
            if kind in ("nr", "nrfg", "ns", "nt") and len(word) > 1:
                found.append(Span(start - len(word), start))
    return found


def names(text: str) -> list[str]:
    return [span.of(text) for span in placed_names(text)]


def stand_together(first: str, second: str, evidence: Evidence) -> bool:
    """Whether a source sets them side by side, as it does a person's name and title."""
    ours, theirs = (re.escape((names(it) or it.split())[-1].split()[-1]) for it in (first, second))
    gap = rf"(?:(?!\b(?:and|or)\b)[^.。；;、和与\n]){{0,{_APART}}}"
    pattern = re.compile(f"{ours}{gap}{theirs}|{theirs}{gap}{ours}", re.IGNORECASE)
    return any(pattern.search(source.text) for source in evidence.whole.sources)


def faults(claim: str, evidence: Evidence) -> Iterator[Fault]:
    for day, span in weekdays(claim):
        said, known = span.of(claim), map(_days_in, evidence.whole.sources)
        if rival := _other_day(claim, day, evidence):
            reason = Message("claims.reason.figure", said=said, given=rival[0])
            yield Fault("contradicted", reason, rival[1])
        elif not evidence.mentions(_SOME_DAYS) and not any(day in days for days in known):
            yield Fault("unsupported", Message("claims.reason.absent", said=said))
    if evidence.cited:
        yield from _replaced(claim, evidence)


@lru_cache(maxsize=16)
def _days_in(source: SourceText) -> set[int]:
    return {day for day, _ in weekdays(source.text)}


def _other_day(claim: str, day: int, evidence: Evidence) -> tuple[str, Excerpt] | None:
    """The weekday that a passage gives to the very date which the claim gives this one."""
    dates = [date for its_day, _, date in _dated(claim) if its_day == day]
    given = {
        other: (span.of(passage.text), passage)
        for passage in evidence.cited
        for other, span, date in _dated(passage.text)
        if any(date & it for it in dates)
    }
    return None if day in given else next(iter(given.values()), None)


def _dated(text: str) -> Iterator[tuple[int, Span, frozenset[tuple[int, int]]]]:
    """Each weekday that stands beside a date, with that date's readings."""
    for day, span in weekdays(text):
        for it in moments(text):
            gap = text[min(span.end, it.span.end) : max(span.start, it.span.start)]
            if it.kind == "date" and not gap.strip(" ,，(（"):
                yield day, span, it.readings


def _replaced(claim: str, evidence: Evidence) -> Iterator[Fault]:
    """The claim follows its passage closely, but has another name between the same two words."""
    passage = evidence.cited[0]
    slots = {
        _slot(passage.text, span): span.of(passage.text) for span in placed_names(passage.text)
    }
    for span in placed_names(claim):
        said, given = span.of(claim), slots.get(_slot(claim, span), "")
        ours, theirs = set(terms(said)), set(terms(given))
        rest, there = set(terms(claim)) - ours, set(terms(passage.text))
        # Any word may open a sentence with a capital.
        is_plain = span.start == 0 and said.isascii() and not (" " in said and " " in given)
        if not given or is_plain or abs(said.count(" ") - given.count(" ")) > 1:
            continue
        if any(span == it for _, it, _ in _dated(claim)):
            continue  # it is judged by its date
        if ours <= there or theirs <= ours | rest or ours & theirs:
            continue
        others = (words for it in evidence.related if ours <= (words := set(terms(it.text))))
        is_close = share(rest, there) >= 0.8 and all(share(rest, it) < 0.6 for it in others)
        if is_close and not ours & there and not stand_together(said, given, evidence):
            yield Fault(
                "contradicted", Message("claims.reason.name", said=said, given=given), passage
            )


def _slot(text: str, span: Span) -> tuple[str, ...]:
    before = _TOKEN.findall(text[: span.start].lower())[-1:]
    return (*before, "", *_TOKEN.findall(text[span.end :].lower())[:1])
