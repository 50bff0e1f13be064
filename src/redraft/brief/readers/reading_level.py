"""Reads a reading level. It is a ceiling: nobody minds a text that is easier than they asked."""

from collections.abc import Iterator

from redraft.brief.grammar.amounts import NUMBER, amount_at, numbers_in
from redraft.brief.grammar.binding import is_conditional
from redraft.brief.grammar.sentence import Cue, Reading, Sentence
from redraft.checks.check import Check

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_A_FEW_WORDS = r"(?:\w+ ){0,3}?"
_SCALE = r"(?:reading|readability|flesch[ -]kincaid)"
_GRADE_LEVEL = r"[ -]grade (?:level|read\w+(?: level)?)"

_IN_WORDS = Cue(en=rf"\b({'|'.join(_ORDINALS)}){_GRADE_LEVEL}")
_AFTER_NUMBER = Cue(en=rf"(?:st|nd|rd|th){_GRADE_LEVEL}")
_BEFORE_NUMBER = Cue(
    en=rf"\b{_SCALE}(?: level)?[ :(]+{_A_FEW_WORDS}grade(?: level)?[ :]+{_A_FEW_WORDS}"
)
_GRADE = Cue(en=r"\bgrade[ -]")
_LEVEL = Cue(en=r" (?:reading )?level")


def read_level(sentence: Sentence) -> Iterator[Reading]:
    """The school grade that a sentence sets as the reading level."""
    if "grade" not in sentence.text or is_conditional(sentence):
        return
    if match := _IN_WORDS.within(sentence):
        check = Check(count="grade", max=_ORDINALS.index(match[1]) + 1)
        yield sentence.reading(*match.span(), check)
    for number in NUMBER.all_in(sentence):
        before = _BEFORE_NUMBER.before(sentence, number.start())
        after = _AFTER_NUMBER.after(sentence, number.end())
        if not after and (after := _LEVEL.after(sentence, number.end())):
            before = _GRADE.before(sentence, number.start())
            after = before and after
        amount = amount_at(sentence, number, (after or number).end())
        if amount and (before or after):
            most = amount.max if amount.is_firm else numbers_in(number)[1]
            check = Check(count="grade", min=amount.min if most is None else None, max=most)
            yield sentence.reading(before.start() if before else amount.start, amount.end, check)
