"""Starting runs: write a text, or improve one."""

from collections.abc import Sequence
from typing import Unpack

from redraft.api.models import open_models
from redraft.api.options import Options, validated
from redraft.api.remote import runner_for
from redraft.api.running import Run, Stream, new_run_id
from redraft.api.tasks import Setup, started
from redraft.files.documents import Document
from redraft.loop.result import Result
from redraft.runs.originals import begin_with_original


def write(brief: str, **options: Unpack[Options]) -> Result:
    """The best text for the brief, with the evidence. Not passing is a result, not an error."""
    return stream(brief, **options).result()


def improve(text: str, *, brief: str = "", **options: Unpack[Options]) -> Result:
    """Mend `text`, which is draft 0, until it meets the brief."""
    return stream(brief, text=text, **options).result()


async def awrite(brief: str, **options: Unpack[Options]) -> Result:
    return await stream(brief, **options).aresult()


async def aimprove(text: str, *, brief: str = "", **options: Unpack[Options]) -> Result:
    return await stream(brief, text=text, **options).aresult()


def stream(brief: str = "", *, text: str | None = None, **options: Unpack[Options]) -> Stream:
    """The events of `write` or, given `text`, of `improve`. The last carries the result."""
    return Stream(lambda: _prepare(brief, text, validated(options, Options)))


def stream_from_files(
    brief: str, document: Document | None, warnings: Sequence[str], **options: Unpack[Options]
) -> Stream:
    """Like `stream`, with a document for the text. `warnings` came from reading the brief."""
    text = document.text if document else None
    return Stream(lambda: _prepare(brief, text, validated(options, Options), document, warnings))


def _prepare(
    brief: str,
    text: str | None,
    options: Options,
    document: Document | None = None,
    warnings: Sequence[str] = (),
) -> Run:
    run_id, setup = new_run_id(options.get("run_id")), Setup.of(options)
    task = setup.task(brief, text)
    if document:
        task, warnings = task.but(markup=document.markup), (*document.warnings, *warnings)
    runner = runner_for(run_id, options)
    models = open_models(task.recipe, options)
    opening = started(task, models, (*warnings, *setup.warnings))
    begin_with_original(run_id, document.data if document and document.format == "Word" else None)
    return Run(run_id, (opening,), models, runner, options.get("output"))
