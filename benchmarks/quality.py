"""`redraft eval` on held-out IFEval briefs, from the prompt alone. Needs a real model.

    python benchmarks/quality.py [--briefs 60] [any option of `redraft eval`]

The grader is IFEval's own, in tools/ifeval_grade.py beside the data folder, which says how to set
it up. Without --json or -o only totals are shown, so that the briefs stay unseen.
"""

import argparse
import json
import random
import runpy
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from checklist import DATA, rows

MODEL = "local:HuggingFaceTB/SmolLM3-3B"


@cache
def ifeval():
    cases = {str(row["key"]): row for row in rows("ifeval")}
    return cases, runpy.run_path(DATA.with_name("tools") / "ifeval_grade.py")["unmet"]


def unmet(cells, text):
    cases, faults = ifeval()
    return faults(cases[cells["id"]], text)


def main():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--briefs", type=int, default=60)
    given, options = parser.parse_known_args()
    held_out = rows("ifeval", "held-out")
    random.Random(0).shuffle(held_out)
    briefs = [{"id": str(row["key"]), "brief": row["prompt"]} for row in held_out[: given.briefs]]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "briefs.jsonl")
        table.write_text("\n".join(map(json.dumps, briefs)), encoding="utf-8")
        command = [sys.executable, "-m", "redraft", "eval", table, "--grader", "quality:unmet"]
        usual = ["--model", MODEL, "--seed", "1"]
        return subprocess.call([*command, *usual, *options], cwd=Path(__file__).parent)


if __name__ == "__main__":
    sys.exit(main())
