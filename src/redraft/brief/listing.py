"""Reads the length of a list that is asked for in two steps: "Name five rivers. Use bullets.\""""

from collections.abc import Iterator, Sequence

from redraft.brief.amounts import amount_at
from redraft.brief.binding import is_binding
from redraft.brief.numbers import NUMBER
from redraft.brief.sentence import Cue, Reading, Sentence
from redraft.brief.vocabulary import WRITE

_ASKS_FOR = Cue(
    en=rf"\b(?:{WRITE.en}|name|list|share|recommend|identify|tell|are|(?:check)?list (?:of|with))"
    r"(?: me| us| the| top)* ",
    zh=rf"(?:{WRITE.zh}|列出|列举|推荐|说出|写出)",
)
_ENTRIES = Cue(
    en=r" of them\b| (?:[a-z-]+ ){0,3}?(?!(?:words|sentences|paragraphs|lines|characters|sections"
    r"|parts|times"
    r"|versions|responses|asterisks|placeholders|hashtags|emojis|lists)\b)[a-z]{2,}[^su\W]s\b",
    zh="[个条项点种本部款道家位](?!字|词|单词|句|段|部分|版本|星号|占位)",
)
# Then the bullets are not the entries, but stand under them.
_NESTED = Cue(
    en=r"\b(?:(?:for|under|in) each|each (?:with|has|should have)|sub-?(?:bullet|point)\w*"
    r"|nested)\b",
    zh="每[个条项点种].{0,6}(?:下|列出|包含)|分别",
)


def read_listing(sentences: Sequence[Sentence], others: Sequence[Reading]) -> Iterator[Reading]:
    """Where the other readings ask for a list of no set length, the one count of its entries."""
    lists = [reading.check for reading in others if reading.check.count == "items"]
    is_open = all((check.min, check.max, check.within) == (1, None, None) for check in lists)
    if not (lists and is_open) or any(map(_NESTED.within, sentences)):
        return
    counts = [
        sentence.reading(amount.start, amount.end, lists[0].but(min=amount.min, max=amount.max))
        for sentence in sentences
        for number in NUMBER.all_in(sentence)
        if (entries := _ENTRIES.after(sentence, number.end()))
        and (amount := amount_at(sentence, number, entries.end()))
        and (amount.max or amount.min or 0) > 1
        and _is_asked_for(sentence, amount.start)
    ]
    if len(counts) == 1:
        yield counts[0]


def _is_asked_for(sentence: Sentence, start: int) -> bool:
    is_exact = sentence.text.startswith(("exactly ", "恰好", "正好"), start)
    return bool(is_exact or _ASKS_FOR.before(sentence, start)) and is_binding(sentence, start)
