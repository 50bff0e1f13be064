"""What the command line names, as the values that the Python API takes."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from redraft.checks.validation import OUTSIDE_CODE
from redraft.errors import InputError
from redraft.files import limits
from redraft.files.documents import Document, decode, read_document
from redraft.files.settings import parse_toml

if TYPE_CHECKING:
    from redraft.hosts.temporal import TemporalRunner


def brief_from(argument: str | None, file: Path | None) -> str:
    if argument is not None and file is not None:
        raise InputError("There are two briefs. Give it as text or with --brief-file, not both.")
    if file is None and argument != "-":
        return argument or ""
    document = document_at(file or Path("-"))
    # `improve` can do without a brief, and would pass a text that met none.
    if not document.text.strip():
        raise InputError(
            f"The brief is empty: nothing was read from {document.path}. Give it as text, or in a "
            "file of its own."
        )
    return document.text


def document_at(path: Path) -> Document:
    if str(path) != "-":
        return read_document(path)
    text = _standard_input()
    return Document(Path("<stdin>"), "text", text.rstrip("\n"), saved=text)


def options_from(flags: dict[str, Any]) -> dict[str, Any]:
    options = {name: value for name, value in flags.items() if value is not None}
    if "checks" in options:
        options["checks"] = [_check(fields) for fields in options["checks"]]
    if "temporal" in options:
        options["runner"] = temporal_runner(options.pop("temporal"))
    return options


def temporal_runner(address: str) -> "TemporalRunner":
    from redraft.hosts.temporal import TemporalRunner

    return TemporalRunner(address)


def _check(fields: str) -> dict[str, Any]:
    table = fields if fields.lstrip().startswith("{") else f"{{{fields}}}"
    check: dict[str, Any] = parse_toml(f"check = {table}", f"--check {fields}")["check"]
    if check.get("count") in OUTSIDE_CODE:
        raise InputError(
            "A check that runs outside code belongs in a recipe. Name one with --recipe."
        )
    return check


def _standard_input() -> str:
    data = sys.stdin.buffer.read(limits.TEXT_SIZE.most + 1) if sys.stdin else b""
    limits.TEXT_SIZE.enforce(len(data), "Standard input")
    return decode(data, "Standard input")
