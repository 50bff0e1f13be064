"""Putting a run's text where the user wants it: printed, in a file, or back in its document."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Option

from redraft.cli.output import put, warn
from redraft.errors import InputError, RedraftError
from redraft.files.atomic import ensure_spared, ensure_writable, write_atomically
from redraft.files.documents import Document, replace_file, rewrite
from redraft.loop.result import Result
from redraft.messages import Message

Output = Annotated[Path | None, Option("--output", "-o", help="Write to this file.")]

_NOT_PLAIN_TEXT = (".doc", ".docx", ".docm", ".dotx", ".odt", ".pdf", ".xlsx")


def ensure_output(file: Path | None, inputs: Iterable[Path] = (), *, word: bool = False) -> None:
    """Refuse a bad output before any call. `word` says that the command can make a Word file."""
    if file is None:
        return
    if file.suffix.lower() in _NOT_PLAIN_TEXT and not (word and is_word(file)):
        raise InputError(Message("cli.output.plain_text", name=str(file)))
    for each in inputs:
        ensure_spared(each, file)
    ensure_writable(file)


def is_word(file: Path) -> bool:
    return file.suffix.lower() == ".docx"


def deliver(result: Result, text: str, *, as_json: bool, file: Path | None) -> None:
    """A run that made nothing leaves an existing file as it is."""
    with _text_kept(result):
        if file and is_word(file):
            if result.drafts:
                write_atomically(file, exported(result, "docx"))
        elif product := result.model_dump_json() if as_json else text:
            put(product, file)


def save_in_place(document: Document, result: Result) -> None:
    from redraft.text.structure import code_blocks

    with _text_kept(result):
        if document.format == "Word":
            if result.text != document.text or not result.passed:  # else there is nothing to mark
                replace_file(document, exported(result, "docx"))
            return
        before, after = ([s.of(t) for s in code_blocks(t)] for t in (document.text, result.text))
        if before != after:
            raise InputError(Message("cli.in_place.code", name=str(document.path)))
        rewrite(document, result.text)


def exported(result: Result, format: str) -> bytes:
    """For a run that began with a Word file, "docx" is that file with tracked changes."""
    from redraft.files.export import export_with_warnings
    from redraft.runs.originals import original_of

    original = original_of(result.run_id) if format == "docx" else None
    data, warnings = export_with_warnings(result, format, original)
    warn(warnings)
    return data


@contextmanager
def _text_kept(result: Result) -> Iterator[None]:
    try:
        yield
    except RedraftError as error:
        message = Message("cli.output.kept", error=error.message, run=result.run_id)
        raise type(error)(message) from None
