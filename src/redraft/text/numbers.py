"""The value of a number, however it is written: 1,200, 1.5k, two hundred, a dozen, 一千五, 3万."""

import re
import unicodedata
from decimal import Decimal

_ONES = "one|two|three|four|five|six|seven|eight|nine"
_UNDER_A_HUNDRED = (
    rf"(?:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[ -](?:{_ONES}))?|zero"
    rf"|{_ONES}|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen)\b"
)

# Patterns in lower case, for whoever looks for numbers. What they match is for `value_of`.
SCALE_WORD = r"[ -](?:dozen|hundred|thousand|million|billion)\b"
IN_ENGLISH = (
    rf"(?:{_UNDER_A_HUNDRED}|a couple(?: of)?\b|a pair of\b|(?:a )?single\b"
    rf"|(?:half )?a(?={SCALE_WORD}))"
    # "Two hundred and three hundred" is two numbers.
    rf"(?:{SCALE_WORD}(?:[ -]{_UNDER_A_HUNDRED}|(?<=hundred) and {_UNDER_A_HUNDRED}(?![ -]hundred)"
    rf"| and {_UNDER_A_HUNDRED}(?!{SCALE_WORD}))?){{0,4}}"
)
IN_CHINESE = "[零〇一二两三四五六七八九十百千万亿]{1,16}"

_SCALES = (
    {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
    | {"k": 1000, "w": 10**4, "m": 10**6, "b": 10**9, "bn": 10**9}
    | {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
)
_FACTORS = {"half": 0.5, "couple": 2, "pair": 2, "a": 1, "single": 1, "of": 1} | _SCALES
_PIECES = re.compile(r"\d[\d,]*(?:\.\d+)?|[a-z]+|\w")


def value_of(number: str) -> Decimal | None:
    """None where the words make no one number, as in "two hundred six hundred" or 两三百."""
    pieces = _PIECES.findall(unicodedata.normalize("NFKC", number).lower())
    factor = Decimal(1)
    while pieces and pieces[-1] in _FACTORS and not _adds_up(pieces):
        factor *= Decimal(_FACTORS[pieces.pop()])
    try:
        return _count(pieces) * factor
    except ValueError:
        return None


def last_scale(number: str) -> int:
    """100 for "three hundred", and 1 for "three"."""
    return _SCALES.get(_PIECES.findall(number)[-1], 1)


def _adds_up(pieces: list[str]) -> bool:
    """Whether the last scale bears on only a part of the number, as in 一千五百."""
    return any(piece not in _FACTORS for piece in pieces[1:-1])


def _count(pieces: list[str]) -> Decimal:
    if not pieces:
        return Decimal(1)
    if pieces[0][0].isdecimal():
        return Decimal(pieces[0].replace(",", ""))
    if pieces[0].isascii():
        from text_to_num import text2num  # type: ignore[import-untyped]

        return Decimal(text2num(" ".join(pieces).removeprefix("a "), "en"))
    # Nearly every Chinese brief has a 一, and cn2an takes a quarter of a second to import.
    if len(pieces) == 1:
        return Decimal(int(unicodedata.numeric(pieces[0].replace("两", "二"))))
    from cn2an import cn2an  # type: ignore[import-untyped]

    understood_one = "一" if pieces[0] in _SCALES and pieces[0] != "十" else ""  # 千五 is 一千五
    return Decimal(cn2an(understood_one + "".join(pieces), "normal"))
