"""Do three Temporal workers do three times the work of one, and survive the loss of one?

    python benchmarks/temporal_workers.py [RUNS] [SECONDS_A_CALL]

Sends RUNS (200) rows through `redraft batch --temporal`, each a draft and a review, three times: on
one worker, on three, and on three of which one is killed midway. A worker makes 4 calls at once.
The scripted model takes 6 s a call, so that a single core, which the workers, the client and
Temporal's development server share, is not the limit. Needs `temporal` on PATH. Linux only.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from processes import cpu_seconds

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.chat_server import ChatServer, Say
from support.command import COMMAND, wait_until
from support.temporal import development_server, new_queue

CALLS_AT_ONCE, ROWS_AT_ONCE = 4, 32
TARGET = 2.5


class SlowModel(ChatServer):
    """Tells the workers apart by their keys."""

    def __init__(self, seconds):
        super().__init__(())
        self.seconds = seconds
        self.calls = []  # (row, role), worker, when it was asked

    def reply_to(self, path, headers, body):
        row = int(re.search(r"item (\d+)", body["messages"][1]["content"])[1])
        worker = int(headers["authorization"].rpartition("-")[2])
        self.calls.append(((row, body["model"]), worker, time.monotonic()))
        text = f"All about item {row}." if body["model"] == "writer" else '{"score": 9}'
        return Say(text, delay=self.seconds)


def start_worker(stack, address, model, env, number):
    command = [*COMMAND, "worker", f"--temporal={address}", f"--base-url={model.url}"]
    command += [f"--concurrency={CALLS_AT_ONCE}"]
    env = env | {"OPENAI_API_KEY": f"worker-{number}"}
    log = Path(env["REDRAFT_HOME"], f"worker-{number}.log")
    with log.open("w") as file:
        worker = stack.enter_context(subprocess.Popen(command, env=env, stderr=file))
    stack.callback(worker.kill)
    wait_until(lambda: "Working on" in log.read_text() or worker.poll() is not None)
    assert worker.poll() is None, log.read_text()
    return worker


def measure(temporal, runs, seconds, workers, kill=False):
    """Runs a second, from the first call to the batch's end, and whether every promise held."""
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        model = stack.enter_context(SlowModel(seconds))
        env = os.environ | {"REDRAFT_HOME": str(home), "REDRAFT_TASK_QUEUE": new_queue()}
        crew = [start_worker(stack, temporal.address, model, env, n) for n in range(workers)]
        table, out = home / "in.csv", home / "out.jsonl"
        table.write_text("id,brief\n" + "".join(f"{n},Describe item {n}.\n" for n in range(runs)))
        command = [*COMMAND, "batch", table, "-o", out, "--quiet", f"--temporal={temporal.address}"]
        command += ["--recipe=reflective", "--model=openai:writer", "--critic-model=openai:critic"]
        client = subprocess.Popen([*command, f"--concurrency={ROWS_AT_ONCE}"], env=env)
        stack.callback(client.kill)
        pids = {"workers": [w.pid for w in crew], "server": [temporal.pid], "client": [client.pid]}
        samples, killed_at = [], None
        while client.poll() is None:
            if runs // 2 <= len(model.calls) <= 3 * runs // 2:  # clear of starting and ending
                used = {name: sum(map(cpu_seconds, each)) for name, each in pids.items()}
                samples.append((len(model.calls), used))
            if kill and not killed_at and len(model.calls) >= runs:
                crew[0].kill()
                killed_at = time.monotonic()
            time.sleep(0.1)
        took = time.monotonic() - model.calls[0][2]
        results = [json.loads(line) for line in out.read_text().splitlines()]

    finished = sum(r["passed"] and r["text"] == f"All about item {r['id']}." for r in results)
    repeats = Counter(call for call, _, _ in model.calls) - Counter({c[0] for c in model.calls})
    # A call is in flight until Temporal has its result, a moment after the model has answered.
    since = killed_at - seconds - 1 if killed_at else float("inf")
    in_flight = Counter(call for call, worker, at in model.calls if worker == 0 and at > since)
    print(
        f"{workers} worker(s){', one killed' if kill else ''}: {finished} of {runs} runs in "
        f"{took:.0f} s; calls repeated: {repeats.total()}, of which not in flight on the killed "
        f"worker: {(repeats - in_flight).total()}"
    )
    if not kill:
        (first, before), (last, after) = samples[0], samples[-1]
        each = (f"{name} {(after[name] - before[name]) / (last - first):.3f}" for name in pids)
        print(f"  CPU seconds a call: {', '.join(each)}", flush=True)
    held = finished == runs and not repeats - in_flight and repeats.total() <= CALLS_AT_ONCE
    return runs / took, held


def main():
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    seconds = float(sys.argv[2]) if len(sys.argv) > 2 else 6.0
    with development_server() as temporal:
        three, three_held = measure(temporal, runs, seconds, 3)
        _, survived = measure(temporal, runs, seconds, 3, kill=True)
        one, one_held = measure(temporal, runs, seconds, 1)
    print(f"Three workers give {three / one:.2f} times the throughput of one.")
    return not (one_held and three_held and survived and three / one >= TARGET)


if __name__ == "__main__":
    sys.exit(main())
