"""What the command line names, as the values that the Python API takes."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from redraft.cli.output import LANGUAGE
from redraft.errors import InputError
from redraft.files import limits
from redraft.files.documents import Document, read_document
from redraft.files.encoding import encoding_of, with_newlines
from redraft.files.settings import parse_toml
from redraft.messages import Message

if TYPE_CHECKING:
    from redraft.hosts.temporal import TemporalRunner


class Brief(NamedTuple):
    text: str
    warnings: tuple[str, ...] = ()  # from reading its file


def brief_from(argument: str | None, file: Path | None, encoding: str | None) -> Brief:
    """From here on, the command answers in the brief's language."""
    from redraft.api.checking import language_for

    if argument is not None and file is not None:
        raise InputError("There are two briefs. Give it as text or with --brief-file, not both.")
    brief = Brief(argument or "")
    if file is not None or argument == "-":
        document = document_at(file or Path("-"), encoding)
        # `improve` can do without a brief, and would pass a text that met none.
        if not document.text.strip():
            raise InputError(
                f"The brief is empty: nothing was read from {document.path}. Give it as text, or "
                "in a file of its own."
            )
        brief = Brief(document.text, document.warnings)
    LANGUAGE.set(language_for(brief.text, None))
    return brief


def document_at(path: Path, encoding: str | None) -> Document:
    if str(path) != "-":
        return read_document(path, encoding=encoding)
    name = Message("files.standard_input")
    data = sys.stdin.buffer.read(limits.TEXT_SIZE.most + 1) if sys.stdin else b""
    limits.TEXT_SIZE.enforce(len(data), name)
    found = encoding_of(data, name, encoding)
    text = with_newlines(found.decode(data, name))
    return Document(
        Path("<stdin>"), "text", text.rstrip("\n"), saved=text, warnings=found.warnings(name)
    )


def files_named(flags: dict[str, Any], *others: Path | None) -> list[Path]:
    """The files that a command reads: its sources, recipe and schema, and the `others`."""
    named = [*(flags.get("sources") or ()), flags.get("recipe"), flags.get("schema"), *others]
    return [Path(name).expanduser() for name in named if name]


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
    from redraft.checks.kinds import KINDS

    table = fields if fields.lstrip().startswith("{") else f"{{{fields}}}"
    check: dict[str, Any] = parse_toml(f"check = {table}", f"--check {fields}")["check"]
    # By its name, since building the check may already import the code.
    if (kind := KINDS.get(str(check.get("count")))) and kind.runs_user_code:
        raise InputError(
            "A check that runs outside code belongs in a recipe. Name one with --recipe."
        )
    return check
