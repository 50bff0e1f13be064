"""Numbers and ranges as people write them: 1,200, 1.5k, two hundred, a dozen, 一千五, 两三百."""

import re

from redraft.brief.sentence import Cue, Language

_UP_TO_NINETEEN = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = (
    {word: value for value, word in enumerate(_UP_TO_NINETEEN.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
    | {"single": 1, "couple": 2, "pair": 2, "half": 0.5, "两": 2, "俩": 2, "〇": 0}
    | {digit: value for value, digit in enumerate("零一二三四五六七八九")}
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "k": 1000} | {
    "十": 10,
    "百": 100,
    "千": 1000,
    "万": 10_000,
    "w": 10_000,
}

_DIGITS = (
    r"(?:\d{1,3}(?:,\d{3}){1,2}|\d\d?[ .]\d00(?= words| characters)|\d{1,7}(?:\.\d{1,2})?)(?!\d)"
)
_SMALL = (
    rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{'|'.join(_UP_TO_NINETEEN.split()[1:10])}))?"
    rf"|{_UP_TO_NINETEEN.replace(' ', '|')})\b"
)
_SCALE = r"[ -](?:hundred|thousand|dozen)\b"
_ENGLISH = (
    rf"{_DIGITS}(?:k\b|{_SCALE})?"
    rf"|(?:{_SMALL}|a couple(?: of)?\b|a pair of\b|(?:a )?single\b|(?:half )?a(?={_SCALE}))"
    rf"(?:{_SCALE}(?:(?: and)?[ -]{_SMALL})?){{0,2}}"
)
_CHINESE = rf"{_DIGITS}(?:[百千万]|[kw](?![a-z]))?|[零〇一二两三四五六七八九十百千万]{{1,9}}"

NUMBER = Cue(
    en=rf"(?P<between>\bbetween )?(?<![\w.$£€#/])(?P<low>{_ENGLISH})"
    rf"(?:(?: ?[-~—] ?|-? to |-to-| or |(?(between) and |(?!)))(?P<high>{_ENGLISH}))?",
    zh=rf"(?<![\d.第几一二两三四五六七八九十百千万])(?!(?<=数)[十百千万])(?P<low>{_CHINESE})"
    rf"(?:(?:个?字|[个句段行条])?(?:[-~—]{{1,2}}|到|至|或)(?P<high>{_CHINESE}))?",
)
_PIECES = re.compile(r"\d+(?:\.\d+)?|[a-z]+|[^\W\d]")
_THOUSANDS = re.compile(r"[, .](?=\d{3})")
_TWO_DIGITS = re.compile(r"(.*?)([一二两三四五六七八])([二两三四五六七八九])([十百千万]?)")


def numbers_in(match: re.Match[str], language: Language) -> tuple[int, int]:
    """Both ends of a match of `NUMBER`. They are equal unless it is a range."""
    low, high = match["low"], match["high"]
    if high is None and (loose := _TWO_DIGITS.fullmatch(low)):
        # Two digits in a row are a range: 两三百 is 200 to 300.
        low, high = (loose[1] + digit + loose[4] for digit in loose.group(2, 3))
    if high is None and low in ("a couple", "a couple of"):
        return 2, 3
    first, last = _value(low, language), _value(high or low, language)
    # The ends may share a scale: "two to three hundred", "1-2k".
    scale = _SCALES.get(_PIECES.findall(high or low)[-1], 1)
    if high and first < 10 and first * scale < last:
        first *= scale
    return round(first), round(last)


def _value(number: str, language: Language) -> float:
    pieces = _PIECES.findall(_THOUSANDS.sub("", number))
    terms: list[float] = []
    for piece in pieces:
        if scale := _SCALES.get(piece):
            # A scale multiplies all that is smaller before it: "two thousand five hundred".
            smaller = sum(term for term in terms if term < scale)
            terms = [*(term for term in terms if term >= scale), (smaller or 1) * scale]
        elif piece in _VALUES or piece[0].isdigit():
            terms.append(_VALUES[piece] if piece in _VALUES else float(piece))
    if language == "zh" and len(pieces) > 2 and pieces[-2] in _SCALES and pieces[-1] in _VALUES:
        terms[-1] *= _SCALES[pieces[-2]] // 10  # 一千五 is 1,500
    return sum(terms)
