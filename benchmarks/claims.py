"""How well are claims checked against their sources?

    python benchmarks/claims.py accuracy [--claims 40] [--part held-out] [--odds FILE]
    python benchmarks/claims.py planted [--odds FILE]
    python benchmarks/claims.py fit [--odds FILE]
    python benchmarks/claims.py long

With --odds the embedded model judges what code leaves open. Its answers are added to FILE, so a run
can be stopped (--seconds) and taken up again, and the weights can be fitted anew without the model.
With --critic SPEC a hosted model does so. With neither, code and word overlap are measured alone.

Half of the sources are for tuning and half are held out. Unverified counts as half right, and a
sentence that is left out of the claims counts as called supported.
"""

import argparse
import asyncio
import hashlib
import json
import random
import time
import tomllib
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy
from checklist import rows, share
from quality import MODEL

import redraft
from redraft.evaluators import claim_judging
from redraft.loop.task import Source
from redraft.models.protocol import Request
from redraft.models.specs import open_model
from redraft.sources.claims import find
from redraft.sources.passages import SourceText, sentences
from redraft.sources.retrieval import excerpts
from redraft.text import structure
from redraft.text.counting import count_words, estimate_tokens
from redraft.text.language import is_chinese
from redraft.text.spans import Span
from redraft.text.stems import stems

PLANTED = Path(__file__).parents[1] / "tests" / "sources" / "planted.toml"
TARGETS = {"ragtruth": "74%", "citecheck": "88%"}
RECALLED = {"ragtruth": 40, "citecheck": 200}  # texts


class Case(NamedTuple):
    text: str
    source: str
    is_true: bool
    summary: str = ""  # that it is a sentence of


@cache
def cases(name, part):
    if name == "citecheck":
        found = [Case(row["claim"], row["source"], row["supported"]) for row in rows(name)]
    else:
        found = [
            Case(
                text,
                row["source"],
                not any(span.overlaps(Span(*at)) for at in it["unsupported"]),
                it["text"],
            )
            for row in rows(name)
            for it in row["summaries"]
            for span in structure.sentences(it["text"])
            if not (text := span.of(it["text"])).endswith(":")  # "Here is the summary:"
        ]
    is_held_out = part == "held-out"
    return [it for it in found if hashlib.sha256(it.source.encode()).digest()[0] % 2 == is_held_out]


def sample(found, size):
    """True and false in turn, so that a larger sample begins with the smaller one."""
    shuffled = random.Random(1).sample(found, len(found))
    sides = ([it for it in shuffled if it.is_true == side] for side in (True, False))
    return list(chain.from_iterable(zip(*sides, strict=False)))[:size]


class Odds:
    """The embedded model's answers, asked once and kept in a file."""

    def __init__(self, path, seconds):
        self._path, self._deadline = path, time.monotonic() + seconds
        self._known = dict(map(json.loads, path.read_text().splitlines())) if path.exists() else {}

    def __call__(self, probe):
        key = hashlib.sha256(repr(probe).encode()).hexdigest()
        if key not in self._known:
            if time.monotonic() >= self._deadline:
                raise TimeoutError
            reply = asyncio.run(embedded().complete(Request((), probes=(probe,)), None))
            self._known[key] = float(reply.text)
            with self._path.open("a") as file:
                print(json.dumps([key, self._known[key]]), file=file)
        return self._known[key]


@cache
def embedded():
    return open_model(MODEL)


def verdict(case, odds=None, critic=None):
    """Whether the text is called supported; None if it is left unverified."""
    sources = [Source(name="source", text=case.source)]
    if critic:
        claims = redraft.verify(case.text, sources=sources, model=critic, timeout=1800).claims
    else:
        claims = find(case.text, sources)
    if odds:
        probes = claim_judging.probes(claims, language(case))
        claims = claim_judging.weighed(claims, list(map(odds, probes)))
    said = {claim.verdict for claim in claims}
    return False if said - {"supported", "unverified"} else None if "unverified" in said else True


