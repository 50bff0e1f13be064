"""Dates and times of day, by value: "3pm", "15:00" and "三点" are one, and "三点半" is another."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from redraft.text.numbers import value_of
from redraft.text.spans import Span

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b(?![:.,]\d)"
_SMALL = r"(?<![\d零一二两三四五六七八九十])(?:\d{1,2}|[零一二两三四五六七八九十]{1,3})"
_DATES = (
    rf"(?<![\d.,:]){_DAY} (?:of )?{_MONTH}",
    rf"\b{_MONTH}\.? (?:the )?{_DAY}",
    rf"(?P<month>{_SMALL}) ?月 ?(?P<day>{_SMALL}) ?[日号]",
)
_TIMES = (
    r"(?<![\d.:：])(?P<hour>\d{1,2})(?:[:：](?P<minute>\d\d)(?!\d)(?: ?[ap]\.?m\b)?"
    r"|(?:\.(?P<dotted>\d\d))? ?(?:[ap]\.?m\b|o['’]clock))",
    # 一点 is also "a little", and 三点建议 "three suggestions".
    rf"(?!(?<![午晨上])一[点时])(?P<hour>{_SMALL}) ?[点时](?!建议|要求|意见|内容|原因|注意)"
    rf"(?: ?(?P<minute>半|[一三]刻|{_SMALL}(?= ?分)|\d\d(?!\d)))?分?",
)
_MINUTES = {"半": 30, "一刻": 15, "三刻": 45}


class Moment(NamedTuple):
    kind: Literal["date", "time"]
    value: tuple[int, int]  # the month and day, or the hour on a twelve-hour clock and the minute
    span: Span


def moments(prose: str) -> Iterator[Moment]:
    for pattern in _DATES:
        for match in re.finditer(pattern, prose, re.IGNORECASE):
            name = match["month"][:3].lower()
            month = _MONTHS.index(name) + 1 if name in _MONTHS else _number(name)
            yield Moment("date", (month, _number(match["day"])), Span(*match.span()))
    for pattern in _TIMES:
        for match in re.finditer(pattern, prose, re.IGNORECASE):
            hour, minute = (
                _number(match["hour"]),
                match["minute"] or match.groupdict().get("dotted"),
            )
            if hour <= 24:
                minutes = _MINUTES.get(minute or "") or _number(minute or "0")
                yield Moment("time", (hour % 12, minutes), Span(*match.span()))


def _number(written: str) -> int:
    return int(value_of(written) or 0)
