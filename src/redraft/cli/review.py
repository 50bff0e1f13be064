"""A person as Critic, at the terminal."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from redraft.cli.output import said, tell
from redraft.errors import InputError
from redraft.files.encoding import decode
from redraft.loop.result import Result
from redraft.messages import Message


def ask(result: Result) -> dict[str, Any] | None:
    """The arguments to resume with, or None to leave the run waiting."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return None
    tell(f"{result.text}\n")
    try:
        while (choice := _read(Message("cli.review.choose"))[:1].lower()) != "l":
            if choice == "a":
                return {"accept": True}
            if choice == "f" and (feedback := _read(Message("cli.review.feedback"))):
                return {"feedback": feedback}
            if choice == "e" and (text := _edited(result.text)):
                return {"text": text}
    except (EOFError, KeyboardInterrupt):
        tell("")
    return None


def _read(prompt: str) -> str:
    print(said(prompt), end="", file=sys.stderr, flush=True)
    return input().strip()


def _edited(text: str) -> str | None:
    windows = os.name == "nt"
    editor = (
        os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if windows else "vi")
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "draft.md")
        path.write_text(f"{text}\n", encoding="utf-8")
        try:
            # Standard output may be a pipe that is waiting for the final text.
            command = [*shlex.split(editor, posix=not windows), str(path)]
            subprocess.run(command, check=True, stdout=sys.stderr)
            edited = decode(path.read_bytes(), Message("runs.edited_text")).strip("\n")
        except (OSError, ValueError, InputError, subprocess.CalledProcessError) as error:
            tell(Message("cli.review.editor_failed", editor=editor, cause=str(error)))
            return None
    if edited.strip() in ("", text.strip()):
        tell(Message("cli.review.unchanged"))
        return None
    return edited