def answered(found, given):
    """Each case with its verdict, as far as the time allows."""
    if given.critic:  # in a shuffle, since a sample's order gives its labels away
        found = random.sample(found, len(found))
        with ThreadPoolExecutor(given.at_once) as pool:
            yield from pool.map(lambda case: (case, verdict(case, critic=given.critic)), found)
        return
    for case in found:
        try:
            yield case, verdict(case, given.odds)
        except TimeoutError:
            print("Out of time. Run it again to go on.")
            return


def balanced(answers):
    sides = (
        [0.5 if said is None else said == side for case, said in answers if case.is_true == side]
        for side in (True, False)
    )
    return fmean(fmean(side or [0.5]) for side in sides)


@cache
def overlap(case):
    return len(stems(case.text) & stems(case.source)) / max(len(stems(case.text)), 1)


def by_overlap(found, threshold):
    return balanced([(case, overlap(case) > threshold) for case in found])


def accuracy(given):
    for name in given.data:
        found, tuning = cases(name, given.part), cases(name, "tuning")
        has_model = given.odds or given.critic
        answers = list(answered(sample(found, given.claims) if has_model else found, given))
        threshold = max((n / 50 for n in range(50)), key=lambda at: by_overlap(tuning, at))
        doubts = sum(said is None for _, said in answers)
        print(f"{name}, {given.part}: {len(answers)} claims, {doubts} unverified")
        print(f"  balanced accuracy: {balanced(answers):.1%} (target {TARGETS[name]})")
        print(f"  by word overlap: {by_overlap([case for case, _ in answers], threshold):.1%}")
        flagged(answers)


def fit(given):
    """The weights of `claim_judging`, by logistic regression on the tuning part.

    Overlap's are fitted on all of it. With --odds, the model's are then fitted on a sample.
    """
    for name in given.data:
        found = cases(name, "tuning")
        placed = [(case, claim) for case in found for claim in open_claims(case)]
        features = [[claim_judging.overlap(claim)] for _, claim in placed]
        slope, bias = regression(features, [case.is_true for case, _ in placed])
        print(f"{name}, {len(placed)} claims: overlap {slope:.1f}, even {-bias / slope:.2f}")
        if not given.odds:
            continue
        features, labels, words = [], [], []
        with suppress(TimeoutError):
            for case in sample(found, given.claims):
                claims = open_claims(case)
                odds = list(map(given.odds, claim_judging.probes(claims, language(case))))
                for claim, answer in claim_judging.answers(claims, odds):
                    features.append([max(-1, min(answer, 1))])
                    labels.append(case.is_true)
                    words.append(slope * claim_judging.overlap(claim) + bias)
        model, bias = regression(features, labels, words)
        print(f"  {len(labels)} claims: model {model:.1f}, bias {bias:.2f}")


def open_claims(case):
    return claim_judging.undecided(find(case.text, [Source(name="source", text=case.source)]))


def language(case):
    return "zh" if is_chinese(case.text) else "en"


def regression(features, labels, offsets=0):
    """The weights and then the bias, by Newton's method. True and false count alike."""
    x, y = numpy.c_[features, numpy.ones(len(labels))], numpy.array(labels)
    counts = numpy.where(y, 0.5 / y.mean(), 0.5 / (1 - y.mean()))
    weights, ridge = numpy.zeros(x.shape[1]), 0.02 * numpy.eye(x.shape[1])
    for _ in range(30):
        p = 1 / (1 + numpy.exp(-(x @ weights + offsets)))
        curvature = x.T * (counts * p * (1 - p)) @ x + ridge
        weights += numpy.linalg.solve(curvature, x.T @ (counts * (y - p)) - ridge @ weights)
    return weights


def flagged(answers):
    for side, name in ((False, "false"), (True, "true")):
        said = [said for case, said in answers if case.is_true == side]
        print(f"  {name} claims flagged: {said.count(False)} of {len(said)}")


