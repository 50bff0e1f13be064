"""Standard output, standard error and the exit status."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from redraft.errors import ModelError, RedraftError, StorageError
from redraft.files.atomic import write_atomically
from redraft.files.export.wording import grounds
from redraft.loop.result import Result
from redraft.messages import Language, Message, worded
from redraft.requirements import Claim, Finding

PASSED, NOT_PASSED, BAD_INPUT, MODEL_FAILED, WAITING, INTERRUPTED = 0, 1, 2, 3, 4, 130

_STATUS = {
    "unverified": PASSED,
    "critic_failed": MODEL_FAILED,
    "model_failed": MODEL_FAILED,
    "needs_input": WAITING,
    "cancelled": INTERRUPTED,
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_CLAIMS, _MOST_GROUNDS, _MOST_NOTES = 10, 2, 3  # in a run's closing lines
AGAIN = "Run the same command again to finish what is missing."
MARKS = {True: "✓", False: "✗", None: "?"}
# What the command says is in the language of its brief or run, once that is known.
LANGUAGE: ContextVar[Language] = ContextVar("language", default="en")


class _BestEffort(io.TextIOWrapper):
    """Standard error only comments on the work, which goes on when nobody reads it any more."""

    def write(self, text: str) -> int:
        with suppress(OSError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


def set_up_streams() -> None:
    """Files and pipes get UTF-8; a terminal keeps its encoding, and never fails on a character."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed, and no file of ours may take its number
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode))
    if (own := sys.__stderr__) and sys.stderr is own:
        sys.stderr = _BestEffort(own.buffer, own.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def said(text: str) -> str:
    return worded(text, LANGUAGE.get())


def inert(text: str) -> str:
    """Text as it is shown, without the characters that a terminal would obey."""
    return _CONTROL.sub("", said(text))


def one_line(text: str, width: int = 400) -> str:
    line = " ".join(inert(text).split())
    return line if len(line) <= width else f"{line[: width - 1]}…"


def put(text: str, file: Path | None = None) -> None:
    """The command's product, ending in a newline."""
    text += "\n" if text and not text.endswith("\n") else ""
    if file:
        write_atomically(file, text.encode(errors="replace"))
        return
    if text and sys.__stdout__ is None:
        raise StorageError(Message("cli.output.closed"))
    try:
        sys.stdout.write(inert(text) if sys.stdout.isatty() else text)
        sys.stdout.flush()
    except BrokenPipeError:
        sys.stdout = io.StringIO()  # the reader has all that it wants
    except OSError as error:
        sys.stdout = io.StringIO()  # or Python would try again, and complain, as it exits
        raise StorageError(Message("cli.output.failed", cause=error.strerror)) from None


def tell(message: str) -> None:
    print(inert(message), file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        tell(Message("cli.warning", warning=warning))


def status_for(passed: bool, stop_reason: str | None) -> int:
    return PASSED if passed else _STATUS.get(stop_reason or "", NOT_PASSED)


def status_of_error(error: RedraftError) -> int:
    return MODEL_FAILED if isinstance(error, ModelError) else BAD_INPUT


def money(cost: float | None) -> str:
    if cost is None:
        return Message("cli.closing.cost_unknown")
    return f"${cost:.4f}" if cost else Message("cli.closing.no_cost")


def headline(result: Result) -> str:
    said = {"headline": result.headline, "reason": result.stop_reason, "summary": result.summary}
    return worded(Message("cli.headline", **said), result.language)


def closing_lines(result: Result) -> list[str]:
    """The headline, each requirement, the claims in doubt, an editor's notes, and the usage."""
    lines, usage = [headline(result)], result.usage
    for each in result.requirements:
        why = said(Message("cli.closing.unverified")) if each.met is None else each.evidence
        lines.append(one_line(f"{MARKS[each.met]} {each.description}{f' · {why}' if why else ''}"))
    lines += [*_claim_lines(result.claims), *_note_lines(result.notes)]
    tokens = Message(
        "cli.closing.tokens_cached" if usage.cached_tokens else "cli.closing.tokens",
        input=usage.input_tokens,
        cached=usage.cached_tokens,
        output=usage.output_tokens,
    )
    spent = Message(
        "cli.closing.usage",
        n=usage.calls,
        tokens=Message("cli.closing.tokens_unknown") if usage.input_tokens is None else tokens,
        cost=money(usage.cost),
        seconds=usage.seconds,
        run=result.run_id,
    )
    return [*lines, said(spent)]


def _claim_lines(claims: Sequence[Claim]) -> Iterator[str]:
    doubtful = [claim for claim in claims if claim.verdict != "supported"]
    if claims:
        yield said(Message("cli.claims.count", n=len(claims), good=len(claims) - len(doubtful)))
    for claim in sorted(doubtful, key=lambda claim: claim.verdict == "unverified")[:_MOST_CLAIMS]:
        yield one_line(Message(f"cli.claims.{claim.verdict}", text=one_line(claim.text, 200)))
        yield from (f"    {one_line(ground, 240)}" for ground in grounds(claim)[:_MOST_GROUNDS])
    yield from _left_out(doubtful, _MOST_CLAIMS)


def _note_lines(notes: Sequence[Finding]) -> Iterator[str]:
    for note in notes[:_MOST_NOTES]:
        place = note.quote and Message("cli.closing.place", quote=one_line(note.quote, 60))
        advice = {"note": note.message.rstrip(".。"), "fix": note.fix}
        yield one_line(Message("cli.closing.note", place=place, **advice), 240)
    yield from _left_out(notes, _MOST_NOTES)


def _left_out(items: Sequence[object], shown: int) -> Iterator[str]:
    if len(items) > shown:
        yield f"    {said(Message('cli.closing.more', n=len(items) - shown))}"
