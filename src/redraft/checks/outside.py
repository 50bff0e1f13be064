"""Measures that hand the text to a user's function or program, and count the faults it reports."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from redraft.checks.check import Check, Counted
from redraft.checks.given import function_at, function_name
from redraft.checks.tally import Measure, Tally, UndecidedError
from redraft.errors import InputError
from redraft.requirements import Finding
from redraft.text.document import Document
from redraft.text.places import line_starts, locate
from redraft.text.spans import Span, trimmed

COMMAND_SECONDS = 30.0
_SECRET = re.compile(r"(?:^|_)(?:API_?KEY|KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)(?:_|$)", re.I)
_REPORT = re.compile(r"(?:[A-Za-z]:)?[^:]*:(?P<line>\d+):(?:(?P<column>\d+):?)?\s*(?P<message>.+)")
_QUOTED = re.compile(r"""['"‘“`]([^'"’”`]+)['"’”`]""")
_WORD = re.compile(r"\w+|\S")


def _function(check: Check, document: Document, region: Span) -> Tally:
    function, text = function_at(check.of[0]), region.of(document.text)
    name = function_name(check.of[0])
    try:
        faults = [_placed(fault, text, region) for fault in _reported(function(text), name)]
    except Exception as error:  # the user's code: its bug must not end the run
        raise UndecidedError(f"{name} raised {type(error).__name__}: {error}") from error
    return Tally(len(faults), faults=faults)


def _reported(result: object, name: str) -> list[Finding]:
    if result is None or result is True or result == "":
        return []
    if result is False:
        result = f"{name} rejects the text"
    faults = [result] if isinstance(result, str | Finding) else result
    if not isinstance(faults, Iterable):
        raise TypeError(f"it returned {result!r}, not True, False, a message or messages")
    return [
        fault if isinstance(fault, Finding) else Finding(requirement="", message=str(fault))
        for fault in faults
    ]


def _placed(fault: Finding, text: str, region: Span) -> Finding:
    """The finding with a quote that is really in the text, and a span in the whole document."""
    span = fault.span or locate(text, fault.quote)
    if not span or not 0 <= span.start <= span.end <= len(text):
        return fault.but(quote="", span=None)
    return fault.but(quote=span.of(text), span=Span(*(region.start + at for at in span)))


def _command(check: Check, document: Document, region: Span) -> Tally:
    if region == document.whole:  # a linter reads front matter and final line ends itself
        region = Span(0, len(document.text))
    text, program = region.of(document.text), check.of[0]
    finished = _run(check.of, text)
    output, errors = (out.decode(errors="replace") for out in (finished.stdout, finished.stderr))
    reports = [
        report for line in f"{output}\n{errors}".splitlines() if (report := _REPORT.match(line))
    ]
    starts = line_starts(text)
    faults = [_placed(_finding(report, text, starts), text, region) for report in reports]
    if not faults and finished.returncode:
        said = " ".join((output.strip() or errors).split())[:500]
        message = f"{program} exited with status {finished.returncode}{': ' if said else ''}{said}"
        if finished.returncode != 1:  # by convention 1 means faults, and more means a breakdown
            raise UndecidedError(message)
        faults = [Finding(requirement="", message=message)]
    return Tally(len(faults), faults=faults)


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
            raise UndecidedError(f"{command[0]} took over {COMMAND_SECONDS:g} seconds") from None
        except (OSError, ValueError) as error:
            raise InputError(
                f"The check's program {command[0]!r} cannot be run: {error}. Install it or correct "
                "`of`, which lists the program and each argument separately."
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


MEASURES: dict[Counted, Measure] = {"function": _function, "command": _command}
