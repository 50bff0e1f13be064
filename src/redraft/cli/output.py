"""Standard output, standard error and the exit status."""

import io
import re
import sys
from pathlib import Path

from redraft.errors import ModelError, RedraftError, StorageError
from redraft.files.atomic import write_atomically
from redraft.loop.result import Result

PASSED, NOT_PASSED, BAD_INPUT, MODEL_FAILED, WAITING, INTERRUPTED = 0, 1, 2, 3, 4, 130

_STATUS = {
    "unverified": PASSED,
    "critic_failed": MODEL_FAILED,
    "model_failed": MODEL_FAILED,
    "needs_input": WAITING,
    "cancelled": INTERRUPTED,
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
AGAIN = "Run the same command again to finish what is missing."
MARKS = {True: "✓", False: "✗", None: "?"}


def set_up_streams() -> None:
    """Files and pipes get UTF-8; a terminal keeps its encoding, and never fails on a character."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def inert(text: str) -> str:
    """Text without the characters that a terminal would obey."""
    return _CONTROL.sub("", text)


def one_line(text: str, width: int = 400) -> str:
    line = " ".join(inert(text).split())
    return line if len(line) <= width else f"{line[: width - 1]}…"


def put(text: str, file: Path | None = None) -> None:
    """The command's product, ending in a newline."""
    text += "\n" if text and not text.endswith("\n") else ""
    if file:
        write_atomically(file, text.encode(errors="replace"))
        return
    try:
        sys.stdout.write(inert(text) if sys.stdout.isatty() else text)
        sys.stdout.flush()
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # the reader has all that it wants
    except OSError as error:
        sys.stdout = io.StringIO()  # or Python would try again, and complain, as it exits
        raise StorageError(f"Cannot write the output: {error.strerror}. Free some space.") from None


def tell(message: str) -> None:
    print(inert(message), file=sys.stderr)


def status_for(passed: bool, stop_reason: str | None) -> int:
    return PASSED if passed else _STATUS.get(stop_reason or "", NOT_PASSED)


def status_of_error(error: RedraftError) -> int:
    return MODEL_FAILED if isinstance(error, ModelError) else BAD_INPUT


def money(cost: float | None) -> str:
    return "cost unknown" if cost is None else f"${cost:.4f}" if cost else "no cost"


def closing_lines(result: Result) -> list[str]:
    usage = result.usage
    tokens = f"{usage.input_tokens} tokens in, {usage.output_tokens} out"
    if usage.input_tokens is None:
        tokens = "tokens unknown"
    calls = f"{usage.calls} call{'' if usage.calls == 1 else 's'}"
    verdict = "Passed" if result.passed else "Not passed"
    return [
        f"{verdict} ({result.stop_reason}). {result.summary}",
        *(
            one_line(f"{MARKS[r.met]} {r.description}{f' · {why}' if why else ''}")
            for r in result.requirements
            for why in ["unverified" if r.met is None else r.evidence]
        ),
        f"{calls}, {tokens}, {money(usage.cost)}, {usage.seconds:.1f} s. Run {result.run_id}",
    ]
