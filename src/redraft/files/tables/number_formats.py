"""A workbook's numbers as Excel shows them: 7 formatted as "000" is the id "007".

Dates are the exception. How Excel shows them depends on the reader's country, so they become
ISO 8601, which no reader or model can take for another day.
"""

import math
import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext

# Quoted text, an escaped character, a [colour] or [$€-407], padding, or any one character.
_TOKEN = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].|.')
_DIGITS = ("0", "#", "?")
# Conditions, scientific notation, fractions and scaling by thousands.
_UNSUPPORTED = re.compile(r"General|@|\[[<>=]|E[+-]|[?#]/|[0#],(?![0#])", re.IGNORECASE)


def as_shown(value: object, number_format: str | None) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float() if math.isfinite(value):
            return _number(
                Decimal(f"{value:.15g}" if isinstance(value, float) else value),
                number_format or "General",
            )
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime():
            return f"{value.date()} {as_shown(value.time(), None)}"
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case _:
            return str(value)


def _number(number: Decimal, number_format: str) -> str:
    sections: list[list[str]] = [[]]  # for positive numbers; negative ones; zero
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    has_own_sign = number < 0 and len(sections) > 1
    tokens = sections[1] if has_own_sign else sections[0]
    places = [place for place, token in enumerate(tokens) if token in _DIGITS]
    if not places or _UNSUPPORTED.search("".join(t for t in tokens if t[0] not in '"\\_*')):
        return f"{number:f}"
    start = places[0] - (tokens[places[0] - 1 : places[0]] == ["."])
    before, body, after = tokens[:start], tokens[start : places[-1] + 1], tokens[places[-1] + 1 :]
    digits = _digits(abs(number) * (100 if "%" in tokens else 1), body)
    sign = "-" if number < 0 and not has_own_sign else ""
    return (sign + "".join([*map(_literal, before), digits, *map(_literal, after)])).strip()


def _digits(number: Decimal, pattern: list[str]) -> str:
    point = pattern.index(".") if "." in pattern else len(pattern)
    whole_pattern, fraction_pattern = pattern[:point], pattern[point + 1 :]
    with localcontext(rounding=ROUND_HALF_UP):
        rounded = f"{number:.{sum(token in _DIGITS for token in fraction_pattern)}f}"
    whole, _, fraction = rounded.partition(".")
    fraction = fraction.rstrip("0").ljust(fraction_pattern.count("0"), "0")
    if "," in whole_pattern:
        whole = f"{int(whole):,}"
    else:
        whole = _filled(whole_pattern, whole.zfill(whole_pattern.count("0")))
    return f"{whole}.{fraction}" if fraction else whole


def _filled(pattern: list[str], digits: str) -> str:
    """Digits set into a pattern such as 000-0000, from the right."""
    left = list(digits)
    shown = [
        (left.pop() if left else "") if token in _DIGITS else _literal(token)
        for token in reversed(pattern)
    ]
    return "".join([*left, *reversed(shown)])


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')
