"""Finding words and phrases as a reader would: whole, in any case, across line breaks."""

import re
import unicodedata
from bisect import bisect_right
from functools import cache, lru_cache

import regex

from redraft.text.document import HAN, HIDDEN, Document
from redraft.text.spans import Span

# A digit or letter of a script that puts spaces around words, as Chinese, Thai and Korean do not.
# Naming these few ranges compiles many times faster than leaving out the tens of thousands.
LETTER = (
    r"(?-i:[0-9A-Za-zÀ-ÖØ-öø-\u0587\u05d0-\u05ea\u0620-\u0669\u066e-\u06d3\u0900-\u0963"
    r"\u0966-\u0dff\u10a0-\u10ff\u1200-\u135f\u1e00-\u1fff])"
)
_IS_LETTER = re.compile(LETTER).match
# Markdown's marks, the soft hyphen and the characters of no width.
_UNSEEN = f"{HIDDEN}\u00ad\u200b\u200c\u200d\u2060\ufeff"
_UNSEEN_OR_COMBINED = regex.compile(rf"[{_UNSEEN}]+|\P{{M}}[\p{{M}}\u1161-\u11ff]+")
_LOOKALIKES = {"'": "['’]", "’": "['’]", '"': '["“”]', "“": '["“”]', "”": '["“”]'}
_PLAIN = str.maketrans("“”„‘’–—。", '"""\'\'--.', f"*_`{_UNSEEN}")
_IRREGULAR = """
    be am is are was were been being, have has had, do did done, go went gone, say said, make made,
    take took taken, come came, see saw seen, know knew known, get got gotten, give gave given,
    find found, think thought, tell told, become became, leave left, feel felt, bring brought,
    begin began begun, keep kept, hold held, write wrote written, stand stood, hear heard,
    mean meant, meet met, run ran, pay paid, sit sat, speak spoke spoken, lead led, grow grew grown,
    lose lost, fall fell fallen, send sent, build built, draw drew drawn, break broke broken,
    spend spent, rise rose risen, drive drove driven, buy bought, wear wore worn, sell sold,
    choose chose chosen, catch caught, throw threw thrown, eat ate eaten, drink drank drunk,
    ride rode ridden, sing sang sung, swim swam swum, fly flew flown, sleep slept, teach taught,
    fight fought, win won, hang hung, blow blew blown, shoot shot, feed fed, dig dug, lay laid,
    shake shook shaken, slide slid, swing swung, stick stuck, light lit, bend bent, sweep swept,
    hide hid hidden, bite bit bitten, wake woke woken, spin spun, child children, man men,
    woman women, person people, foot feet, tooth teeth, mouse mice, leaf leaves, knife knives,
    life lives, wife wives, shelf shelves, half halves, wolf wolves
"""


def found(pattern: re.Pattern[str], view: str, region: Span) -> list[Span]:
    return [Span(*match.span()) for match in pattern.finditer(view, *region)]


def find_phrases(
    phrases: tuple[str, ...],
    view: str,
    region: Span,
    *,
    match_case: bool = False,
    inflected: bool = False,
) -> list[Span]:
    """Where any of the phrases is used in a region of a document's view."""
    read, places, shifts = _as_read(region.of(view))
    spans = []
    for match in _pattern(phrases, match_case, inflected).finditer(read):
        start, end = (region.start + at + shifts[bisect_right(places, at)] for at in match.span())
        spans.append(Span(start, start + len(view[start:end].rstrip(_UNSEEN))))
    return spans


@lru_cache(maxsize=4)
def _as_read(text: str) -> tuple[str, list[int], list[int]]:
    """The text without what nobody sees and with its accents composed, and the way back.

    An offset in it is `shifts[n]` further on in the text, where n `places` are not after it.
    """
    places: list[int] = []
    shifts = [0]

    def read(match: regex.Match[str]) -> str:
        seen = unicodedata.normalize("NFC", match[0].strip(_UNSEEN))
        shifts.append(shifts[-1] + len(match[0]) - len(seen))
        places.append(match.end() - shifts[-1])
        return seen

    return _UNSEEN_OR_COMBINED.sub(read, text), places, shifts


