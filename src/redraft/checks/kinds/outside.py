"""Kinds that hand the text to a user's function or program, and count the faults it reports."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from redraft.checks.functions import called, function_at, function_name
from redraft.checks.kinds.kind import FORBIDDEN, Kind, Tally, UndecidedError
from redraft.errors import InputError
from redraft.messages import Message
from redraft.requirements import Finding
from redraft.text.document import Document
from redraft.text.places import line_starts, locate
from redraft.text.spans import Span, trimmed

if TYPE_CHECKING:
    from redraft.checks.check import Check

COMMAND_SECONDS = 30.0
_SECRET = re.compile(r"(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)(?:_|$)", re.I)
_REPORT = re.compile(r"(?:[A-Za-z]:)?[^:]*:(?P<line>\d+):(?:(?P<column>\d+):?)?\s*(?P<message>.+)")
_QUOTED = re.compile(r"""['"‘“`]([^'"’”`]+)['"’”`]""")
_WORD = re.compile(r"\w+|\S")


class Outside(Kind):
    default_range = FORBIDDEN
    runs_user_code = adds_up = True

    def problems(self, check: Check) -> Iterator[Message]:
        if check.min:
            yield Message("checks.outside.no_min")
        yield from super().problems(check)

    def title(self, check: Check) -> str:
        """What to call the code."""
        raise NotImplementedError

    def arguments(self, check: Check) -> dict[str, Any]:
        return {}  # a program's arguments are no part of a message

    def things(self, check: Check, n: int, chinese: bool = False) -> Message:
        return Message("checks.outside.things", n=n)

    def statement(self, check: Check) -> Message:
        if check.max:
            return Message("checks.outside.nearly_passes", name=self.title(check), n=check.max)
        return Message("checks.outside.passes", name=self.title(check))


class Function(Outside):
    name = "function"
    takes = "one"

    def problems(self, check: Check) -> Iterator[Message]:
        yield from super().problems(check)
        if not re.fullmatch(r"[^:\s]+:\S+", check.of[0]):
            yield self.say(check, "unknown", value=repr(check.of[0]), what=self.say(check, "of"))

    def ensure_runnable(self, check: Check) -> None:
        function_at(check.of[0])

    def title(self, check: Check) -> str:
        return function_name(check.of[0])

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        function, name, text = function_at(check.of[0]), self.title(check), region.of(document.text)
        try:
            faults = [
                _placed(fault, text, region) for fault in _reported(called(function, text), name)
            ]
        except Exception as error:  # the user's code: its bug must not end the run
            said = (
                error.args[0] if error.args and isinstance(error.args[0], Message) else str(error)
            )
            raised = self.say(check, "raised", name=name, type=type(error).__name__, error=said)
            raise UndecidedError(raised) from error
        return Tally(len(faults), faults=faults)


class Command(Outside):
    name = "command"
    takes = "some"
    has_time_limit = True

    def ensure_runnable(self, check: Check) -> None:
        if not shutil.which(check.of[0]):
            raise InputError(self.say(check, "not_found", program=repr(check.of[0])))

    def title(self, check: Check) -> str:
        return Path(check.of[0]).name

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        if region == document.whole:  # a linter reads front matter and final line ends itself
            region = Span(0, len(document.text))
        text = region.of(document.text)
        done = _run(check.of, text)
        output, errors = (out.decode(errors="replace") for out in (done.stdout, done.stderr))
        reports = filter(None, map(_REPORT.match, f"{output}\n{errors}".splitlines()))
        starts = line_starts(text)
        faults = [_placed(_finding(report, text, starts), text, region) for report in reports]
        if not faults and done.returncode:
            said = " ".join((output.strip() or errors).split())[:500]
            key = "exited_saying" if said else "exited"
            message = self.say(check, key, program=check.of[0], status=done.returncode, said=said)
            if done.returncode != 1:  # by convention 1 means faults, and more means a breakdown
                raise UndecidedError(message)
            faults = [Finding(requirement="", message=message)]
        return Tally(len(faults), faults=faults)


def _reported(result: object, name: str) -> list[Finding]:
    if result is None or result is True or result == "":
        return []
    if result is False:
        result = Message("checks.function.rejects", name=name)
    faults = [result] if isinstance(result, str | Finding) else result
    if not isinstance(faults, Iterable):
        raise TypeError(Message("checks.function.returned", value=repr(result)))
    return [
        fault if isinstance(fault, Finding) else Finding(requirement="", message=_text(fault))
        for fault in faults
    ]


def _text(value: object) -> str:
    return value if isinstance(value, Message) else str(value)


def _placed(fault: Finding, text: str, region: Span) -> Finding:
    """The finding with a quote that is really in the text, and a span in the whole document."""
    span = fault.span or locate(text, fault.quote)
    if not span or not 0 <= span.start <= span.end <= len(text):
        return fault.but(quote="", span=None)
    return fault.but(quote=span.of(text), span=Span(*(region.start + at for at in span)))


def _run(command: tuple[str, ...], text: str) -> subprocess.CompletedProcess[bytes]:
    content = text.encode(errors="replace")
    with tempfile.TemporaryDirectory(prefix="redraft-") as folder:
        file = Path(folder, "draft.md")
        file.write_bytes(content)
        try:
            return subprocess.run(
                [argument.replace("{file}", str(file)) for argument in command],
                input=b"" if any("{file}" in argument for argument in command) else content,
                env={name: value for name, value in os.environ.items() if not _SECRET.search(name)},
                capture_output=True,
                timeout=COMMAND_SECONDS,
            )
        except subprocess.TimeoutExpired:
            late = Message("checks.command.timeout", program=command[0], seconds=COMMAND_SECONDS)
            raise UndecidedError(late) from None
        except (OSError, ValueError) as error:
            raise InputError(
                Message("checks.command.cannot_run", program=repr(command[0]), error=str(error))
            ) from None


def _finding(report: re.Match[str], text: str, starts: list[int]) -> Finding:
    """A report gives a point. The span is what its message quotes there, or else the word."""
    fault = Finding(requirement="", message=report["message"].strip())
    line, column = int(report["line"]), int(report["column"] or 0)
    if not 1 <= line <= len(starts):
        return fault
    end = starts[line] if line < len(starts) else len(text)
    start = min(starts[line - 1] + max(column - 1, 0), end)
    if not column:
        return fault.but(span=trimmed(text, Span(start, end)))
    for quoted in _QUOTED.findall(fault.message):
        if text.startswith(quoted, start):
            return fault.but(span=Span(start, start + len(quoted)))
    word = _WORD.search(text, start, end)
    return fault.but(
        span=Span(*word.span()) if word else trimmed(text, Span(starts[line - 1], end))
    )
