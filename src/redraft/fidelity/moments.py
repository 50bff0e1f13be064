"""Dates and times of day, by value: "3pm", "15:00" and "下午三点" are the same."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from redraft.text.numbers import value_of
from redraft.text.spans import Span

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b"
)
_UNTIL = r" ?(?:[-–~～至到]|to|and) ?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b(?![:.,]\d)"
_DAYS = rf"(?P<days>{_DAY}(?:{_UNTIL}{_DAY}(?! ?[ap]\.?m\b| (?-i:[A-Z])[a-z]{2}))?)"
_SMALL = r"(?<![\d零一二两三四五六七八九十])(?:\d{1,2}|[零一二两三四五六七八九十]{1,3})"
_DATES = (
    rf"(?<![\d.,:])(?P<days>{_DAY}(?:{_UNTIL}{_DAY})?) (?:of )?{_MONTH}",
    rf"\b{_MONTH}\.? (?:the )?{_DAYS}",
    rf"(?P<month>{_SMALL}) ?月 ?(?P<days>{_SMALL}(?: ?[日号]?{_UNTIL}{_SMALL})?) ?[日号]",
)
_HALF = r"[ap](?=\.?m\b)"
_PERIOD = "(?:(?P<half>[早上中下傍晚夜凌][上午晚里晨间]) ?)?"
_TIMES = (
    rf"{_PERIOD}(?<![\d.:：])(?P<hour>\d{{1,2}})[:：](?P<minute>\d\d)(?!\d)"
    rf"(?: ?(?P<after>{_HALF})\.?m)?",
    # The 2 of "2-4pm" is a time too.
    rf"(?<![\d.:：])(?P<hour>\d{{1,2}})(?:\.(?P<minute>\d\d))?(?: ?(?P<after>{_HALF})\.?m"
    rf"| o['’]clock|(?={_UNTIL}\d{{1,2}}(?:[:.]\d\d)? ?{_HALF}))",
    r"\b(?P<after>noon|midday|midnight)\b",
    # Without a sign of the time of day, 三点 may be "three points".
    rf"{_PERIOD}(?<![第分])(?P<hour>{_SMALL}) ?[点时]"
    rf"(?: ?(?P<minute>半|[一三]刻|{_SMALL}(?= ?分)|\d\d(?!\d))分?"
    r"|(?(half)|(?:(?<=\d.)|(?<!一.)(?=[钟整到至前后开准在]))))",
)
_MINUTES = {"半": 30, "一刻": 15, "三刻": 45}


class Moment(NamedTuple):
    kind: Literal["date", "time"]
    # The month and day, or the hour and minute. "9:00" may be in the morning or the evening.
    readings: frozenset[tuple[int, int]]
    span: Span

    def resembles(self, other: "Moment") -> bool:
        """Whether a slip could turn one into the other: they differ in just one part."""
        turn = 12 if self.kind == "time" else 99
        return self.kind == other.kind and any(
            a % turn == c % turn or (self.kind == "date" and b == d)
            for a, b in self.readings
            for c, d in other.readings
        )


def moments(prose: str) -> list[Moment]:
    return [*_dates(prose), *_times(prose)]


def absent_from(others: Iterable[Moment], sought: Iterable[Moment]) -> list[Moment]:
    """Those that are sought, and that none of the others can mean."""
    known = {(it.kind, reading) for it in others for reading in it.readings}
    return [it for it in sought if all((it.kind, each) not in known for each in it.readings)]


def _dates(prose: str) -> Iterator[Moment]:
    for pattern in _DATES:
        for match in re.finditer(pattern, prose, re.IGNORECASE):
            name = match["month"][:3].lower()
            month = _MONTHS.index(name) + 1 if name in _MONTHS else _number(name)
            for day in re.findall(_SMALL, match["days"]):
                yield Moment("date", frozenset({(month, _number(day))}), Span(*match.span()))


def _times(prose: str) -> Iterator[Moment]:
    for pattern in _TIMES:
        for match in re.finditer(pattern, prose, re.IGNORECASE):
            said = {name: words.lower() for name, words in match.groupdict("").items()}
            hour, minute = _number(said.get("hour", "12")), said.get("minute", "")
            minutes = _MINUTES.get(minute) or _number(minute or "0")
            hours = _hours(hour, said.get("after") or said.get("half", ""))
            if hour <= 24:
                yield Moment("time", frozenset((h, minutes) for h in hours), Span(*match.span()))


def _hours(hour: int, half: str) -> set[int]:
    if hour > 12 or hour == 0:
        return {hour % 24}
    if half in ("a", "midnight") or half[:1] in ("早", "上", "凌"):
        return {hour % 12}
    is_later = half in ("p", "noon", "midday") or (half[:1] in ("下", "傍", "晚") and hour < 12)
    return {hour % 12 + 12} if is_later else {hour % 12, hour % 12 + 12}


def _number(written: str) -> int:
    return int(value_of(written) or 0)
