"""Does the embedded Critic know whether a text makes a point? Needs a real model.

    python benchmarks/critic.py [--texts 12] [--skip 16]

The texts are SummHay's, in a fixed shuffle. The thresholds were chosen on the first 16, which are
skipped by default. Doubt counts as half right. The negated points are our own, model-written.
"""

import argparse
import asyncio
import random

from checklist import rows
from quality import MODEL

from redraft.loop.steps import Examine
from redraft.loop.task import Cast, Question, Task
from redraft.models.specs import open_model
from redraft.recipes import VERIFIED
from redraft.runs.perform import perform
from redraft.text.spans import Span
from redraft.text.stems import stems

OVERLAP_THRESHOLD = 0.65  # the best on the same 16 texts
# A point, a text that makes it, and one with the same words that denies it.
NEGATED = [
    (
        "repairs are free",
        "Bring a toaster. Repairs are free.",
        "Bring a toaster. Repairs are not free.",
    ),
    ("no data was lost", "We are back. No data was lost.", "We are back. Some data was lost."),
    (
        "fuel is reimbursed",
        "Drive for us. Fuel is reimbursed.",
        "Drive for us. Fuel is never reimbursed.",
    ),
    ("beginners welcome", "Join us. Beginners are welcome.", "Join us. Beginners are not welcome."),
    ("the fee rises", "From spring the fee rises.", "From spring the fee falls."),
    ("never share a code", "Stay safe: never share a code.", "Stay safe: always share a code."),
    ("可以免费续面", "本店面条手擀，可以免费续面。", "本店面条手擀，不可以免费续面。"),
    ("电梯停运", "停电期间电梯停运。", "停电期间电梯不停运，照常使用。"),
]


def ask(model, text, points, language="en"):
    cast = Cast(models={"critic": model.name}, weighing=("critic",))
    step = Examine(
        id="critic#0",
        task=Task(brief="", language=language, recipe=VERIFIED.recipe, cast=cast),
        role="critic",
        evaluator="questions",
        text=text,
        section=0,
        sections=[Span(0, len(text))],
        questions=[Question(text=point, quote=point, point=True) for point in points],
    )
    event = asyncio.run(perform(step, {"critic": model}, lambda _: None))
    return [None if answer.in_doubt else answer.yes for answer in event.answers]


def balanced(answers):
    sides = (
        [0.5 if said is None else said == made for said, made in answers if made == side]
        for side in (0, 1)
    )
    return sum(sum(side) / len(side) for side in sides) / 2


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--texts", type=int, default=12)
    parser.add_argument("--skip", type=int, default=16)
    given, model = parser.parse_args(), open_model(MODEL)
    for point, *texts in NEGATED:
        said = [ask(model, text, [point], "en" if point.isascii() else "zh")[0] for text in texts]
        print(f"{point}: made {said[0]}, negated {said[1]}", flush=True)
    texts, critic, overlap = rows("coverage"), [], []
    random.Random(1).shuffle(texts)
    for row in texts[given.skip :][: given.texts]:
        points, made = zip(*((each["point"], each["made"]) for each in row["points"]), strict=True)
        critic += zip(ask(model, row["text"], points), made, strict=True)
        shares = (len(stems(point) & stems(row["text"])) / len(stems(point)) for point in points)
        overlap += zip((share > OVERLAP_THRESHOLD for share in shares), made, strict=True)
    doubts = sum(said is None for said, _ in critic)
    print(f"{len(critic)} points, {doubts} in doubt")
    print(f"Balanced accuracy: {balanced(critic):.1%} (target 80%)")
    print(f"By word overlap alone: {balanced(overlap):.1%}")


if __name__ == "__main__":
    main()
