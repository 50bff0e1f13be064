"""Finding the passages of long sources that a brief or a claim needs, by BM25."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, zip_longest
from typing import Any

from redraft.sources.passages import Excerpt, Material, SourceText, sentences, source_texts
from redraft.text.counting import estimate_tokens
from redraft.text.document import HAN
from redraft.text.spans import Span
from redraft.text.stems import stems

_WORD = re.compile(rf"(?P<han>[{HAN}]+)|\d+(?:[.,]\d+)*|[^\W\d_{HAN}]+")
_PARTICLES = frozenset("的了是在和与及或也都就而这那其为把被对于")
# Any two figures may share these, and one figure may be written with them or without.
_SCALES = frozenset(("thous", "milli", "billi", "perce"))
# These say what to do with a source, and not which part of it is wanted.
_ABOUT_THE_TASK = """
    write draft summarise summarize summary overview brief short key main points highlights give
    document report source text file attached following above words sentences paragraphs please
    写 请 总结 概括 概述 摘要 要点 主要 内容 文档 文件 报告 材料
    这份 这篇 一份 一篇 一下 字 以内 左右
"""

_PASSAGE_TOKENS = 120
_LABEL_TOKENS = 15  # of the tags and the name that a prompt puts around an excerpt
_CANDIDATES = 40
_PART = 8  # passages on each side, which are taken to be about the same matter
_RELEVANT = 0.3  # of the best passage's score
_FOR_THE_QUERY = 0.8  # of the room; the rest is spread over the sources, to show what they are
_MOST_CITED = 4
_WORTH_CITING = 0.08  # the share of a claim's words that one more sentence has to account for


def terms(text: str) -> list[str]:
    """The stems of English words, figures without their commas, and Chinese words."""
    found: list[str] = []
    for match in _WORD.finditer(text):
        if match["han"]:
            import rjieba

            found += (word for word in rjieba.cut_for_search(match[0]) if word not in _PARTICLES)
        else:
            found += _stem(match[0])
    return found


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> tuple[str, ...]:
    return (word.replace(",", ""),) if word[0].isdigit() else tuple(stems(word) - _SCALES)


_stems_of = lru_cache(maxsize=4096)(stems)  # a text's claims have many candidates in common


class Ranking:
    """BM25 over lists of terms."""

    def __init__(self, documents: list[list[str]]) -> None:
        import bm25s  # type: ignore[import-untyped]

        # It sets its own level to DEBUG, which would fill the log of any program that keeps one.
        if (log := logging.getLogger("bm25s")).level == logging.DEBUG:
            log.setLevel(logging.NOTSET)
        self._bm25 = bm25s.BM25(b=0.4)  # the usual 0.75 favours short sentences, which say little
        # bm25s divides by the mean length, so no document may be empty.
        self._bm25.index([each or [" "] for each in documents], show_progress=False)

    def scores(self, query: Iterable[str]) -> Any:
        return self._bm25.get_scores_from_ids(self._bm25.get_tokens_ids(sorted(set(query))))


class Index:
    """Some sources as sentences, and as passages of a few sentences. Get one by `indexed`."""

    def __init__(self, sources: tuple[SourceText, ...]) -> None:
        self.sources = sources
        self.sentences: list[Excerpt] = []
        self.passages: list[tuple[SourceText, Excerpt]] = []
        self._terms: list[list[str]] = []  # of each sentence
        self._passage_of: list[int] = []
        for source in sources:
            for run in _runs(_read(source)):
                span = Span(run[0][0].span.start, run[-1][0].span.end)
                self.sentences += (sentence for sentence, _ in run)
                self._terms += (words for _, words in run)
                self._passage_of += [len(self.passages)] * len(run)
                self.passages.append((source, source.excerpt(span)))

    def ranked(self, claim: str, context: str = "") -> list[int]:
        """The numbers of the sentences that share words with the claim, the nearest first.

        `context` is the text around the claim. It tells which part of a long source is meant by
        a claim as general as "Nobody was hurt".
        """
        if not self.sentences:
            return []
        wanted = terms(claim)
        own = self._by_sentence.scores(wanted)
        # What "it" or "the company" stands for is usually in the same passage.
        around = self._by_passage.scores(wanted)[self._passage_numbers]
        part = self._parts(context)[self._passage_numbers]
        return _best((own + around / 2) * (own > 0) * (1 + part), _CANDIDATES)

    def _parts(self, context: str) -> Any:
        """For each passage, how well the best one near it fits the context, from 0 to 1."""
        from numpy import pad
        from numpy.lib.stride_tricks import sliding_window_view

        scores = pad(self._by_passage.scores(terms(context)), _PART)
        return sliding_window_view(scores, 2 * _PART + 1).max(axis=1) / (scores.max() or 1)

    def nearest(self, claim: str, ranked: list[int]) -> list[Excerpt]:
        """The first of the ranked, and then those that have most of what the claim says besides."""
        candidates = {n: _stems_of(self.sentences[n].text) for n in ranked}
        wanted = stems(claim) - _SCALES
        counts = Counter(chain.from_iterable(found & wanted for found in candidates.values()))
        worth = {stem: 1 / math.sqrt(counts[stem] or 1) for stem in wanted}
        chosen, least = list(candidates)[:1], _WORTH_CITING * sum(worth.values())
        while chosen and len(chosen) < _MOST_CITED:
            wanted -= candidates[chosen[-1]]
            gains = {n: math.fsum(worth[s] for s in it & wanted) for n, it in candidates.items()}
            for n in gains:
                if abs(self._passage_of[n] - self._passage_of[chosen[0]]) > 4 * _PART:
                    gains[n] /= 2  # so far off, a shared word may well be chance
            for n in gains.keys() & {chosen[0] - 1, chosen[0] + 1}:
                gains[n] *= 2  # a neighbour is likelier to speak of the same thing
            best = max(gains, key=gains.__getitem__)
            if gains[best] <= least:
                break
            chosen.append(best)
        headers = [self._header_of[n] for n in chosen if n in self._header_of]
        return [self.sentences[n] for n in dict.fromkeys(chosen + headers)]

    def relevant(self, query: str) -> list[int]:
        """The numbers of the passages that bear on the query, the best first."""
        scores = self._by_passage.scores(set(terms(query)) - set(terms(_ABOUT_THE_TASK)))
        return _best(scores * (scores >= _RELEVANT * scores.max()), len(self.passages))

    @cached_property
    def _header_of(self) -> dict[int, int]:
        """For each row of a table, the first one, without which its figures mean nothing."""
        found: dict[int, int] = {}
        for n, row in enumerate(self.sentences):
            if row.is_row:
                goes_on = n - 1 in found and self.sentences[n - 1].source == row.source
                found[n] = found[n - 1] if goes_on else n
        return found

    @cached_property
    def _passage_numbers(self) -> Any:
        import numpy

        return numpy.array(self._passage_of)

    @cached_property
    def _by_sentence(self) -> Ranking:
        return Ranking(self._terms)

    @cached_property
    def _by_passage(self) -> Ranking:
        joined: list[list[str]] = [[] for _ in self.passages]
        for number, words in zip(self._passage_of, self._terms, strict=True):
            joined[number] += words
        return Ranking(joined)


@lru_cache(maxsize=4)
def indexed(sources: tuple[SourceText, ...]) -> Index:
    return Index(sources)


@lru_cache(maxsize=16)  # feedback changes the set of sources, but not the long ones in it
def _read(source: SourceText) -> list[tuple[Excerpt, list[str]]]:
    return [(sentence, terms(sentence.text)) for sentence in sentences(source)]


def _runs(read: list[tuple[Excerpt, list[str]]]) -> Iterator[list[tuple[Excerpt, list[str]]]]:
    run: list[tuple[Excerpt, list[str]]] = []
    size = 0
    for sentence, words in read:
        if run and (size >= _PASSAGE_TOKENS or sentence.page != run[0][0].page):
            yield run
            run, size = [], 0
        run.append((sentence, words))
        size += estimate_tokens(sentence.text)
    if run:
        yield run


def _best(scores: Any, most: int) -> list[int]:
    found = scores.nonzero()[0]
    return list(found[(-scores[found]).argsort(kind="stable")[:most]].tolist())


def fit(sources: Sequence[Material], tokens: int) -> bool:
    """Whether the sources go whole into so many tokens."""
    return sum(estimate_tokens(source.text) for source in sources) <= tokens


def excerpts(sources: Sequence[Material], query: str, tokens: int) -> tuple[list[Excerpt], bool]:
    """As much of the sources as fits, in their order, and whether that is only a part of them."""
    texts = source_texts(sources)
    if fit(texts, tokens):
        return [source.excerpt(Span(0, len(source.text))) for source in texts], False
    index = indexed(texts)
    if not index.passages:
        return [], False
    chosen: set[int] = set()
    spent = 0
    wanted, spread = _wanted(index, query), _spread(index)
    for numbers, room in ((wanted, _FOR_THE_QUERY * tokens), (spread, tokens)):
        for number in numbers:
            cost = estimate_tokens(index.passages[number][1].text) + _LABEL_TOKENS
            # In very little room, the best passage matters more than the spread.
            if number not in chosen and spent + cost <= (room if chosen else tokens):
                chosen.add(number)
                spent += cost
    return _joined(index, chosen), len(chosen) < len(index.passages)


def _wanted(index: Index, query: str) -> list[int]:
    """Each sentence of the query gets its best passage before any gets its second."""
    parts = [query, *(it.text for it in sentences(SourceText("", query)))]
    rankings = [index.relevant(part)[: _CANDIDATES * 5] for part in dict.fromkeys(parts)]
    turns = chain.from_iterable(zip_longest(*rankings))
    return list(dict.fromkeys(number for number in turns if number is not None))


def _spread(index: Index) -> list[int]:
    """Each source's opening, and then an order of which any first few are evenly spaced."""
    passages = index.passages
    openings = [n for n, it in enumerate(passages) if not n or it[0] is not passages[n - 1][0]]
    bits = len(passages).bit_length()
    halvings = (int(f"{n:0{bits}b}"[::-1], 2) for n in range(1 << bits))
    return list(dict.fromkeys([*openings, *(at * len(passages) >> bits for at in halvings)]))


def _joined(index: Index, chosen: set[int]) -> list[Excerpt]:
    joined: list[Excerpt] = []
    for number in sorted(chosen):
        source, passage = index.passages[number]
        follows = number - 1 in chosen and index.passages[number - 1][0] is source
        if follows and joined[-1].page == passage.page:
            passage = source.excerpt(Span(joined.pop().span.start, passage.span.end))
        joined.append(passage)
    return joined
