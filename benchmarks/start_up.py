"""How long does `redraft check` take on a short file, against `import langgraph.graph`?

    python benchmarks/start_up.py [ROUNDS]

Each is a new process. They take turns, ROUNDS (9) times, and medians are compared. A first round,
which is not counted, fills a bytecode cache for both, as installing does. Not for Windows.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

TARGET = 0.5
BRIEF = (
    "Write a product announcement of at most 150 words, in two paragraphs. "
    'Mention "free delivery", do not use the word "synergy", and end with a question.'
)
TEXT = """\
Our spring green tea has arrived. The leaves were picked in April and fired the same day, which
keeps their fresh, sweet taste.

Order this week and get free delivery on every tin. Which blend will you try first?
"""
CHECK = ("-m", "redraft", "check", "post.md")
BASELINE = "import langgraph.graph"
SIDES = {
    "redraft check --brief": (*CHECK, "--brief", BRIEF),
    "redraft check --max-words": (*CHECK, "--max-words", "150"),
    BASELINE: ("-c", BASELINE),
}


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(arguments, folder):
    env = {"PYTHONPYCACHEPREFIX": str(folder), **os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    cpu, wall = children_cpu(), time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, env=env, check=True)
    return time.perf_counter() - wall, children_cpu() - cpu


def main():
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 9
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "post.md").write_text(TEXT)
        _, *turns = [
            {name: measure(arguments, folder) for name, arguments in SIDES.items()}
            for _ in range(1 + rounds)
        ]
    wall, cpu = ({s: median(turn[s][n] for turn in turns) for s in SIDES} for n in (0, 1))
    print(f"{'':26} wall s  ratio  CPU s  ratio")
    for side in SIDES:
        figures = (wall[side], wall[side] / wall[BASELINE], cpu[side], cpu[side] / cpu[BASELINE])
        print(f"{side:26}", *(f"{figure:6.2f}" for figure in figures))
    return any(wall[side] > TARGET * wall[BASELINE] for side in SIDES if side != BASELINE)


if __name__ == "__main__":
    sys.exit(main())
