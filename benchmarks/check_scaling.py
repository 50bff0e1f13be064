"""Does checking grow linearly? Times every built-in check at 10,000 and 100,000 words.

    python benchmarks/check_scaling.py [SHAPE...]

Linear growth gives a ratio near 10, quadratic growth one near 100. Exits 1 if a ratio is over 20.
With no shape named, it also times ten times the phrases, and a cut of ten times the words.
"""

import os
import random
import re
import sys
import tempfile
import time

import redraft
from redraft.checks.check import Check, Part
from redraft.checks.run import run_checks

ENGLISH = (
    "## Release notes\n\nDr. Lee said that **the new build** ships on Friday, and it is 3.5 times "
    'faster. "Try it!" she wrote. See [the guide](https://example.com/guide) or run `make`.\n\n'
    "- Refunds take five days\n- Synergy is gone 🎉\n\n"
)
CHINESE = (
    "## 发布说明\n\n李经理说，**新版本**将在周五发布，速度提高了3.5倍。“请试用！”\n\n"
    "1、退款需要五天\n\n"
)
# A piece of text, and how many words or stray marks it stands for.
SHAPES = {
    "english": (ENGLISH, 35),
    "chinese": (CHINESE, 39),
    "one line": ("The build ships on Friday, and it is faster. ", 9),
    "one sentence": ("word ", 1),
    "one word": ("a", 1),
    "short lines": ("word\n", 1),
    "list items": ("- an item\n", 2),
    "labels": ("Headline: a word\n", 3),
    "table": ("| a | b |\n|---|---|\n", 2),
    "stars": ("*word ", 1),
    "brackets": ("[word ", 1),
    "links": ("[a](b ", 1),
    "quotes": ('“word "', 1),
    "backticks": ("`` a ` ", 1),
    "angles": ("<<a <!-- <b ", 3),
    "dots": (".", 1),
    "initials": ("p.", 1),
    "spaces": (" ", 1),
    "blank lines": ("\n", 1),
}
CHECKS = [
    *(
        Check(count=size, max=5)
        for size in ("words", "characters", "sentences", "paragraphs", "lines", "items", "grade")
    ),
    *(
        Check(count=feature, max=0)
        for feature in ("headings", "titles", "placeholders", "postscripts", "emphasis", "emoji")
    ),
    *(Check(count=kind, max=0) for kind in ("capital_words", "uppercase", "hashtags", "leftovers")),
    Check(count="parts", of=("***",), min=2),
    Check(count="sections", of=("Section",), min=2),
    Check(count="titles", of=("<<", ">>")),
    Check(count="phrase", of=("synergy", "退款"), max=0),
    Check(count="phrase", of=("refund",), inflected=True),
    Check(count="symbol", of=(",", "，", "*"), max=0),
    Check(count="pattern", of=(r"\d+\.\d+",), max=0),
    Check(count="answer", of=("yes", "no")),
    Check(count="language", of=("en",)),
    Check(count="quoted"),
    Check(count="json"),
    Check(count="words", within=Part(unit="sentence"), max=8),
    Check(count="sentences", within=Part(unit="paragraph"), max=2),
    Check(count="characters", within=Part(unit="line"), max=80),
    Check(count="start", of=("The",), within=Part(unit="item")),
    Check(count="characters", within=Part(unit="field", name="headline"), max=5),
    Check(count="title_case"),
    Check(count="sentence_case"),
    Check(count="spelling", of=("british",)),
    Check(count="end", of=("Goodbye.",)),
]


def seconds(piece: str, copies: int) -> float:
    """The better of two runs, on texts that differ so that no parse is reused."""
    timings = []
    for ending in ("End.", "Fin."):
        text = f"Start.\nNow {piece * copies}{ending}"
        started = time.process_time()
        run_checks(CHECKS, text)
        timings.append(time.process_time() - started)
    return min(timings)


def phrases(count: int) -> None:
    """So many bans, and as many required phrases."""
    ban, require = ([f"{word}{count}x{n}y" for n in range(count)] for word in ("old", "new"))
    redraft.check(ENGLISH, ban=ban, require=require)


def cut(words: int) -> None:
    """A tenth is cut, by a scripted model that drops the end of each paragraph that it is given."""

    def shortened(request) -> str:
        (passage,) = re.findall("<passage>\n(.*)\n</passage>", request.messages[-1].content)
        return ". ".join(passage.split(". ")[:5]) + "."

    rng = random.Random(1)
    known = ["".join(rng.choices("abcdefghilmnoprstu", k=6)) for _ in range(3000)]
    sentences = [" ".join(rng.choices(known, k=10)).capitalize() + "." for _ in range(words // 10)]
    text = "\n\n".join(" ".join(sentences[n : n + 10]) for n in range(0, len(sentences), 10))
    model = redraft.ScriptedModel(shortened)
    assert redraft.improve(text, max_words=words * 9 // 10, model=model, critic_model="none").passed


def growth(work, size: int) -> float:
    timings = []
    for each in (size // 10, size, size * 10):  # the first only warms up
        started = time.process_time()
        work(each)
        timings.append(time.process_time() - started)
    _, small, large = timings
    print(f"{f'{work.__name__} {size:,}':14}{small:8.2f}{large:9.2f}{large / small:7.1f}")
    return large / small


def main(names: list[str]) -> int:
    print(f"{len(CHECKS)} checks, CPU seconds\n{'shape':14}{'10,000':>8}{'100,000':>9}{'ratio':>7}")
    run_checks(CHECKS, "Cargar el modelo")  # loads the language classifier, which is not timed
    worst = 0.0
    for name in names or SHAPES:
        piece, words = SHAPES[name]
        small, large = (seconds(piece, size // words) for size in (10_000, 100_000))
        worst = max(worst, large / small)
        print(f"{name:14}{small:8.2f}{large:9.2f}{large / small:7.1f}", flush=True)
    if not names:
        with tempfile.TemporaryDirectory() as os.environ["REDRAFT_HOME"]:
            worst = max(worst, growth(phrases, 100), growth(cut, 5000))
    return int(worst > 20)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