def planted(given):
    found = [
        Case(text, each["source"], side == "true")
        for each in tomllib.loads(PLANTED.read_text(encoding="utf-8"))["texts"]
        for side in ("false", "true")
        for text in each[side]
    ]
    print("Planted errors (target: 18 of 20 caught, and at most one true sentence in ten flagged)")
    flagged(list(answered(found, given)))


def long_source(words):
    """RAGTruth's articles in a shuffle, among other English prose, cut off at so many words."""
    articles = [row["source"] for row in rows("ragtruth")]
    others = [row["text"] for row in rows("coverage")]
    others += [row["text"] for row in rows("ifeval-replies") if "```" not in row["text"]]
    pieces, count = [], 0
    for text in articles + others:
        if count < words:
            pieces.append(text)
            count += count_words(text)
    return Source(name="long", text="\n\n".join(random.Random(1).sample(pieces, len(pieces))))


def supporting(case):
    """Nobody labelled these: the sentences of its own source that share most words with it."""
    found = [it.text for it in sentences(SourceText("", case.source))]
    shared = [len(stems(case.text) & stems(it)) for it in found]
    return [it for it, count in zip(found, shared, strict=True) if count == max(shared)]


def recall(name, part, source):
    true = [it for it in cases(name, part) if it.is_true]
    # Whole summaries, since a sentence is looked up with the help of those around it.
    texts = list(dict.fromkeys(it.summary or it.text for it in true))
    chosen = set(random.Random(1).sample(texts, min(len(texts), RECALLED[name])))
    true = [it for it in true if (it.summary or it.text) in chosen]
    claims_in = cache(lambda text: find(text, [source]))
    cited = excerpted = 0
    for case in true:
        gold = [sentence.removeprefix("[1] ") for sentence in supporting(case)]
        own = (it for it in claims_in(case.summary or case.text) if it.text in case.text)
        quotes = " ".join(each.quote for it in own for each in it.citations)
        cited += any(sentence in quotes for sentence in gold)
        passages = " ".join(it.text for it in excerpts([source], case.text, 1000)[0])
        excerpted += any(sentence in passages for sentence in gold)
    print(f"{name}, {count_words(source.text):,} words")
    share("  supporting sentence among a claim's citations", cited, len(true), "95%")
    share("  among 1,000 tokens of excerpts", excerpted, len(true), "95%")


def long(given):
    text = "\n\n".join(it["summaries"][0]["text"] for it in rows("ragtruth")[:20])
    find(text, [long_source(100)])  # libraries load on first use
    for words in (15_000, 50_000, 150_000):
        source, began = long_source(words), time.process_time()
        claims = find(text, [source])
        seconds = time.process_time() - began
        tracemalloc.start()
        find(text, [source.but(name="not cached")])
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        tokens = estimate_tokens(claim_judging.asking(claims, "en")) / len(claims)
        print(f"{words:,} words: {seconds:.1f} s, {peak:.0f} MB, {tokens:.0f} tokens a claim")
    recall("ragtruth", given.part, source)
    chinese = dict.fromkeys(row["source"] for row in rows("citecheck"))
    recall("citecheck", given.part, Source(name="long", text="\n\n".join(chinese)))


def main():
    parser = argparse.ArgumentParser()
    measures = {each.__name__: each for each in (accuracy, planted, fit, long)}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--data", nargs="+", choices=list(TARGETS), default=list(TARGETS))
    parser.add_argument("--part", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--claims", type=int, default=40, help="how many a model is given")
    parser.add_argument("--odds", type=Path)
    parser.add_argument("--seconds", type=float, default=float("inf"))
    parser.add_argument("--critic")
    parser.add_argument("--at-once", type=int, default=4, help="calls to the Critic")
    given = parser.parse_args()
    given.odds = given.odds and Odds(given.odds, given.seconds)
    measures[given.measure](given)


if __name__ == "__main__":
    main()
