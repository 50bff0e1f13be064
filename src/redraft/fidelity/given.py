"""The dates, figures and names that a brief gives, and whether a text has them unchanged.

A small Critic does not notice that 16:00 has become the 16th, so these are for code.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redraft.fidelity.facts import Mentions, facts, letters
from redraft.fidelity.figures import quantities
from redraft.fidelity.moments import moments
from redraft.text.document import parsed
from redraft.text.spans import Span, covers, masked, merged
from redraft.text.stems import stems

# One capitalised word may only say where the text goes, as in "a LinkedIn post".
_NAME = re.compile(r"(?<=[\w,:] )[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+)+")
_BEFORE_A_DATE = re.compile(
    r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,? (?:the )?|\d{4} ?年)\Z"
)
_AFTER_A_DATE = re.compile(r",? (?:19|20)\d\d\b|[（(，]?(?:星期|周)[一二三四五六日天][）)]?")


class Alteration(NamedTuple):
    given: str
    span: Span  # of what the text has in its place


def altered(brief: str, text: str) -> Iterator[Alteration]:
    """Where the text lacks one of the brief's, and has another of the same sort that is new."""
    given, written = (list(moments(parsed(each).prose)) for each in (brief, text))
    known, said = ({(it.kind, it.value) for it in each} for each in (given, written))
    for lost in (it for it in given if (it.kind, it.value) not in said):
        for new in written:
            if new.kind == lost.kind and (new.kind, new.value) not in known:
                yield Alteration(lost.span.of(brief), new.span)
                break
    as_given = {(it.kind, it.value): it.span.of(brief) for it in given}
    for date in (it for it in written if it.kind == "date" and (it.kind, it.value) in known):
        whole = _with_year_and_weekday(text, date.span)
        around = f"{text[whole.start : date.span.start]} {text[date.span.end : whole.end]}"
        added = re.findall(r"\d{4}|[A-Z][a-z]{2}|周.", around.replace("星期", "周"))
        if any(each.lower() not in brief.replace("星期", "周").lower() for each in added):
            yield Alteration(as_given[date.kind, date.value], whole)
    # The answer to a question may well be a new figure.
    if not re.search("[?？]", brief):
        yield from _altered_amounts(brief, text)


def _with_year_and_weekday(text: str, date: Span) -> Span:
    """Models make up both."""
    before = _BEFORE_A_DATE.search(text, max(0, date.start - 30), date.start)
    after = _AFTER_A_DATE.match(text, date.end)
    return Span(before.start() if before else date.start, after.end() if after else date.end)


def _altered_amounts(brief: str, text: str) -> Iterator[Alteration]:
    given, written = quantities(parsed(brief).prose), quantities(parsed(text).prose)
    news = [it for value, found in written.items() if value not in given for it in found]
    for lost in (it for value, found in given.items() if value not in written for it in found):
        subject = stems(lost.nearby) - stems(lost.span.of(brief))
        for new in news if lost.is_amount else ():
            if new.measure.units & lost.measure.units and subject & stems(new.nearby):
                yield Alteration(lost.span.of(brief), new.span)
                break


def lacking(point: str, text: str) -> list[str]:
    """The point's dates, times, figures, addresses and names that the text does not have."""
    document, mentions = parsed(point), Mentions(text)
    said = {(it.kind, it.value) for it in moments(parsed(text).prose)}
    wanted = list(moments(document.prose))
    missing = [it.span.of(point) for it in wanted if (it.kind, it.value) not in said]
    timed = merged(it.span for it in wanted)
    missing += [
        fact.text
        for fact in facts(document, own_text=True)
        if fact.kind in ("number", "link")
        and not covers(timed, fact.span.start)
        and fact not in mentions
    ]
    names = _NAME.findall(masked(point, timed))
    return missing + [name for name in names if letters(name) not in letters(text)]
