"""One sentence of a brief, and the cues that are matched against it.

Cues never see the sentence as it was typed. They see a plain copy: lower case, half-width, single
spaces, contractions and abbreviations spelt out, and each quotation shrunk to one character.

    Don’t use “game-changer”, max. 300w   ->   do not use □, max 300 words

Every character of the copy remembers where it came from, so a check can quote the brief.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from redraft.brief.grammar.spelling import respell
from redraft.checks.check import Check

Language = Literal["en", "zh"]

QUOTE = "□"
HAN = "\u4e00-\u9fff"
# How far back a cue looks. The bound is what keeps reading linear in the size of the brief.
_REACH = 160

QUOTATION = (
    r'(?<![A-Za-z0-9])["“”„＂](?!\)[^"”])[^"“”„＂\n]++["“”＂]'
    r"|(?<![A-Za-z0-9])['‘’](?:[^'‘’\n]|(?<=[A-Za-z])['’](?=[A-Za-z]))++['’]"
    r"|「[^「」\n]++」|『[^『』\n]++』|«[^«»\n]++»|‹[^‹›\n]++›|(?<!`)`[^`\n]++`"
)
_TOKEN = re.compile(
    rf"(?P<quotation>{QUOTATION})|(?P<book>《[^《》\n]++》)|(?P<space>\s+)"
    r"|(?P<bold>(?<![*\s])\*\*(?!\*)|(?<!\*)\*\*(?=\w))"
    r"|(?P<word>w/o\b|[A-Za-z]+(?:['’][A-Za-z]+)?)|.",
)
_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width forms
    | str.maketrans("–−‑〜【】≦≧⩽⩾□", "---~[]≤≥≤≥ ")
    | str.maketrans(  # the traditional characters that cues would otherwise miss
        "數過個於為應須請寫約內號標題關鍵詞語結開頭嘆點單與總長現將後複話兩萬條別許這準確覆譯",
        "数过个于为应须请写约内号标题关键词语结开头叹点单与总长现将后复话两万条别许这准确复译",
    )
)


class Reading(NamedTuple):
    """A check, and where in the brief it was read."""

    position: int
    check: Check
    tentative: bool = False  # gives way to any reading that it would contradict
    on_a_topic: bool = False  # "100 words on the causes"; two such are the sizes of pieces


@dataclass(frozen=True)
class Sentence:
    brief: str
    start: int
    end: int
    text: str  # the plain copy
    origins: tuple[tuple[int, int], ...]  # for each character of `text`, its span in the brief
    language: Language
    inherited: int = 0  # how much of `text` is the lead-in of the list that this is an item of
    after_material: bool = False
    following: "Sentence | None" = field(default=None, repr=False)  # it may refer back to this one

    def typed(self, start: int, end: int) -> str:
        """A stretch of the plain copy as it was typed."""
        return self.brief[self.origins[start][0] : self.origins[end - 1][1]]

    def quotations(self, start: int, end: int) -> list[str]:
        """What stands inside the quotation marks in a stretch of the plain copy."""
        found = (self.typed(at, at + 1) for at in range(start, end) if self.text[at] == QUOTE)
        return [inside for quotation in found if (inside := quotation[1:-1].strip())]

    def reading(self, start: int, end: int, check: Check, *, tentative: bool = False) -> Reading:
        """A check that quotes a stretch. One that runs past the end takes in the next sentence."""
        if end > self.inherited:
            start = max(start, self.inherited)
        if self.following and end > len(self.text):
            typed = self.brief[self.origins[start][0] : self.following.end]
        else:
            typed = self.typed(start, end)
        quoted = check.but(quote=typed.strip(" \t,，:："))
        return Reading(self.origins[start][0], quoted, tentative or self.after_material)


def sentence_at(brief: str, start: int, end: int, lead_in: Sentence | None = None) -> Sentence:
    """The sentence in a span of the brief. An item of a list continues the list's lead-in."""
    tokens = list(_TOKEN.finditer(brief, start, end))
    han = sum(_is_han(token[0]) for token in tokens)
    latin = sum(token.lastgroup == "word" for token in tokens)
    language: Language = "zh" if han > latin / 2 else "en"
    text, origins = "", []
    if lead_in and (lead_in.language == language or not han):
        language = lead_in.language
        text = lead_in.text[-_REACH:] + (" " if language == "en" else "")
        origins = [*lead_in.origins[-_REACH:], lead_in.origins[-1]][: len(text)]
    inherited = len(text)
    for token in tokens:
        plain = _plain(token, text, language)
        text += plain
        origins += [token.span()] * len(plain)
    return Sentence(brief, start, end, text, tuple(origins), language, inherited)


def _plain(token: re.Match[str], so_far: str, language: Language) -> str:
    match token.lastgroup:
        case "quotation":
            return QUOTE
        case "book":
            return "《》"
        case "bold":
            return ""
        case "word":
            return respell(token[0], after=so_far[-12:])
        case "space" if language == "zh":
            # Between Han a space stands for a comma; beside Latin or digits it is only typography.
            sides = so_far[-1:], token.string[token.end() : token.end() + 1]
            if all(map(_is_han, sides)):
                return ","
            return " " if all(side.isascii() and side.isalpha() for side in sides) else ""
        case "space":
            return " " if so_far[-1:].strip() else ""
    return token[0].translate(_PLAIN).lower()


def _is_han(text: str) -> bool:
    return "\u4e00" <= text <= "\u9fff"


@dataclass(frozen=True)
class Cue:
    """A pattern in each language. Only those that a brief needs are ever compiled."""

    en: str = "(?!)"
    zh: str = "(?!)"

    def all_in(
        self, sentence: Sentence, start: int = 0, end: int | None = None
    ) -> Iterator[re.Match[str]]:
        end = len(sentence.text) if end is None else end
        return self._for(sentence).finditer(sentence.text, start, end)

    def within(
        self, sentence: Sentence, start: int = 0, end: int | None = None
    ) -> re.Match[str] | None:
        return next(self.all_in(sentence, start, end), None)

    def search(self, words: str, sentence: Sentence) -> re.Match[str] | None:
        """The first match in some words that were taken from a sentence."""
        return self._for(sentence).search(words)

    def after(self, sentence: Sentence, position: int) -> re.Match[str] | None:
        """The match that starts exactly at a position."""
        return self._for(sentence).match(sentence.text, position)

    def before(self, sentence: Sentence, position: int) -> re.Match[str] | None:
        """The longest match that ends exactly at a position."""
        pattern = _compiled(rf"(?:{getattr(self, sentence.language)})\Z")
        return pattern.search(sentence.text, max(0, position - _REACH), position)

    def _for(self, sentence: Sentence) -> re.Pattern[str]:
        return _compiled(getattr(self, sentence.language))


_compiled = cache(re.compile)


def run_of(words: str, most: int = 8) -> str:
    """A pattern for up to `most` English words out of `a|b|c`, each with the space after it."""
    return rf"(?:(?:{words})[ :-]+){{0,{most}}}"
