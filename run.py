#!/usr/bin/env python3
"""Run Redraft from this checkout, installing its pinned dependencies into .venv the first time.

python3 run.py write "A brief"     any redraft command
python3 run.py test                the linters and tests; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
PINS = ROOT / "constraints.txt"
# A command or flag, and the extra that it needs.
EXTRAS = {"serve": "server", "mcp": "mcp", "worker": "temporal", "--temporal": "temporal"}
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def install(target: str) -> None:
    """A stamp is written last, so an interrupted set-up is simply done again."""
    wanted = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{target}".encode()
    stamp = VENV / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing redraft{target[1:]} into {VENV}, once.", file=sys.stderr)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    steps = (
        ([sys.executable, "-m", "venv", str(VENV)], "On Debian or Ubuntu, install python3-venv."),
        (
            [*pip, "-c", str(PINS), "-e", target],
            "Check the network and disk space, then run again.",
        ),
    )
    for command, remedy in steps:
        # Standard output is kept for the text, and standard input for the brief.
        if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
            print(f"The set-up failed. {remedy}", file=sys.stderr)
            sys.exit(2)
    stamp.touch()


def test(arguments: list) -> int:
    install(".[dev]")
    commands = [*LINTERS, ["pytest", "--numprocesses=auto", *arguments]]
    statuses = [subprocess.call([str(BIN / tool), *rest], cwd=ROOT) for tool, *rest in commands]
    return int(any(statuses))


def redraft(arguments: list) -> int:
    words = arguments[:1] + [word.partition("=")[0] for word in arguments if word.startswith("--")]
    extras = ",".join(sorted({EXTRAS[word] for word in words if word in EXTRAS}))
    install(f".[{extras}]" if extras else ".")
    command = [str(BIN / "redraft"), *arguments]
    if os.name == "nt":  # which has no true exec
        return subprocess.call(command)
    return os.execv(command[0], command)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything is installed
        sys.exit("Redraft needs Python 3.11 or later. Run this with, say, python3.11.")
    try:
        sys.exit(test(sys.argv[2:]) if sys.argv[1:2] == ["test"] else redraft(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
