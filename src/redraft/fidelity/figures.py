"""The numbers in a text, by value: "1,000", "１０００", "1k", "a thousand" and "一千" are one."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from redraft.text.spans import Span

Value = Decimal | str  # a string for a version such as 1.2.3


class Figure(NamedTuple):
    span: Span
    readings: frozenset[Value]  # "5m" may be five metres or five million
    is_fact: bool  # "47" and "three days" are; the "one" of "no one" is not


def _numbered(words: str, start: int = 0, step: int = 1) -> dict[str, int]:
    return {word: start + step * index for index, word in enumerate(words.split())}


_SPELT = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_MONTHS = _numbered("jan feb mar apr may jun jul aug sep oct nov dec", 1) | _numbered(
    "january february march april may june july august september october november december", 1
)
_IMPLIED = (
    _numbered("first second third fourth fifth sixth seventh eighth ninth tenth", 1)
    | _MONTHS
    | {"noon": 12, "dozen": 12, "half": 50, "a": 1, "an": 1}
    | dict.fromkeys(("both", "pair", "couple", "twice", "double"), 2)
)
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_SHORT_SCALES = {"k": 1000, "m": 10**6, "b": 10**9, "bn": 10**9}
_HAN_DIGITS = _numbered("零 一 二 三 四 五 六 七 八 九") | {"〇": 0, "两": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_ALL_SCALES = _SCALES | _HAN_SCALES

_DIGITS = re.compile(
    r"(?P<number>\d{1,3}(?:[,，]\d{3})++(?!\d)(?:[.．]\d++)?|\d++(?:[.．]\d++)*+)"
    r"(?:(?P<clock>[:：]00(?!\d))| ?(?P<scale>(?:hundred|thousand|[mb]illion)\b|[百千]?[万亿]|千)"
    r"|(?P<short>bn|[kmb])\b)?",
    re.IGNORECASE,
)
_NUMBER_WORD = f"(?:{'|'.join([*_SPELT, *_SCALES])})\\b"
_WORDS = re.compile(
    rf"\b(?:(?:{'|'.join(_SPELT)})\b(?:-(?:{'|'.join(list(_SPELT)[1:10])})\b)?|{_NUMBER_WORD})"
    rf"(?:(?:(?<=hundred) and |(?<=ty) |(?<=[dn]) | (?=hundred|thousand|.illion)){_NUMBER_WORD}"
    rf"(?:-{_NUMBER_WORD})?){{0,8}}",
    re.IGNORECASE,
)
_HAN_NUMBER = re.compile(
    f"[{''.join(_HAN_DIGITS)}十][{''.join(_HAN_DIGITS | _HAN_SCALES)}]{{0,15}}"
)
_UNIT = re.compile(
    r"[ -](?:(?:business |working )?(?:second|minute|hour|day|week|month|year|dollar|euro|pound|"
    r"user|customer)s?|percent|per cent|people)\b|分钟|个?小时|个?工作日|天|个月|周|年|元|名|倍",
    re.IGNORECASE,
)


def figures(text: str) -> Iterator[Figure]:
    for match in _DIGITS.finditer(text):
        yield Figure(Span(*match.span()), _readings(match, text), True)
    for match in _WORDS.finditer(text):
        is_scale_of_digits = match[0].lower() in _SCALES
        value = _spelt_value(re.split("[ -]", match[0].lower()), _SPELT, _SCALES)
        is_fact = value > 10 or (value > 1 and bool(_UNIT.match(text, match.end())))
        yield Figure(Span(*match.span()), frozenset([value]), is_fact and not is_scale_of_digits)
    for match in _HAN_NUMBER.finditer(text):
        value = _spelt_value(list(match[0]), _HAN_DIGITS, _HAN_SCALES)
        is_ordinal = text[match.start() - 1 : match.start()] in ("第", "几")
        is_fact = value > 1 and not is_ordinal and bool(_UNIT.match(text, match.end()))
        yield Figure(Span(*match.span()), frozenset([value]), is_fact)


def values(text: str, earlier: str = "") -> set[Value]:
    """Every value that the text could be said to give, so that a rewording raises no alarm."""
    given = {value for figure in figures(text) for value in figure.readings}
    # "100,200" may be two numbers, and "555 1234" one.
    given |= {Decimal(digits) for digits in re.findall(r"(?<=\d[,，])\d+|\d++(?=[,，]\d)", text)}
    phones = re.findall(r"(?<!\d)\d{2,4}(?:[ -]\d{3,4}){1,3}(?!\d)", text)
    given |= {Decimal(re.sub("[ -]", "", phone)) for phone in phones}
    # A month that the earlier text named too stands for none of its numbers: "3 March".
    named = _MONTHS.keys() & re.findall("[a-z]+", earlier.lower())
    words = set(re.findall("[a-z]+", text.lower())) - named
    return given | {Decimal(_IMPLIED[word]) for word in words & _IMPLIED.keys()}


def _readings(match: re.Match[str], text: str) -> frozenset[Value]:
    digits = unicodedata.normalize("NFKC", match["number"]).replace(",", "")
    if digits.count(".") > 1 or len(digits) > 25:
        return frozenset([digits])
    value = Decimal(digits)
    if scale := (match["scale"] or "").lower():
        for word in [scale] if scale.isascii() else scale:
            value *= _ALL_SCALES[word]
    readings = {value}
    if match["short"]:
        readings.add(value * _SHORT_SCALES[match["short"].lower()])
    is_hour = match["clock"] or re.match(r"[:：]\d\d|点", text[match.end() : match.end() + 3])
    if is_hour and 12 < value < 24:
        readings.add(value - 12)
    return frozenset(readings)


def _spelt_value(words: list[str], digits: dict[str, int], scales: dict[str, int]) -> Decimal:
    if len(words) > 2 and all(len(word) == 1 and word in digits for word in words):  # 二〇二四
        return Decimal("".join(str(digits[word]) for word in words))
    group_from = 10**4 if "万" in scales else 1000
    total = group = pending = 0
    for word in words:
        if word in digits:
            pending += digits[word]
        elif scales.get(word, 0) >= group_from:
            total, group, pending = total + (group + pending or 1) * scales[word], 0, 0
        elif word in scales:
            group, pending = group + (pending or 1) * scales[word], 0
    return Decimal(total + group + pending)
