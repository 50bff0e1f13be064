"""Tells the sentences that are in a language which the grammar does not know.

"Max 2 emojis" looks the same in many languages, but the words around it could reverse its sense.
A classifier takes a second to load and is unsure of short sentences, so small words decide here.
"""

import re
from collections.abc import Sequence

from redraft.brief.grammar.sentence import HAN, Sentence

_ENGLISH = re.compile(
    r"\b(?:the|and|to|with|about|that|this|it|our|your|my|on|from|into|is|are|be|not|must|should"
    r"|write|use|keep|make|under|each|words?|characters|please|translate|least|most|only)\b"
)
# None of these is an English word or a usual abbreviation.
_FOREIGN = re.compile(
    r"\b(?:der|das|und|nicht|ein|eine[nmr]?|mit|bitte|keine?|oder|auf|zum|schreibe?"
    r"|el|los|las|una?|que|por|con|del|sobre|escribe|les?|une|des|du|pour|avec|sans|sur|et|de|en"
    r"|uma?|com|sem|escreva|il|di|che|senza|scrivi|een|het|voor|geen|niet|schrijf"
    r"|och|og|ett|att|ikke|inte|skriv|nie|bez|napisz|bir|ve|ile|yaz|yang|dengan|untuk|tulis"
    r"|ja|kirjoita)\b(?![-.']\w)"
    rf"|\b\w*[^\W\d\0-\x7f{HAN}]\w*"
)
_KANA = re.compile("[\u3041-\u3096]")


def foreign_sentences(sentences: Sequence[Sentence]) -> set[int]:
    """Where each such sentence starts. Those that give no sign go with the brief's opening."""
    leanings = [_leaning(sentence) for sentence in sentences]
    opens_foreign = next(filter(None, leanings), 0) > 0 and sum(leanings) > 1
    return {
        sentence.start
        for sentence, leaning in zip(sentences, leanings, strict=True)
        if leaning >= (0 if opens_foreign else 3)
    }


def _leaning(sentence: Sentence) -> int:
    """Above zero for another language, and below it for English or Chinese."""
    text = sentence.text[sentence.inherited :]
    if sentence.language == "zh":
        kana = len(_KANA.findall(text))
        return kana + 1 if kana * 8 > len(text) else -1
    # A name such as "Café de la Gare" says nothing about the sentence around it.
    foreign = sum(
        not word.start()
        or not sentence.typed(at := sentence.inherited + word.start(), at + 1).isupper()
        for word in _FOREIGN.finditer(text)
    )
    return foreign - 2 * len(_ENGLISH.findall(text))
