"""A model's reading of one rule, as a check. Code accepts it only if the rule's words bear it out.

The prompt macro `rule_kinds` explains `ITEM` to the model.
"""

import re
from collections.abc import Iterator
from math import ceil, floor
from typing import Any

from redraft.brief import implied_lengths as implied
from redraft.calls.exchange import TEXT, list_of, one_of, record
from redraft.calls.reading import texts
from redraft.checks.check import Check, Part
from redraft.errors import InputError
from redraft.text.fields import field_name
from redraft.text.language import is_chinese
from redraft.text.numbers import IN_CHINESE, value_of
from redraft.text.places import locate

_SIZES = ("words", "characters", "seconds")
_OF_WORDS = ("phrase", "start", "end")
# Kinds that run a program or a pattern are not for a model to choose.
_KINDS = (
    *_SIZES,
    *_OF_WORDS,
    *("sentences", "paragraphs", "lines", "items", "headings", "fields", "symbol", "emoji"),
    *("hashtags", "emphasis", "placeholders", "postscripts", "uppercase", "lowercase"),
    *("title_case", "sentence_case", "spelling", "language", "json", "grade"),
)
_BOUND = {"type": ["number", "null"]}
ITEM = record(
    quote=TEXT,
    count=one_of(*_KINDS),
    of=list_of(TEXT),
    within=TEXT,
    min=_BOUND,
    max=_BOUND,
    bounds=one_of("exact", "about", "percent"),
)

_SLACK = 0.1  # of "about"
_PLATFORM_LIMITS = {check.max or 0 for check in (implied.TWEET, implied.SMS, implied.CHINESE_SMS)}
_NAMED_SHARES = {25, 33, 50, 66, 67, 75, 100, 200, 300}  # a quarter, half, the same, double
_NUMBER = re.compile(rf"\d+(?:[,.]\d{{3}})*(?:\.\d+)?k?|{IN_CHINESE}")
_SPELT_IN = ("en", "de", "es", "fr", "it", "nl", "pt")
_TIMES = {"twice": 2, "thrice": 3, "zweimal": 2}


def check_from(item: object, text: str, original: str | None = None) -> Check | None:
    """The check, if `text` has the item's quote, and the quote its numbers.

    `original` is the text that a length in per cent is relative to.
    """
    if not isinstance(item, dict) or item.get("count") not in _KINDS:
        return None
    place = locate(text, " ".join(texts(item.get("quote"))))
    if place is None:
        return None
    kind, quote, of = item["count"], place.of(text), _strings(item.get("of"))
    try:
        low, high = _bounds(item, quote, text, original)
        if kind in _OF_WORDS and not all(_is_given(each, text) for each in of):
            return None
        if is_relative := kind in _SIZES and item.get("bounds") == "percent":
            of = ()
        return Check(
            count="words" if kind == "seconds" or is_relative else kind,
            of=tuple(map(field_name, of)) if kind == "fields" else of,
            within=_part(" ".join(texts(item.get("within")))),
            min=low,
            max=high,
            quote=quote,
            by_model=True,
        )
    except (InputError, ValueError):
        return None


def _strings(value: object) -> tuple[str, ...]:
    return tuple(each for each in texts(value) if len(each) <= 300)


def _is_given(phrase: str, text: str) -> bool:
    """A brief may name a mark, such as a question's, without showing it."""
    return not any(map(str.isalnum, phrase)) or locate(text, phrase) is not None


def _part(within: str) -> Part | None:
    unit, _, which = (each.strip() for each in within.partition(":"))
    if unit == "field":
        return Part(unit="field", name=field_name(which))
    return Part.model_validate({"unit": unit, "number": which or None}) if unit else None


def _bounds(
    item: dict[str, Any], quote: str, text: str, original: str | None
) -> tuple[int | None, int | None]:
    """Raises ValueError where a bound does not come from the quote."""
    kind, manner = item["count"], item.get("bounds")
    low, high = (None if item.get(end) is None else float(str(item[end])) for end in ("min", "max"))
    allowed = set(_allowed(kind, manner, quote))
    if any(bound is not None and bound not in allowed for bound in (low, high)):
        raise ValueError
    if manner == "percent" and kind in _SIZES:
        return _range(_relative(low, high, original or _pasted(item, text)))
    if manner == "about":
        low, high = low or high, high or low
    if kind == "seconds":
        return _range(implied.speaking_length(low, high, "zh" if is_chinese(quote) else "en"))
    # "A 100-word story" is not meant to the word.
    is_loose = manner == "about" or (
        low == high and kind in _SIZES and "exact" not in quote.lower()
    )
    slack = _SLACK if is_loose else 0
    return (
        None if low is None else ceil(round(low * (1 - slack), 6)),
        None if high is None else floor(round(high * (1 + slack), 6)),
    )


def _relative(low: float | None, high: float | None, original: str) -> Check | None:
    if low and high:
        middle = (low + high) / 2
        margin = (high - middle) / middle or None
        return implied.relative_length(original, middle / 100, "about", margin)
    return implied.relative_length(
        original, (low or high or 0) / 100, "at_least" if low else "at_most"
    )


def _range(check: Check | None) -> tuple[int | None, int | None]:
    if check is None:
        raise ValueError
    return check.min, check.max


def _allowed(kind: str, manner: object, quote: str) -> Iterator[float]:
    stated = numbers(quote)
    if manner == "percent" and kind in _SIZES:
        yield from _NAMED_SHARES
        for n in (*stated, *(10 * n for n in stated)):  # 三成 is three tenths
            yield from (n, 100 - n, 100 + n, 10 * n)
        return
    for n in stated:
        yield from (n, n - 1, n + 1)  # "under 50" is at most 49
        yield from (60 * n,) if kind == "seconds" else ()
    yield from (0,) if kind in _SIZES else (0, 1)
    yield from {"characters": _PLATFORM_LIMITS, "seconds": (30, 60)}.get(kind, ())


def numbers(quote: str) -> set[float]:
    """Those that the words state, in digits or spelt out."""
    from text_to_num import alpha2digit  # type: ignore[import-untyped]

    words = quote.lower()
    in_digits = " ".join(alpha2digit(words, language, threshold=0) for language in _SPELT_IN)
    # 1.200 is a German thousand, and no limit has three decimals.
    written = (re.sub(r"\.(?=\d{3})", "", number) for number in _NUMBER.findall(in_digits))
    stated = {float(value) for number in written if (value := value_of(number)) is not None}
    return stated | {n for word, n in _TIMES.items() if word in words}


def _pasted(item: dict[str, Any], text: str) -> str:
    """The text in the brief, by its first and last words."""
    ends = _strings(item.get("of"))
    first = locate(text, ends[0]) if ends else None
    last = first and locate(text[first.start :], ends[-1])
    if not (first and last):
        raise ValueError
    return text[first.start : first.start + last.end]
