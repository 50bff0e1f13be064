"""Numbers and ranges as briefs give them: 1,200, 1.5k, two to three hundred, 两三百."""

import re

from redraft.brief.sentence import Cue
from redraft.text.numbers import IN_CHINESE, IN_ENGLISH, SCALE_WORD, last_scale, value_of

_DIGITS = (
    r"(?:\d{1,3}(?:,\d{3}){1,2}|\d\d?[ .]\d00(?= words| characters)|\d{1,7}(?:\.\d{1,2})?)(?!\d)"
)
_ENGLISH = rf"{_DIGITS}(?:k\b|{SCALE_WORD})?|{IN_ENGLISH}"
_CHINESE = rf"{_DIGITS}(?:[百千万]|[kw](?![a-z]))?|{IN_CHINESE}"

NUMBER = Cue(
    en=rf"(?P<between>\bbetween )?(?<![\w.$£€#/])(?P<low>{_ENGLISH})"
    rf"(?:(?: ?[-~—] ?|-? to |-to-| or |(?(between) and |(?!)))(?P<high>{_ENGLISH}))?",
    zh=rf"(?<![\d.第几一二两三四五六七八九十百千万])(?!(?<=数)[十百千万])(?P<low>{_CHINESE})"
    rf"(?:(?:个?字|[个句段行条])?(?:[-~—]{{1,2}}|到|至|或)(?P<high>{_CHINESE}))?",
)
_THOUSANDS = re.compile(r"[ .](?=\d{3})")
_TWO_DIGITS = re.compile(r"(.*?)([一二两三四五六七八])([二两三四五六七八九])([十百千万]?)")


def numbers_in(match: re.Match[str]) -> tuple[int, int]:
    """Like `range_of`, for readers to whom an ill-formed number is as good as none."""
    return range_of(match) or (0, 0)


def range_of(match: re.Match[str]) -> tuple[int, int] | None:
    """Both ends of a match of `NUMBER`, equal unless it is a range. None if it is ill-formed."""
    low, high = match["low"], match["high"]
    if high is None and (loose := _TWO_DIGITS.fullmatch(low)):
        # Two digits in a row are a range: 两三百 is 200 to 300.
        low, high = (loose[1] + digit + loose[4] for digit in loose.group(2, 3))
    if high is None and low in ("a couple", "a couple of"):
        return 2, 3
    first, last = (value_of(_THOUSANDS.sub("", end)) for end in (low, high or low))
    if first is None or last is None:
        return None
    # The ends may share a scale: "two to three hundred", "1-2k".
    if high and first < 10 and first * last_scale(high) < last:
        first *= last_scale(high)
    return round(first), round(last)
