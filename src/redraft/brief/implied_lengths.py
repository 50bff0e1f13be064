"""Turns a length that is not given in words into a plain range: "half as long", "two minutes".

Whoever reads a brief, the grammar or a model, finds the figure and leaves the arithmetic to this.
"""

import math
from typing import Literal

from redraft.checks.check import Check
from redraft.text.counting import count_words

Bound = Literal["about", "at_most", "at_least", "less", "more"]

TWEET = Check(count="characters", max=280)
SMS = Check(count="characters", max=160)
CHINESE_SMS = Check(count="characters", max=70)

# From a slow speaker to a quick one. In Chinese a character counts as a word.
_WORDS_A_MINUTE = {"en": (100, 180), "zh": (160, 300)}


def relative_length(
    original: str, ratio: float, bound: Bound = "about", tolerance: float | None = None
) -> Check | None:
    """The word count that is `ratio` times the original's: 0.7 for "30% shorter".

    `tolerance` is a stated margin around it, such as 0.1. None if no text could meet the result.
    """
    size = count_words(original)
    target = round(size * ratio, 6)
    if target < 1:
        return None
    least: int | None
    most: int | None
    match bound:
        case "at_most":
            least, most = None, math.floor(target)
        case "less":
            least, most = None, math.ceil(target) - 1
        case "at_least":
            least, most = math.ceil(target), None
        case "more":
            least, most = math.floor(target) + 1, None
        case "about":
            low, high = _margins(ratio) if tolerance is None else (tolerance, tolerance)
            least = max(1, math.floor(round(target * (1 - low), 6)))
            most = math.ceil(round(target * (1 + high), 6))
    return None if most == 0 else Check(count="words", min=least, max=most)


def _margins(ratio: float) -> tuple[float, float]:
    """Going further than asked is the lesser fault, and no margin admits an unchanged length."""
    if ratio == 1:
        return 0.2, 0.2
    halfway = abs(1 - ratio) / 2 / ratio
    return (0.3, min(0.2, halfway)) if ratio < 1 else (min(0.15, halfway), 0.3)


def speaking_length(shortest: float | None, longest: float | None, language: str) -> Check | None:
    """The word count that takes between two numbers of seconds to say, at any usual pace.

    None for a language, given by its ISO 639-1 code, whose pace is not known.
    """
    if language not in _WORDS_A_MINUTE or not (shortest or longest):
        return None
    slow, quick = _WORDS_A_MINUTE[language]
    return Check(
        count="words",
        min=math.floor(shortest * slow / 60) if shortest else None,
        max=math.ceil(longest * quick / 60) if longest else None,
    )