@lru_cache(maxsize=8192)  # more than a run can have checks
def _pattern(phrases: tuple[str, ...], match_case: bool, inflected: bool) -> re.Pattern[str]:
    """Matches any of the phrases, the longest first."""
    read = (_as_read.__wrapped__(phrase)[0].strip() or phrase.strip() for phrase in phrases)
    either = "|".join(_whole(phrase, inflected) for phrase in sorted(read, key=len, reverse=True))
    return re.compile(either, 0 if match_case else re.IGNORECASE)


def folded(text: str, *, match_case: bool = False) -> str:
    """The text without the differences that do not make it another wording."""
    plain = " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).split())
    plain = re.sub(f" (?=[{HAN}])|(?<=[{HAN}]) ", "", plain)
    return plain if match_case else plain.casefold()


@lru_cache(maxsize=8192)
def letters_of(phrase: str) -> str:
    return "".join(filter(str.isalnum, folded(phrase)))


def in_the_case_of(document: Document, words: str, match_case: bool) -> str:
    """Words to add to a text, in its letter case if it has only one."""
    if match_case or not document.prose.isascii():
        return words
    if document.prose.isupper():
        return words.upper()
    return words.lower() if document.prose.islower() else words


def stays_whole(word: str) -> bool:
    """Whether each form of an English word still holds the word: "pulled" does, "riding" not."""
    return not word.endswith(("e", "y")) and word not in _irregular()


def stems_of(phrase: str) -> list[str]:
    """Letters, of which every form of the phrase has one run."""
    word = max(phrase.lower().split(), key=len)
    return [letters_of(word)[: max(1, len(word) - 3)], *_irregular().get(word, ())]


def _whole(phrase: str, inflected: bool) -> str:
    words = (_forms(word) if inflected else _literal(word) for word in phrase.split())
    before = f"(?<!{LETTER})" if _IS_LETTER(phrase[0]) else ""
    after = rf"(?!{LETTER}|['’]t\b)" if _IS_LETTER(phrase[-1]) else ""  # "can" is not in "can't"
    return before + r"\s+".join(words) + after


def _literal(word: str) -> str:
    return "".join(_LOOKALIKES.get(character) or re.escape(character) for character in word)


def _forms(word: str) -> str:
    """An English word with its plural, its tenses and, for a plural, its singular."""
    if not (word.isascii() and word.isalpha()) or (len(word) < 3 and word not in _irregular()):
        return _literal(word)
    stem, last = word[:-1], word[-1].lower()
    forms = [f"{word}s?", *_irregular().get(word.lower(), ())]
    # One short syllable always doubles its last letter: "hoping" is no form of "hop".
    if not re.fullmatch("[^aeiouy]+[aeiou][bdglmnprt]", word.lower()):
        forms.append(f"{word}(?:ed|ing)")
    if last == "e":
        forms += [f"{word}d", f"{word[:-2]}ying" if word.endswith("ie") else f"{stem}ing"]
    elif last == "y":
        forms.append(f"{stem}ie[sd]")
    elif re.search("(?:[sxzo]|[cs]h)$", word):
        forms.append(f"{word}es")
    elif re.search("[^aeiou][aeiou][bdglmnprt]$", word):
        forms.append(f"{word}{last}(?:ed|ing)")
    if re.fullmatch(r"(?!news$)\w{2,}[^sui]s", word):
        forms.append(f"{word[:-3]}y" if word.endswith("ies") else stem)
    return f"(?:{'|'.join(forms)})"


@cache
def _irregular() -> dict[str, list[str]]:
    return {base: forms for base, *forms in map(str.split, _IRREGULAR.split(","))}
