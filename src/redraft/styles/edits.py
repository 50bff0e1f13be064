"""Texts as people edited them, and the test that tells a habit from chance."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import prod
from typing import NamedTuple

from redraft.messages import Message
from redraft.styles.rule import Rule, language_of
from redraft.text.diff import matches
from redraft.text.document import HAN, HIDDEN, Document
from redraft.text.spans import Span

_LETTERS = rf"[^\W_{HAN}]+"
_TOKEN = re.compile(
    rf"(?P<han>[{HAN}]+)|(?P<word>(?:[A-Za-z]\.){{2,}}|{_LETTERS}(?:['’/-]{_LETTERS})*)"
    rf"|[^\s{HIDDEN}]|\n"
)
_SHOWN = 3  # examples in a rule's evidence
_TIMES = 3
_FEW_TEXTS = 5  # up to which two are enough
_KEPT = 0.25  # texts that may go against a habit, for each that shows it
_BY_CHANCE = 0.2  # false rules that may be expected of all the candidates together


class Token(NamedTuple):
    text: str
    key: str  # what stays the same when a neighbour's edit changes its case, or "a" to "an"
    span: Span
    is_word: bool


class Change(NamedTuple):
    """Tokens of the earlier text, and those that took their place."""

    old: range
    new: range


class Edit:
    """One text, before and after a person changed it."""

    def __init__(self, name: str, before: str, after: str) -> None:
        self.name, self.before, self.after = name, Document(before), Document(after)

    @cached_property
    def old(self) -> list[Token]:
        return list(_tokens(self.before))

    @cached_property
    def new(self) -> list[Token]:
        return list(_tokens(self.after))

    @cached_property
    def matched(self) -> list[tuple[int, int]]:
        return list(matches([t.key for t in self.old], [t.key for t in self.new]))

    @cached_property
    def changes(self) -> list[Change]:
        found, i, j = [], 0, 0
        for next_i, next_j in (*self.matched, (len(self.old), len(self.new))):
            if (i, j) != (next_i, next_j):
                found.append(Change(range(i, next_i), range(j, next_j)))
            i, j = next_i + 1, next_j + 1
        return found

    @cached_property
    def vocabulary(self) -> set[str]:
        return {token.key for token in self.old if token.is_word}

    @cached_property
    def lost(self) -> set[str]:
        return self.vocabulary - {token.key for token in self.new}

    def example(self, place: Span) -> Message:
        """What became of a place in the earlier text, between words that stayed."""
        ends = [(self.old[i].span, self.new[j].span) for i, j in self.matched]
        ahead = [pair for pair in ends if pair[0].end <= place.start][-3:]
        behind = [pair for pair in ends if pair[0].start >= place.end][:3]
        before, after = (
            _excerpt(
                document.text,
                ahead[0][side].start if ahead else 0,
                behind[-1][side].end if behind else len(document.text),
            )
            for side, document in enumerate((self.before, self.after))
        )
        return Message("style.evidence.edit", where=self.name, before=before, after=after)


@dataclass(frozen=True)
class Edits:
    """All the edited texts."""

    texts: Sequence[Edit]

    @cached_property
    def needed(self) -> int:
        """In how many texts a habit has to show."""
        return min(len(self.texts), _TIMES - (len(self.texts) <= _FEW_TEXTS))

    def are_enough(self, places: Sequence[Edit]) -> bool:
        """`places` has a text once for each place in it. One text alone has to have several."""
        return len(set(places)) >= self.needed and (self.needed > 1 or len(places) >= _TIMES)

    def tolerated(self, places: Sequence[Edit]) -> int:
        """How many edited texts may go against a habit, since people overlook things."""
        return int(len(set(places)) * _KEPT)

    def is_chance(self, places: Sequence[Edit], odds: float = 1.0) -> bool:
        """Whether some word would be lost from all these texts by their one-off edits alone.

        `odds` are those of whatever else the places share, such as the word that replaced it.
        """
        texts = set(places) if self.needed > 1 else places
        return odds * self._candidates * prod(self._losses[text] for text in texts) > _BY_CHANCE

    def rule(self, rule: Rule, places: Sequence[tuple[Edit, Span]]) -> Rule:
        """The rule, with what became of the places as its evidence."""
        one_each = dict(places)
        shown = one_each.items() if len(one_each) > 1 else places
        examples = (text.example(span) for text, span in shown)
        return self.with_evidence(rule, list(one_each), examples)

    def with_evidence(self, rule: Rule, texts: Sequence[Edit], examples: Iterable[str]) -> Rule:
        count = Message("style.evidence.edited", n=len(texts), of=len(self.texts))
        language = language_of(texts[0].after.text)
        return rule.but(evidence=(count, *islice(examples, _SHOWN)), language=language)

    @cached_property
    def _candidates(self) -> int:
        texts = Counter(word for text in self.texts for word in text.vocabulary)
        return max(1, sum(count >= self.needed for count in texts.values()))

    @cached_property
    def _losses(self) -> dict[Edit, float]:
        """The share of each text's words that it lost, apart from those that are always lost."""
        had = Counter(word for text in self.texts for word in text.vocabulary)
        lost = Counter(word for text in self.texts for word in text.lost)
        habitual = {w for w, count in lost.items() if count == had[w] >= max(self.needed, 2)}
        return {
            text: len(text.lost - habitual) / (len(text.vocabulary) or 1) for text in self.texts
        }


def _tokens(document: Document) -> Iterator[Token]:
    for match in _TOKEN.finditer(document.prose):
        if match["han"]:
            import rjieba

            for word, start, end in rjieba.tokenize(match[0], "default", False):
                yield Token(word, word, Span(match.start() + start, match.start() + end), True)
        elif match[0] != "\n" or not _is_wrapped(document.prose, match.start()):
            key = match[0].casefold().replace("’", "'")
            is_word = bool(match["word"]) and not match[0].isdecimal()
            yield Token(match[0], "a" if key == "an" else key, Span(*match.span()), is_word)


def _is_wrapped(prose: str, at: int) -> bool:
    """Whether a line ends in the middle of a sentence."""
    return prose[at - 1 : at].isalpha() and prose[at + 1 : at + 2].islower()


def _excerpt(text: str, start: int, end: int) -> str:
    while start and "!" <= text[start - 1] <= "~":  # "4:30pm" is three tokens, and is shown whole
        start -= 1
    words = " ".join(text[start:end].split())
    return words if len(words) <= 160 else f"{words[:100]}…{words[-50:]}"
