"""The commands that take a run's id."""

import json
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from redraft.cli import flags
from redraft.cli.flags import Feedback, Json, Output, Quiet, RunId, taking
from redraft.cli.inputs import document_at, temporal_runner
from redraft.cli.output import closing_lines, one_line, put, tell
from redraft.errors import InputError, RedraftError
from redraft.files.atomic import write_atomically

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
        status = entry.stop_reason or "unfinished"
        about = f"{one_line(entry.recipe):13}  {one_line(entry.brief, 50)}"
        put(f"{entry.run_id:{width}}  {started:%Y-%m-%d %H:%M}  {status:13}  {about}")


def show(
    run: RunId, draft: DraftNumber = None, as_json: Json = False, output: Output = None
) -> None:
    """Print a run's text, with its drafts and verdict on standard error."""
    from redraft.api import history

    result = history.show(run)
    if as_json:
        put(result.model_dump_json(), output)
    elif draft is not None:
        put(history.draft_text(result, draft), output)
    else:
        tell(f"Brief: {one_line(result.brief)}")
        for number, each in enumerate(result.drafts):
            ruling = "kept" if each.kept else "not kept"
            tell(one_line(f"Draft {number} ({each.origin}), {ruling}: {each.reason}."))
        notes = [*(f"Warning: {warning}" for warning in result.warnings), result.error or ""]
        tell("\n".join([*closing_lines(result), *notes]))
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

    result = history.show(run)
    old, new = (history.draft_text(result, number) + "\n" for number in (before, after))
    if words:
        marks = {"same": "%s", "removed": "[-%s-]", "added": "{+%s+}"}
        put("".join(marks[change.kind] % change.text for change in changes(old, new)))
    else:
        put(unified(old, new, f"draft {before}", "final" if after is None else f"draft {after}"))
    if old == new:
        tell("The two are the same.")


@taking(flags.MODELS | flags.BUDGETS | flags.HOSTS)
def resume(
    run: RunId,
    feedback: Feedback = None,
    accept: Annotated[bool, Option("--accept", help="Accept the text as it is.")] = False,
    edited: Annotated[
        Path | None, Option(metavar="FILE", help="Your own edit of the text.")
    ] = None,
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
    text = document_at(edited).text if edited else None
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

    start = partial(forking, run, draft=draft, feedback=feedback)
    running.run(start, options, as_json, output, quiet)


def export(
    run: RunId,
    output: Annotated[Path | None, Option("--output", "-o", help="Write to this file.")] = None,
    format: Annotated[
        str | None, Option(help="md, json, html or docx; else by -o's ending.")
    ] = None,
) -> None:
    """Write a run as Markdown, JSON, an HTML report, or Word with tracked changes."""
    from redraft.api import history
    from redraft.files import export as exports

    format = format or (exports.format_of(output) if output else "md")
    if format == "docx" and not output:
        raise InputError("A Word file cannot be printed. Name one with -o.")
    data = exports.export(history.show(run), format)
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
                tell(f"Warning: Its workflow may still be open. {error}")
