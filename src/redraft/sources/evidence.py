"""What code compares a claim with, and the clauses in which it compares them."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from redraft.sources.passages import Excerpt
from redraft.sources.retrieval import Index, terms
from redraft.text.language import is_chinese, is_written_in
from redraft.text.spans import Span

_RELATED = 8  # sentences, each with its neighbours
_CLAUSE_END = re.compile(
    r"[;；，。、(（)）]|[,:：](?!\d)|(?<!\d)[,:：]|\b(?:and|but|while|whereas)\b|而|(?<=[^共总])和"
)
# A clause that opens so speaks of the same thing as the one before it.
_CONTINUES = re.compile(
    r"\W*(?:up|down|from|to|against|compared|versus|vs|than|or|which|it|they|an?)\b"
    r"|\W*(?:较|比|同比|环比|相比|即|约|达)",
    re.IGNORECASE,
)
_NO_SUBJECT = """
    about around nearly almost roughly approximately over under more less than some only just per
    cent percent total compared last year sharply slightly steadily significantly
    有所 明显 大幅 小幅 略有 显著 约 大约 近 超过 多 余 共 达 达到 至 到 从 由 有 同比 环比
"""


class Fault(NamedTuple):
    verdict: Literal["unsupported", "contradicted"]
    reason: str
    passage: Excerpt | None = None  # that says otherwise


class Evidence(NamedTuple):
    whole: Index  # of all the sources
    cited: list[Excerpt]  # the nearest first
    related: list[Excerpt]  # those, and others that may have been the claim's ground

    @classmethod
    def of(cls, claim: str, context: str, index: Index) -> "Evidence":
        ranked = index.ranked(claim, context)
        cited, best = index.nearest(claim, ranked), ranked[:_RELATED]
        around = (it for n in best for it in index.sentences[max(n - 1, 0) : n + 2])
        return cls(index, cited, list(dict.fromkeys([*cited, *around])))

    def mentions(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.search(passage.text) for passage in self.related)


class Clause(NamedTuple):
    span: Span
    subject: frozenset[str]  # the words that say what it is about


def clauses(sentence: str, rest: str) -> list[Clause]:
    """`rest` is the sentence with whatever is being compared blanked out."""
    found: list[Clause] = []
    start = 0
    for end in [*(match.end() for match in _CLAUSE_END.finditer(rest)), len(rest)]:
        words = {word for word in terms(rest[start:end]) if not word[0].isdigit()} - _no_subject()
        if found and (not words or _CONTINUES.match(sentence, start)):
            words |= found[-1].subject
        found.append(Clause(Span(start, end), frozenset(words)))
        start = end
    return found


@lru_cache(maxsize=1)
def _no_subject() -> set[str]:
    return {
        word for each in _NO_SUBJECT.split() for word in (terms(each) if each.isascii() else [each])
    }


def share(words: frozenset[str] | set[str], among: frozenset[str] | set[str]) -> float:
    return len(words & among) / len(words) if words else 0.0


@lru_cache(maxsize=64)
def language_of(text: str) -> Literal["en", "zh"] | None:
    """None for the languages whose numbers and names code cannot read."""
    return "zh" if is_chinese(text) else None if is_written_in(text, "en") is False else "en"
