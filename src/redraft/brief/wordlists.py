"""Reads a long list of words to be worked in, which is recognisable however it is introduced."""

import re
from collections.abc import Iterator

from redraft.brief.binding import is_binding, is_negated
from redraft.brief.sentence import Cue, Reading, Sentence
from redraft.checks.check import Check

_DEMANDS_THEM_ALL = Cue(
    en=r"\b(?:us|includ|contain|incorporat|featur|works? in|weav|with)(?:e|es|s|ing)? "
    r"(?:(?:all|every|each|one of|of|the|these|following|\d+) ){1,6}"
    r"(?:words?|concepts?|following)\b"
)
_ONLY_SOME = Cue(en=r"(?<!every )(?<!each )\b(?:one|\d+) of\b")
_ENTRY = r"[a-z]+(?:-[a-z]+)?"
# The list starts soon after the demand, with no other rule in between.
_LIST = re.compile(
    r"(?:(?!\b(?:not|no|never|avoid|banned)\b|n['’]t)[^\0]){0,100}?"
    rf"\b(?P<words>(?:{_ENTRY}, ){{7,}}+(?:and )?{_ENTRY}(?: and {_ENTRY})?)(?=[.\n]|$)",
    re.IGNORECASE,
)
_WORD = re.compile(r"\b(?!and\b)[\w-]+")
_EXACT = Cue(en=r"\b(?:exact|exactly as|verbatim)\b")


def read_wordlist(sentence: Sentence) -> Iterator[Reading]:
    """One check for each word of a list that a sentence demands in full."""
    demand = _DEMANDS_THEM_ALL.within(sentence, sentence.inherited)
    if not demand or _ONLY_SOME.within(sentence, *demand.span()):
        return
    listed = _LIST.match(sentence.brief, sentence.origins[demand.end() - 1][1])
    if listed and is_binding(sentence, demand.start()) and not is_negated(sentence, demand.start()):
        inflected = not _EXACT.within(sentence)
        for word in _WORD.finditer(sentence.brief, *listed.span("words")):
            check = Check(count="phrase", of=(word[0],), min=1, inflected=inflected, quote=word[0])
            yield Reading(word.start(), check)
