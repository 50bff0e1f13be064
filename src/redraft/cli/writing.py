"""The commands that start runs."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from redraft.cli import flags
from redraft.cli.flags import BriefFile, Json, Output, Quiet, taking
from redraft.cli.inputs import brief_from, document_at
from redraft.cli.output import MODEL_FAILED, NOT_PASSED, PASSED, tell
from redraft.errors import InputError, RedraftError
from redraft.files.atomic import ensure_spared, ensure_writable
from redraft.files.documents import Document, rewrite
from redraft.loop.result import Result


@taking(flags.ALL | flags.RUN_ID | flags.HOSTS)
def write(
    brief: Annotated[str | None, Argument(help="What to write, or - for standard input.")] = None,
    brief_file: BriefFile = None,
    as_json: Json = False,
    output: Output = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Write a text that meets a brief."""
    from redraft.api.writing import stream
    from redraft.cli.running import run

    run(partial(stream, brief_from(brief, brief_file)), options, as_json, output, quiet)


@taking(flags.ALL | flags.RUN_ID | flags.HOSTS)
def improve(
    file: Annotated[Path, Argument(help="The text to mend, or - for standard input.")],
    brief: Annotated[str | None, Option(help="What the text must meet.")] = None,
    brief_file: BriefFile = None,
    diff: Annotated[bool, Option("--diff", help="Print the changes as a patch.")] = False,
    in_place: Annotated[bool, Option("--in-place", help="Change the file itself.")] = False,
    as_json: Json = False,
    output: Output = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Mend an existing text, touching only what is wrong."""
    from redraft.api.writing import stream
    from redraft.cli.running import deliver, run_to_end

    if diff and as_json:
        raise InputError("--diff and --json both choose what is printed. Give one.")
    document = document_at(file)
    if in_place:
        document.ensure_rewritable()
    if output:
        ensure_writable(output)
        if diff or as_json or document.format != "text":  # none of these could stand in for it
            ensure_spared(file, output)
    start = partial(stream, brief_from(brief, brief_file), text=document.text)
    result, status = run_to_end(start, options, quiet=quiet)
    new = result.text or document.text
    if in_place and status in (PASSED, NOT_PASSED):
        _save(document, result)
    elif in_place:
        tell(f"{file} was left as it was, since the run is not finished.")
    if diff:
        printed = _patch(document, new)
    else:
        printed = (
            "" if in_place and not output and status != MODEL_FAILED else document.with_text(new)
        )
    deliver(result, status, printed, as_json=as_json, file=output)


def _patch(document: Document, new: str) -> str:
    from redraft.text.diff import unified

    name = document.path.as_posix().lstrip("/")
    before, after = document.as_saved(document.text), document.as_saved(new)
    return unified(before, after, f"a/{name}", f"b/{name}")


def _save(document: Document, result: Result) -> None:
    from redraft.text.structure import code_blocks

    before, after = ([s.of(t) for s in code_blocks(t)] for t in (document.text, result.text))
    try:
        if before != after:
            raise InputError(f"{document.path} was left as it was: its code blocks would change.")
        rewrite(document, result.text)
    except RedraftError as error:
        raise type(error)(f"{error} The new text is kept: redraft show {result.run_id}") from None
