"""Short workplace briefs with default settings, against one shot. Needs a real model.

    python benchmarks/workplace.py --one-shot
    python benchmarks/workplace.py [--every N] [--texts]

The one shots are made in a process of their own, so that neither side finds the other's prompts in
the model's cache. The same command goes on where it stopped, so set REDRAFT_HOME to an empty folder
at first. Times leave out the loading of the model. --texts prints the texts for someone to read.
"""

import argparse
from statistics import median

from checklist import rows, share
from quality import MODEL, written

import redraft

ONE_SHOT = {"recipe": "reflective", "critic_model": "none", "max_revisions": 0}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--every", type=int, default=1, help="take only each Nth brief")
    parser.add_argument("--texts", action="store_true")
    parser.add_argument("--one-shot", action="store_true", help="make only the one shots")
    given = parser.parse_args()
    redraft.write("Say hello in one word.", model=MODEL, **ONE_SHOT)
    runs, shots = [], []
    for row in rows("workplace-writing")[:: given.every]:
        shots.append(shot := written(f"{row['id']}-one-shot", row["brief"], MODEL, **ONE_SHOT))
        if given.one_shot:
            continue
        runs.append(run := written(row["id"], row["brief"], MODEL))
        seconds = f"{run.usage.seconds:.0f} s against {shot.usage.seconds:.0f} s"
        print(f"{row['id']}: {run.stop_reason}, {run.usage.calls} calls, {seconds}", flush=True)
        if given.texts:
            print(f"{row['brief']}\n---\n{run.text}\n", flush=True)
    if runs:
        summarise(runs, shots)


def summarise(runs, shots):
    quoted = [r for run in runs for r in run.requirements if r.by == "critic" and r.quote]
    points = [r for r in quoted if r.description.startswith(("Says", "说到"))]
    unverified = [r for r in points if r.met is None]
    share("Passed", sum(run.passed for run in runs), len(runs), "≥ 80%")
    share("Points left unverified", len(unverified), len(points), "≤ 20%")
    print(f"  of which the Critic was asked about {sum(bool(r.evidence) for r in unverified)}")
    print(f"Rules, such as tone, that it is not asked about: {len(quoted) - len(points)}")
    times = [median(each.usage.seconds for each in side) for side in (runs, shots)]
    print(f"Median: {times[0]:.0f} s, {times[0] / times[1]:.1f} times one shot (target 3)")
    print(f"Median tokens written: {median(run.usage.output_tokens for run in runs)} (target 450)")


if __name__ == "__main__":
    main()
