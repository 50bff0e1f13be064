"""How many held-out IFEval briefs `verified` meets, from the prompt alone. Needs a real model.

    python benchmarks/quality.py [--briefs 60] [--model SPEC] [--budget-tokens N]
    python benchmarks/quality.py --table > briefs.jsonl      the same briefs, for `redraft eval`

The grader is IFEval's own, in tools/ifeval_grade.py beside the data folder, which says how to set
it up. Only totals are printed, so that the briefs stay unseen.
"""

import argparse
import json
import random
import runpy

from checklist import DATA, rows, share
from real_runs import MODEL, written


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--briefs", type=int, default=60)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--budget-tokens", type=int)
    parser.add_argument("--table", action="store_true")
    given = parser.parse_args()
    held_out = rows("ifeval", "held-out")
    random.Random(0).shuffle(held_out)
    cases = {f"quality-{row['key']}": row for row in held_out[: given.briefs]}
    if given.table:
        print(*map(json.dumps, cases.values()), sep="\n")
        return

    unmet = runpy.run_path(DATA.with_name("tools") / "ifeval_grade.py")["unmet"]
    briefs = {run_id: row["prompt"] for run_id, row in cases.items()}
    runs = written(briefs, given.model, budget_tokens=given.budget_tokens)
    # A brief that was refused has no result, and counts as not met.
    results = [result for result in runs.values() if result]
    met = {r.run_id for r in results if not unmet(cases[r.run_id], r.text)}
    at_first = [r for r in results if r.drafts and not unmet(cases[r.run_id], r.drafts[0].text)]
    passed = {r.run_id for r in results if r.passed}
    share("Met by the first draft, steered and repaired", len(at_first), len(cases), "none")
    share("Met", len(met), len(cases), "≥ 75%")
    share("False passes", len(passed - met), len(passed), "≤ 5%")
    read = sum(r.usage.input_tokens for r in results)
    wrote = sum(r.usage.output_tokens for r in results)
    print(f"Tokens: {read} in, {wrote} out, {wrote // len(met)} out per brief met")


if __name__ == "__main__":
    main()
