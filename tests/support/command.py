"""Running the `redraft` command as a user does."""

import os
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "redraft"]


def redraft(*arguments, stdin="", env=None, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | (env or {}),
        timeout=600,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def started(*arguments):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], encoding="utf-8", **pipes)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def in_terminal(*arguments, typed="", env=None):
    """The exit status, and all that a terminal was sent."""
    import pty

    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    env = os.environ | {"TERM": "xterm", "NO_COLOR": "1"} | (env or {})
    with subprocess.Popen([*COMMAND, *map(str, arguments)], env=env, **streams) as process:
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
        os.close(ours)
    return process.returncode, shown.decode()
