"""Which language a text is in: by its script where that settles it, else by py3langid."""

import re
from functools import cache
from typing import Any

import regex

from redraft.text.document import HAN, KANA

# ISO 639-1 code, English name and, unless it is Latin, script.
_TABLE = """
    af Afrikaans, am Amharic Ethiopic, ar Arabic Arabic, be Belarusian Cyrillic,
    bg Bulgarian Cyrillic, bn Bengali Bengali, ca Catalan, cs Czech, cy Welsh, da Danish,
    de German, el Greek Greek, en English, es Spanish, et Estonian, eu Basque, fa Persian Arabic,
    fi Finnish, fr French, ga Irish, gu Gujarati Gujarati, he Hebrew Hebrew, hi Hindi Devanagari,
    hr Croatian, hu Hungarian, hy Armenian Armenian, id Indonesian, is Icelandic, it Italian,
    ja Japanese Han, ka Georgian Georgian, kk Kazakh Cyrillic, km Khmer Khmer, kn Kannada Kannada,
    ko Korean Hangul, la Latin, lo Lao Lao, lt Lithuanian, lv Latvian, mk Macedonian Cyrillic,
    ml Malayalam Malayalam, mn Mongolian Cyrillic, mr Marathi Devanagari, ms Malay,
    my Burmese Myanmar, ne Nepali Devanagari, nl Dutch, no Norwegian, or Odia Oriya,
    pa Punjabi Gurmukhi, pl Polish, ps Pashto Arabic, pt Portuguese, ro Romanian,
    ru Russian Cyrillic, si Sinhala Sinhala, sk Slovak, sl Slovenian, sq Albanian, sv Swedish,
    sw Swahili, ta Tamil Tamil, te Telugu Telugu, th Thai Thai, tl Tagalog, tr Turkish,
    uk Ukrainian Cyrillic, ur Urdu Arabic, vi Vietnamese, yo Yoruba, zh Chinese Han, zu Zulu
"""
_ROWS = [[*row.split(), "Latin"] for row in _TABLE.split(",")]
_NAMES = {row[0]: row[1] for row in _ROWS}
_SCRIPTS = {row[0]: row[2] for row in _ROWS}
_SHARED_SCRIPTS = ("Latin", "Cyrillic", "Arabic", "Devanagari")
# Too close for a classifier to tell apart safely.
_KIN = ("en pcm", "id ms", "hr bs sr", "no nn da", "ar ary arz", "es an ext gl", "zu xh")

_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile(f"[{KANA}]")
_SPACED_WORD = re.compile(rf"[^\W\d_{HAN}{KANA}]+")
_QUOTED = re.compile(r'"[^"\n]*+"|“[^“”]*+”|「[^「」]*+」|《[^《》]*+》|`[^`]*+`')
_PLAINLY_ENGLISH = re.compile(
    r"\b(?:the|and|that|with|you|your|this|are|from|have|it|they|which|would|our|be|their)\b"
)
_ENGLISH_GLUE = re.compile(r" (?:the|an?|about|of|to|in|is|does|into|this) ")
_SAMPLE = 6000


def language_name(code: str) -> str:
    return _NAMES.get(code, f"the language “{code}”")


def is_chinese(text: str) -> bool:
    """Whether a text is written in Chinese, whatever terms or quotations it borrows."""
    unquoted = _QUOTED.sub(" ", text)
    if _HAN.search(unquoted) or _SPACED_WORD.search(unquoted):
        text = unquoted
    han = len(_HAN.findall(text))
    # Borrowed terms are nouns. Words such as "the" mean that the sentence around them is English.
    foreign = len(_SPACED_WORD.findall(text)) + 4 * len(_ENGLISH_GLUE.findall(text))
    return han > foreign and len(_KANA.findall(text)) * 5 < han


def is_written_in(text: str, code: str) -> bool | None:
    """Whether prose is in the language with that ISO 639-1 code. None where it is unclear."""
    sample = _sample(text).lower()
    script = _SCRIPTS.get(code)
    if script is None:
        return _classified(sample, code)
    letters = r"\p{Han}\p{Hiragana}\p{Katakana}" if script == "Han" else rf"\p{{{script}}}"
    own = regex.findall(rf"[{letters}][{letters}\p{{M}}]*", sample)
    foreign = regex.findall(rf"(?V1)[\p{{L}}--[{letters}]]", sample)
    # A Han character says as much as three letters do.
    weight, foreign_weight = (
        len(joined) + 2 * len(_HAN.findall(joined)) for joined in ("".join(own), "".join(foreign))
    )
    if weight <= foreign_weight:
        return False if weight * 2 < foreign_weight else None
    if script == "Han":
        kana, han = len(_KANA.findall(sample)), len(_HAN.findall(sample))
        if code == "ja" and not kana and han < 12:
            return None
        return (kana * 5 > han) == (code == "ja")
    if script not in _SHARED_SCRIPTS:
        return True
    # Loading the classifier takes a second or more, which plain English can skip.
    common = _PLAINLY_ENGLISH.findall(sample)
    if script == "Latin" and len(set(common)) >= 3 and len(common) * 8 >= len(own):
        return code == "en"
    return _classified(" ".join(own), code)


def _sample(text: str) -> str:
    """A long text's pieces, evenly spread."""
    if len(text) <= _SAMPLE:
        return text
    return " ".join(text[at : at + _SAMPLE // 20] for at in range(0, len(text), len(text) // 20))


def _classified(sample: str, code: str) -> bool | None:
    ranking: list[tuple[str, float]] = _classifier().rank(sample)
    kin = next((group.split() for group in _KIN if code in group.split()), [code])
    chances = [chance for language, chance in ranking if language in kin]
    if chances and sum(chances) > 0.3:
        return True
    is_clear = len(sample.split()) >= 5 and ranking[0][1] > 0.5
    return False if chances and is_clear and sum(chances) < 0.01 else None


@cache
def _classifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
