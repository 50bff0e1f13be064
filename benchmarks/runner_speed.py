"""What does the runner cost, against the same loop on LangGraph?

    python benchmarks/runner_speed.py [ROUNDS]

Both sides run `reflective` on the same scripted replies: a draft, three revisions and four reviews.
Redraft is called through its public functions. The other side is that loop written plainly on
LangGraph, with its SQLite checkpointer and durability="sync"; it is measured with threads and with
asyncio, and the faster counts. The sides take turns, ROUNDS (3) times, and medians are compared.
"""

import asyncio
import json
import os
import re
import sqlite3
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path
from statistics import median
from typing import TypedDict

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, StateGraph

import redraft
from redraft.runs.journal import open_journal

IN_TURN, AT_ONCE, CALLS = 40, 500, 8
TARGET = 0.5
LOTS = count()
BRIEF = "Describe how green tea is made, for the back of a tin."
BODY = (
    "The leaves are picked in spring, when they are young and tender. Within hours they are "
    "steamed or fired in a pan, which stops them from darkening and keeps their fresh taste. They "
    "are then rolled into shape, dried slowly and sorted by size. Brew them for two minutes in "
    "water that has cooled a little, and pour a second cup from the same leaves."
)


def reply(role, prompt):
    """The scores rise from 5 to 8, so the last revision passes."""
    seen = int(max(re.findall(r"Blend (\d)", prompt), default=0))
    if role != "critic":
        # No two drafts are alike, or a cache of parsed texts would flatter Redraft.
        return f"Blend {seen + 1} is a green tea, from lot {next(LOTS)}. {BODY}"
    review = {"strengths": ["It is clear."], "weaknesses": ["The opening is flat."]}
    return json.dumps(review | {"suggestions": ["Open with the taste."], "score": 4 + seen})


class Model(redraft.ScriptedModel):
    async def complete(self, request, sink):
        await asyncio.sleep(0)  # as a real call does, it lets the other runs go on
        return await super().complete(request, sink)


def on_redraft(folder, runs, together):
    os.environ["REDRAFT_HOME"] = str(folder)
    journal = open_journal()  # stays open, as in a batch or a server, and as the checkpointer does
    model = Model(lambda request: reply(request.role, request.messages[-1].content))
    options = {"recipe": "reflective", "model": model}
    results = asyncio.run(many(lambda: redraft.awrite(BRIEF, **options), runs, together))
    return [result.text for result in results], rows(journal.path, "events")


class Loop(TypedDict):
    brief: str
    drafts: list[str]
    reviews: list[dict]
    text: str


def writer(state):
    return {"drafts": [reply("writer", f"Write this: {state['brief']}")], "reviews": []}


def critic(state):
    prompt = f"Review as JSON.\nBrief: {state['brief']}\nDraft: {state['drafts'][-1]}"
    return {"reviews": [*state["reviews"], json.loads(reply("critic", prompt))]}


def reviser(state):
    prompt = f"Revise.\n{state['brief']}\n{state['drafts'][-1]}\nReview: {state['reviews'][-1]}"
    return {"drafts": [*state["drafts"], reply("reviser", prompt)]}


def finalize(state):
    scores = [review["score"] for review in state["reviews"]]
    return {"text": state["drafts"][max(range(len(scores)), key=lambda n: (scores[n], n))]}


def after_review(state):
    scores = [review["score"] for review in state["reviews"]]
    fell = len(scores) > 1 and scores[-2] - scores[-1] >= 2
    return "finalize" if scores[-1] >= 8 or len(scores) > 3 or fell else "reviser"


def graph(checkpointer, adapt=lambda function: function):
    builder = StateGraph(Loop)
    for node in (writer, critic, reviser, finalize):
        builder.add_node(node.__name__, adapt(node))
    builder.add_edge(START, "writer").add_edge("writer", "critic").add_edge("reviser", "critic")
    builder.add_conditional_edges("critic", adapt(after_review)).add_edge("finalize", END)
    return builder.compile(checkpointer)


def start(invoke):
    config = {"configurable": {"thread_id": uuid.uuid4().hex}}
    return invoke({"brief": BRIEF}, config, durability="sync")


def on_langgraph_threads(folder, runs, together):
    path = folder / "checkpoints.sqlite3"
    with SqliteSaver.from_conn_string(str(path)) as saver:
        invoke = graph(saver).invoke
        with ThreadPoolExecutor(runs if together else 1) as threads:
            states = list(threads.map(start, [invoke] * runs))
    return [state["text"] for state in states], rows(path, "checkpoints")


def on_langgraph_asyncio(folder, runs, together):
    path = folder / "checkpoints.sqlite3"

    def as_coroutine(function):  # or LangGraph would pay for a thread at each node
        async def node(state):
            return function(state)

        return node

    async def go():
        async with AsyncSqliteSaver.from_conn_string(str(path)) as saver:
            invoke = graph(saver, as_coroutine).ainvoke
            return await many(lambda: start(invoke), runs, together)

    return [state["text"] for state in asyncio.run(go())], rows(path, "checkpoints")


async def many(run, runs, together):
    if together:
        return await asyncio.gather(*(run() for _ in range(runs)))
    return [await run() for _ in range(runs)]


def rows(path, table):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


SIDES = {
    "Redraft": on_redraft,
    "LangGraph, threads": on_langgraph_threads,
    "LangGraph, asyncio": on_langgraph_asyncio,
}


def measure(side, runs, together):
    with tempfile.TemporaryDirectory() as folder:
        cpu, wall = time.process_time(), time.perf_counter()
        texts, steps = side(Path(folder), runs, together)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    assert [text[:7] for text in texts] == ["Blend 4"] * runs
    if together:
        return {"wall s": wall, "CPU s": cpu}
    return {
        "steps a run": steps / runs,
        "CPU ms a step": 1000 * cpu / steps,
        "CPU ms a call": 1000 * cpu / (runs * CALLS),
        "wall ms a call": 1000 * wall / (runs * CALLS),
    }


def compare(runs, together, rounds):
    """Prints each figure, and returns Redraft's as a share of the better baseline's."""
    turns = [[measure(side, runs, together) for side in SIDES.values()] for _ in range(rounds)]
    title = f"{runs} runs {'at once' if together else 'in turn'}"
    print(f"\n{title:18}", *(f"{name:>19}" for name in (*SIDES, "ratio")))
    ratios = {}
    for figure in turns[0][0]:
        ours, *theirs = (median(turn[figure] for turn in side) for side in zip(*turns, strict=True))
        ratios[figure] = ours / min(theirs)
        print(f"{figure:18}", *(f"{value:19.2f}" for value in (ours, *theirs, ratios[figure])))
    return ratios


def main():
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 3
    for side in SIDES.values():  # imports and schemas are no cost of a step
        measure(side, 2, together=False)
    in_turn, at_once = compare(IN_TURN, False, rounds), compare(AT_ONCE, True, rounds)
    return max(in_turn["CPU ms a step"], at_once["wall s"]) > TARGET


if __name__ == "__main__":
    sys.exit(main())
