"""The commands that start runs."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from redraft.cli import flags
from redraft.cli.delivery import Output, deliver, ensure_output, is_word, save_in_place
from redraft.cli.flags import BriefFile, Json, Quiet, taking
from redraft.cli.inputs import brief_from, document_at, files_named
from redraft.cli.output import MODEL_FAILED, NOT_PASSED, PASSED, tell
from redraft.errors import InputError
from redraft.files.atomic import ensure_spared, is_same_file
from redraft.files.documents import Document
from redraft.messages import Message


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
    from redraft.api.writing import stream_from_files
    from redraft.cli.running import run

    stated = brief_from(brief, brief_file, options["encoding"])
    ensure_output(output, files_named(options, brief_file))
    start = partial(stream_from_files, stated.text, None, stated.warnings)
    run(start, options, as_json, output, quiet)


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
    from redraft.api.writing import stream_from_files
    from redraft.cli.running import run_to_end

    if diff and as_json:
        raise InputError("--diff and --json both choose what is printed. Give one.")
    document = document_at(file, options["encoding"])
    stated = brief_from(brief, brief_file, options["encoding"])
    inputs, prints_text = files_named(options, brief_file), not (diff or as_json)
    if output and prints_text and document.format == "text" and is_same_file(file, output):
        in_place, output = True, None  # so that its encoding and line ends are kept
    ensure_output(output, [*inputs, file], word=prints_text)
    if output and is_word(output) and file.suffix.lower() in (".docm", ".dotx"):
        raise InputError(Message("cli.output.other_kind", name=str(file)))
    if in_place:
        document.ensure_rewritable()
        for each in inputs:
            ensure_spared(each, file)
    start = partial(stream_from_files, stated.text, document, stated.warnings)
    result, status = run_to_end(start, options, quiet=quiet)
    new = result.text or document.text
    if in_place and status in (PASSED, NOT_PASSED):
        save_in_place(document, result)
    elif in_place:
        tell(Message("cli.in_place.unfinished", name=str(file)))
    if diff:
        printed = _patch(document, new)
    else:
        printed = (
            "" if in_place and not output and status != MODEL_FAILED else document.with_text(new)
        )
    deliver(result, printed, as_json=as_json, file=output)
    raise Exit(status)


def _patch(document: Document, new: str) -> str:
    from redraft.text.diff import unified

    name = document.path.as_posix().lstrip("/")
    before, after = document.as_saved(document.text), document.as_saved(new)
    return unified(before, after, f"a/{name}", f"b/{name}")
