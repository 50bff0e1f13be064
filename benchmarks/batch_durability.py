"""Does a batch survive a failing server and being killed?

    python benchmarks/batch_durability.py [ROWS]

Runs ROWS (10,000) through `redraft batch`, each row a draft and a review, on a scripted server that
fails one call in ten. The process is killed 20 times at random. Its peak memory is compared with
that of a tenth as many rows, which are left to finish. Linux only.
"""

import json
import os
import random
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.chat_server import ChatServer, Drop, Fail

KILLS, AT_ONCE = 20, 32
FAULTS = (Fail(429, headers={"Retry-After": "0"}), Fail(500), Drop())


class Script:
    def __init__(self):
        self.chance = random.Random(1)
        self.answered = Counter()  # by (row, role)
        self.journalled = set()
        self.faults = self.repeated = 0

    def __call__(self, request):
        row = int(re.search(r"item (\d+)", request["messages"][1]["content"])[1])
        call = (row, request["model"])
        self.repeated += call in self.journalled
        if self.chance.random() < 0.1:
            self.faults += 1
            return self.chance.choice(FAULTS)
        self.answered[call] += 1
        return f"All about item {row}." if request["model"] == "writer" else '{"score": 9}'


def journalled_calls(home):
    query = """SELECT brief, json_extract(event, '$.kind') AS kind FROM events
               JOIN runs ON run = id WHERE kind IN ('wrote', 'reviewed')"""
    # Read-only, or closing would tidy away the log that the next process has to recover from.
    address = f"{(home / 'journal.sqlite3').as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as journal:
        return {
            (int(re.search(r"\d+", brief)[0]), "writer" if kind == "wrote" else "critic")
            for brief, kind in journal.execute(query)
        }


def peak_megabytes(process, until):
    """Follows the process until it ends or `until()` holds."""
    peak = 0.0
    while process.poll() is None and not until():
        if found := re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            peak = int(found[1]) / 1024
        time.sleep(0.02)
    return peak


def measure(rows, kills, home):
    table, out, script = home / "in.csv", home / "out.jsonl", Script()
    table.write_text("id,brief\n" + "".join(f"{n},Describe item {n}.\n" for n in range(rows)))
    moments = sorted(random.Random(rows).sample(range(1, 2 * rows * 95 // 100), kills))
    peak, killed, began = 0.0, 0, time.monotonic()
    with ChatServer(script) as server:
        command = [sys.executable, "-m", "redraft", "batch", table, "-o", out, "--quiet"]
        command += ["--recipe=reflective", "--model=openai:writer", "--critic-model=openai:critic"]
        command += [f"--base-url={server.url}", f"--concurrency={AT_ONCE}"]
        for goal in [*moments, float("inf")]:
            goal = max(goal, len(script.answered) + 1)  # every process gets to do some work
            process = subprocess.Popen(command, env=os.environ | {"REDRAFT_HOME": str(home)})
            peak = max(peak, peak_megabytes(process, lambda g=goal: len(script.answered) >= g))
            if process.poll():
                sys.exit(f"The batch ended by itself, with status {process.returncode}.")
            killed += process.returncode is None
            process.kill()
            process.wait()
            time.sleep(0.2)  # for requests that were already on their way
            script.journalled = journalled_calls(home)
    results = [json.loads(line) for line in out.read_text().splitlines()]
    found = [(result["id"], result["text"], result["passed"]) for result in results]
    whole = found == [(str(n), f"All about item {n}.", True) for n in range(rows)]
    in_flight = script.answered.total() - 2 * rows
    print(
        f"{rows} rows, {killed} kills, {script.faults} faults, {time.monotonic() - began:.0f} s: "
        f"every row once: {whole}; journalled calls repeated: {script.repeated}; "
        f"calls in flight repeated: {in_flight}; peak {peak:.0f} MB"
    )
    return whole and not script.repeated and in_flight <= killed * AT_ONCE, peak


def main():
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        small_held, small_peak = measure(rows // 10, 0, Path(small))
        large_held, large_peak = measure(rows, KILLS, Path(large))
    print(f"Peak memory ratio: {large_peak / small_peak:.2f}")
    return not (small_held and large_held and large_peak < min(300, 1.5 * small_peak))


if __name__ == "__main__":
    sys.exit(main())
