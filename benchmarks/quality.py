"""Held-out IFEval briefs with default settings, from the prompt alone. Needs a real model.

    python benchmarks/quality.py [--briefs 40] [--concurrency 4] [--texts]

The grader is IFEval's own, in tools/ifeval_grade.py beside the data folder, which says how to set
it up. It cannot see junk, so --texts prints each text for someone to read. The same command goes
on where it stopped, so set REDRAFT_HOME to an empty folder at first.
"""

import argparse
import random
import runpy
from concurrent.futures import ThreadPoolExecutor

from checklist import DATA, rows, share

import redraft

MODEL = "local:HuggingFaceTB/SmolLM3-3B"


def written(run_id, brief, model, **options):
    if any(run.run_id == run_id for run in redraft.list_runs(10_000)):
        return redraft.resume(run_id)
    return redraft.write(brief, model=model, seed=1, run_id=run_id, **options)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--briefs", type=int, default=40)
    parser.add_argument("--concurrency", type=int, default=4)
    parser.add_argument("--texts", action="store_true")
    given = parser.parse_args()
    unmet = runpy.run_path(DATA.with_name("tools") / "ifeval_grade.py")["unmet"]
    held_out = rows("ifeval", "held-out")
    random.Random(0).shuffle(held_out)
    briefs, met = held_out[: given.briefs], []
    pool = ThreadPoolExecutor(given.concurrency)
    runs = pool.map(lambda row: written(f"ifeval-{row['key']}", row["prompt"], MODEL), briefs)
    for row, run in zip(briefs, runs, strict=True):
        faults = unmet(row, run.text)
        met.append(not faults)
        print(
            f"{run.run_id}: {run.stop_reason}, {run.usage.seconds:.0f} s, unmet {faults}",
            flush=True,
        )
        if given.texts:
            print(f"{row['prompt']}\n---\n{run.text}\n", flush=True)
    share("Briefs met", sum(met), len(met), "≥ 80%, by texts that hold no junk")


if __name__ == "__main__":
    main()
