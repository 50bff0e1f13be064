"""How well a model reads workplace briefs, on top of the grammar. Needs a real model.

    python benchmarks/reading.py [--model SPEC] [--base-url URL] [--list]

A hosted model makes the checklist call of `verified`. An embedded one is asked only about the
clauses that the grammar is unsure of.
"""

import argparse
import asyncio

import small_reader
from checklist import rows, score_workplace, share
from quality import MODEL

from redraft.api.models import open_models
from redraft.api.tasks import Setup, started
from redraft.evaluators import checklist
from redraft.loop.steps import Ask
from redraft.models.protocol import Request


class Unheard:
    def write(self, text): ...
    def reset(self, reason): ...


async def checks_of(row, setup, models):
    task = started(setup.task(row["brief"], row.get("original")), models).task
    if task.cast.weighing and not small_reader.clauses(task):
        return task.checks
    step = Ask(id="questions#0", task=task, role="critic", evaluator="questions")
    exchange = (small_reader if task.cast.weighing else checklist).ask(step)
    request = Request(
        messages=exchange.messages,
        role="critic",
        schema=exchange.schema,
        expected_tokens=exchange.expected_tokens,
        seed=1,
    )
    reply = await models.by_role["critic"].complete(request, Unheard())
    read = exchange.read(reply.text, True).checks
    return task.checks if read is None else read


async def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--base-url")
    parser.add_argument("--list", action="store_true")
    given = parser.parse_args()
    setup, briefs = Setup.of({}), rows("workplace-rules")
    options = {"model": given.model, "base_url": given.base_url, "timeout": 1800}
    models = open_models(setup.recipe, options)
    read = await asyncio.gather(*(checks_of(row, setup, models) for row in briefs))
    by_brief = {row["brief"]: checks for row, checks in zip(briefs, read, strict=True)}
    for name, score in (
        ("The grammar alone", score_workplace(briefs)),
        ("With the model", score_workplace(briefs, lambda it, _: by_brief[it], given.list)),
    ):
        share(f"{name}: good texts refused", score.refused, score.briefs, "≤ 3%")
        share(f"{name}: good told from bad", score.told_apart, score.pairs, "≥ 90%")
    await models.aclose()


if __name__ == "__main__":
    asyncio.run(main())
