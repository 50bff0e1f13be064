"""The numbers in a text, by value: "1,000", "１０００", "1k", "a thousand" and "一千" are one."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from redraft.fidelity.units import Quantity, quantity_at
from redraft.text.numbers import IN_CHINESE, IN_ENGLISH, SCALE_WORD, value_of
from redraft.text.spans import Span

Value = Decimal | str  # a string for a version such as 1.2.3


class Figure(NamedTuple):
    span: Span
    readings: dict[Value, int]  # with where each ends: "5m" is five metres or five million
    is_fact: bool  # "47" and "three days" are; the "one" of "no one" is not


def _numbered(words: str) -> dict[str, int]:
    return {word: number for number, word in enumerate(words.split(), start=1)}


_MONTHS = _numbered("jan feb mar apr may jun jul aug sep oct nov dec") | _numbered(
    "january february march april may june july august september october november december"
)
_IMPLIED = (
    _numbered("first second third fourth fifth sixth seventh eighth ninth tenth")
    | _MONTHS
    | {"noon": 12, "dozen": 12, "half": 50, "a": 1, "an": 1, "hundred": 100, "thousand": 1000}
    | dict.fromkeys(("both", "pair", "couple", "twice", "double"), 2)
)

_DIGITS = re.compile(
    r"(?P<number>\d{1,3}(?:[,，]\d{3})++(?!\d)(?:[.．]\d++)?|\d++(?:[.．]\d++)*+)"
    rf"(?:(?P<clock>[:：]00(?!\d))|(?P<scale>{SCALE_WORD}| ?(?:[百千]?[万亿]|万亿|千)++)"
    r"|(?P<short>bn|[kmb])\b)?",
    re.IGNORECASE,
)
_WORDS = re.compile(rf"\b(?:{IN_ENGLISH})", re.IGNORECASE | re.ASCII)
_HAN_NUMBER = re.compile(
    f"(?![百千万亿]){IN_CHINESE}(?:点[零一二三四五六七八九]{{1,4}}(?![十刻]))?"
)
_THREES = re.compile(r"[1-9]\d\d(?:[,，][1-9]\d\d)+")
_NUMBERED_THINGS = re.compile(
    r"(?:\b(?:room|page|number|line|route|flight|gate|seat|code|port|item|unit|suite)s:? "
    r"|房间|编号)$",
    re.IGNORECASE,
)
_KILO = re.compile("(?<=千)[克米瓦卡焦赫伏]")
_COUNTED = re.compile(
    r"[ -](?:(?:business |working )?(?:second|minute|hour|day|week|month|year|dollar|euro|pound|"
    r"user|customer)s?|percent|per cent|people)\b|分钟|个?小时|个?工作日|天|个月|周|年|元|名|倍",
    re.IGNORECASE,
)
_LONGEST_NUMBER = 25


def figures(text: str) -> Iterator[Figure]:
    for match in _DIGITS.finditer(text):
        if _is_a_list(match):
            for at in range(match.start(), match.end(), 4):
                yield Figure(Span(at, at + 3), {Decimal(text[at : at + 3]): at + 3}, True)
        else:
            yield Figure(Span(*match.span()), _readings(match), True)
    for match in _WORDS.finditer(text):
        if (value := value_of(match[0])) is not None:
            is_vague = match[0].lower().startswith(("a ", "half "))
            is_fact = value > 10 or (value > 1 and bool(_COUNTED.match(text, match.end())))
            yield Figure(Span(*match.span()), {value: match.end()}, is_fact and not is_vague)
    for match in _HAN_NUMBER.finditer(text):
        if (value := value_of(match[0])) is not None:
            is_ordinal = text[match.start() - 1 : match.start()] in ("第", "几")
            is_fact = value > 1 and not is_ordinal and bool(_COUNTED.match(text, match.end()))
            yield Figure(Span(*match.span()), {value: match.end()} | _in_kilos(match), is_fact)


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


def altered_quantities(
    old: str, new: str, *, knows_the_words: bool
) -> Iterator[tuple[Quantity, Quantity]]:
    """Where a number is still there, but with another sign, unit or currency."""
    before, after = quantities(old), quantities(new)
    for value, were in before.items():
        gained = _surplus(after.get(value, []), were)
        for was in _surplus(were, after.get(value, [])):
            changed = [now for now in gained if now.alters(was, knows_the_words=knows_the_words)]
            if changed and len(changed) == len(gained):
                yield was, changed[0]


def quantities(prose: str) -> dict[Value, list[Quantity]]:
    found = defaultdict(list)
    for span, readings, is_fact in figures(prose):
        for value, end in readings.items():
            quantity = quantity_at(prose, Span(span.start, end))
            if is_fact or quantity.measure.units:
                found[value].append(quantity)
    return found


def _surplus(these: list[Quantity], those: list[Quantity]) -> list[Quantity]:
    """One for each measure that the first list has more often."""
    extra = Counter(it.measure for it in these) - Counter(it.measure for it in those)
    places = {it.nearby for it in those}
    moved_last = sorted(these, key=lambda it: it.nearby not in places)
    return list({it.measure: it for it in moved_last if it.measure in extra}.values())


def _is_a_list(match: re.Match[str]) -> bool:
    """Whether the commas part numbers, as in "Rooms 101,205", and do not group thousands."""
    text, start = match.string, match.start()
    if not _THREES.fullmatch(match[0]) or text[start - 1 : start] in tuple("$£€¥￥"):
        return False
    numbers = [int(digits) for digits in re.findall(r"\d+", match[0])]
    is_a_run = all(0 < later - earlier <= 10 for earlier, later in pairwise(numbers))
    is_named = _NUMBERED_THINGS.search(text, max(0, start - 12), start)
    return is_a_run or bool(is_named or text.startswith(("室", "号", "房"), match.end()))


def _readings(match: re.Match[str]) -> dict[Value, int]:
    digits = unicodedata.normalize("NFKC", match["number"]).replace(",", "")
    is_plain = digits.count(".") < 2 and len(match[0]) <= _LONGEST_NUMBER
    value = value_of(digits + (match["scale"] or "")) if is_plain else None
    if value is None:
        return {digits: match.end()}
    readings: dict[Value, int] = {value: match.end("number") if match["short"] else match.end()}
    if match["short"] and (scaled := value_of(match[0])):
        readings[scaled] = match.end()
    following = match.string[match.end() : match.end() + 3]
    if (match["clock"] or re.match(r"[:：]\d\d|点", following)) and 12 < value < 24:
        readings[value - 12] = match.end()
    return readings | _in_kilos(match)


def _in_kilos(match: re.Match[str]) -> dict[Value, int]:
    """五千米 is five kilometres as well as five thousand metres."""
    value = _KILO.match(match.string, match.end()) and value_of(match[0][:-1])
    return {value: match.end() - 1} if value else {}
