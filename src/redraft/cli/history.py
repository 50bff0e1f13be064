"""The commands that take a run's id."""

import json
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from redraft.cli import flags
from redraft.cli.delivery import Output, ensure_output, exported
from redraft.cli.flags import Feedback, Json, Quiet, RunId, taking
from redraft.cli.inputs import document_at, files_named, temporal_runner
from redraft.cli.output import LANGUAGE, closing_lines, one_line, put, tell, warn
from redraft.errors import InputError, RedraftError
from redraft.files.atomic import write_atomically
from redraft.loop.result import Result
from redraft.messages import Message

DraftNumber = Annotated[int | None, Option(metavar="N", help="A draft's number, from 0.")]


def runs(
    limit: Annotated[int, Option(min=1, max=10**9, help="How many to list.")] = 20,
    as_json: Json = False,
) -> None:
    """List the latest runs."""
    from redraft.api.history import list_runs

    entries = list_runs(limit)
    if as_json:
        put(json.dumps({"runs": [entry.model_dump() for entry in entries]}, ensure_ascii=False))
        return
    if not entries:
        tell("There are no runs yet.")
    for entry in entries:
        width = max(len(other.run_id) for other in entries[:100])
        started = datetime.fromisoformat(entry.started).astimezone()
        status = "unreadable" if entry.error else entry.stop_reason or "unfinished"
        about = f"{one_line(entry.recipe):13}  {one_line(entry.brief, 50)}"
        put(f"{entry.run_id:{width}}  {started:%Y-%m-%d %H:%M}  {status:13}  {about}")
        if entry.error:
            tell(entry.error)


def show(
    run: RunId, draft: DraftNumber = None, as_json: Json = False, output: Output = None
) -> None:
    """Print a run's text, with its drafts and verdict on standard error."""
    from redraft.api import history
    from redraft.loop.report import remedy_name

    ensure_output(output)
    result = _stored(run)
    if as_json:
        put(result.model_dump_json(), output)
    elif draft is not None:
        put(history.draft_text(result, draft), output)
    else:
        tell(Message("cli.show.brief", brief=one_line(result.brief)))
        for number, each in enumerate(result.drafts):
            code = "cli.show.kept" if each.kept else "cli.show.not_kept"
            origin = each.origin if result.language == "en" else remedy_name(each.origin)
            tell(one_line(Message(code, number=number, origin=origin, why=each.reason)))
        tell("\n".join(closing_lines(result)))
        warn(result.warnings)
        tell(result.error or "")
        put(result.text, output)


def diff(
    run: RunId,
    before: Annotated[int, Argument(help="A draft's number.")] = 0,
    after: Annotated[int | None, Argument(help="Another; the final text by default.")] = None,
    words: Annotated[bool, Option("--words", help="Mark [-removed-] and {+added+} words.")] = False,
) -> None:
    """Show what changed between two drafts of a run."""
    from redraft.api import history
    from redraft.text.diff import changes, unified

    result = _stored(run)
    old, new = (history.draft_text(result, number) + "\n" for number in (before, after))
    if words:
        marks = {"same": "%s", "removed": "[-%s-]", "added": "{+%s+}"}
        put("".join(marks[change.kind] % change.text for change in changes(old, new)))
    else:
        put(unified(old, new, f"draft {before}", "final" if after is None else f"draft {after}"))
    if old == new:
        tell(Message("cli.show.same"))


@taking(flags.MODELS | flags.BUDGETS | flags.HOSTS)
def resume(
    run: RunId,
    feedback: Feedback = None,
    accept: Annotated[bool, Option("--accept", help="Accept the text as it is.")] = False,
    edited: Annotated[
        Path | None, Option(metavar="FILE", help="Your own edit of the text.")
    ] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="That file's encoding.")] = None,
    as_json: Json = False,
    output: Output = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Go on with a run that was interrupted, or answer one that waits for you."""
    from redraft.api.history import resuming
    from redraft.api.remote import RemoteMarker
    from redraft.cli import running

    if options["temporal"] is None:
        options["temporal"] = RemoteMarker(run).address
    edit = document_at(edited, encoding) if edited else None
    # The final text can stand in for the edit that it was made from, and nothing else can.
    is_replaceable = edit and edit.format == "text" and not as_json
    ensure_output(output, [edited] if edited and not is_replaceable else [], word=not as_json)
    warn(edit.warnings if edit else ())
    text = edit.text if edit else None
    start = partial(resuming, run, feedback=feedback, text=text, accept=accept)
    running.run(start, options, as_json, output, quiet)


@taking(flags.ALL | flags.RUN_ID | flags.HOSTS)
def fork(
    run: RunId,
    draft: DraftNumber = None,
    feedback: Feedback = None,
    as_json: Json = False,
    output: Output = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Start a new run from a draft of another, with new feedback, limits or models."""
    from redraft.api.history import forking
    from redraft.cli import running

    ensure_output(output, files_named(options), word=not as_json)
    start = partial(forking, run, draft=draft, feedback=feedback)
    running.run(start, options, as_json, output, quiet)


def export(
    run: RunId,
    output: Output = None,
    format: Annotated[
        str | None, Option(help="md, json, html or docx; else by -o's ending.")
    ] = None,
) -> None:
    """Write a run as Markdown, JSON, an HTML report, or Word with tracked changes."""
    from redraft.files.export import format_of

    format = format or (format_of(output) if output else "md")
    if format == "docx" and not output:
        raise InputError("A Word file cannot be printed. Name one with -o.")
    ensure_output(output, word=format == "docx")
    data = exported(_stored(run), format)
    if output:
        write_atomically(output, data)
    else:
        put(data.decode())


def delete(run_ids: Annotated[list[str], Argument(metavar="RUN...", help="Runs' ids.")]) -> None:
    """Remove runs, with their texts, from the journal."""
    from redraft.api import history
    from redraft.api.remote import RemoteMarker

    for run_id in run_ids:
        address = RemoteMarker(run_id).address
        history.delete(run_id)
        tell(f"Deleted {run_id}.")
        if address:
            try:
                temporal_runner(address).terminate(run_id)
            except RedraftError as error:
                warn([f"Its workflow may still be open. {error}"])


def _stored(run_id: str) -> Result:
    from redraft.api import history

    result = history.show(run_id)
    LANGUAGE.set(result.language)
    return result
