"""The page and its assets, and the routes under /page that only the page calls.

Those are no part of the API, and may change with the page. A run's id stands for the whole piece
of work that the run belongs to. `language` is the reader's, whatever the run's is.
"""

import asyncio
import json
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse

from redraft.api import history
from redraft.api.checking import ensure_text
from redraft.errors import InputError, StorageError
from redraft.files.export import export_with_warnings
from redraft.frozen import Frozen
from redraft.loop.task import Source
from redraft.messages import Language, Message, plain
from redraft.runs.journal import RunEntry
from redraft.runs.originals import keep_original, original_of
from redraft.server.page import house_style, orders, views
from redraft.server.page.checklist import Checklist, ChecklistRequest, checklist, request_for
from redraft.server.page.history import Rows, earlier_work
from redraft.server.page.timeline import Timeline, timeline_of
from redraft.server.page.uploads import Upload, read_upload
from redraft.server.page.wording import for_editor
from redraft.server.refusals import known_run
from redraft.server.routing import TheQueue
from redraft.server.runs.views import status_of
from redraft.server.schemas import Body, Status
from redraft.text.diff import Change, changes

# Not left to `mimetypes`: on Windows it follows the registry, which often calls scripts plain text.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_BYTES = "application/octet-stream"  # the page names what it saves
_FOLDER = Path(__file__).parent / "assets"
_ASSETS = {path.name: path for path in _FOLDER.iterdir() if path.suffix in _MEDIA_TYPES}

router = APIRouter(include_in_schema=False)


class Words(Body):
    text: str

    @property
    def checked(self) -> str:
        return ensure_text(self.text, Message("api.name.text"))


class Inputs(Frozen):
    checklist: ChecklistRequest
    sources: tuple[Source, ...]
    has_original: bool  # whether the text came from a Word file


def _timeline(queue: TheQueue, run_id: str) -> Timeline:
    known_run(queue.store, run_id)
    return timeline_of(queue.store, run_id)


async def _bytes(request: Request) -> bytes:
    return await request.body()


_TheTimeline = Annotated[Timeline, Depends(_timeline)]
_TheBody = Annotated[bytes, Depends(_bytes)]


@router.get("/")
def shell() -> FileResponse:
    return asset("index.html")


@router.get("/assets/{name}")
def asset(name: str) -> FileResponse:
    if name not in _ASSETS:
        raise HTTPException(404, "The page has no such asset.")
    return FileResponse(_ASSETS[name], media_type=_MEDIA_TYPES[_ASSETS[name].suffix])


@router.post("/page/checklist")
def read_checklist(
    queue: TheQueue, asked: ChecklistRequest, language: Language = "en"
) -> Checklist:
    recipe = house_style.current_recipe(queue.options, asked.recipe)
    return plain(checklist(asked, recipe), language)


@router.post("/page/document")
def read_document(
    name: Annotated[str, Query(max_length=500)], data: _TheBody, language: Language = "en"
) -> Upload:
    return read_upload(name, data, language)


@router.get("/page/runs")
def list_work(
    queue: TheQueue,
    q: Annotated[str, Query(max_length=200)] = "",
    limit: Annotated[int, Query(ge=1)] = 30,
    language: Language = "en",
) -> Rows:
    def status(entry: RunEntry) -> Status:
        job = queue.jobs.get(entry.run_id)
        return job.status if job else status_of(queue, entry)

    return plain(earlier_work(queue.store, q, limit, status, language), language)


@router.get("/page/runs/{run_id}")
def get_timeline(
    queue: TheQueue, timeline: _TheTimeline, language: Language = "en"
) -> views.TimelineView:
    unrecorded = queue.unrecorded.get(timeline.runs[-1])
    return plain(views.timeline_view(timeline, unrecorded, language), language)


@router.delete("/page/runs/{run_id}", status_code=204)
async def delete_work(queue: TheQueue, run_id: str) -> None:
    """Newest first: if one run is refused, what is left is still a piece of work."""
    for entry in reversed(await asyncio.to_thread(queue.store.runs_of_work, run_id)):
        try:
            await queue.cancel(entry.run_id, delete=True)
        except StorageError:  # it is too damaged to record that it was stopped
            await asyncio.to_thread(history.delete, entry.run_id)


@router.post("/page/runs/{run_id}/feedback")
async def answer(queue: TheQueue, run_id: str, order: orders.Answer) -> str:
    """The id of the run that takes it up."""
    return await queue.go_on(run_id, partial(orders.answered, queue, run_id, order))


@router.post("/page/runs/{run_id}/resume")
async def resume(queue: TheQueue, run_id: str, order: orders.Order) -> str:
    return await queue.go_on(run_id, partial(orders.resumed, queue, run_id, order))


@router.post("/page/runs/{run_id}/proposal")
def propose_rule(
    queue: TheQueue, timeline: _TheTimeline, feedback: Words, language: Language = "en"
) -> house_style.Proposal:
    used = timeline.state.task.recipe.name
    return plain(house_style.proposal(queue.options, used, feedback.checked), language)


@router.post("/page/runs/{run_id}/rules")
def keep_rule(queue: TheQueue, timeline: _TheTimeline, feedback: Words) -> bool:
    """Whether the rule was new."""
    return house_style.keep(queue.options, timeline.state.task.recipe.name, feedback.checked)


@router.get("/page/runs/{run_id}/inputs")
def get_inputs(timeline: _TheTimeline) -> Inputs:
    task = timeline.first
    return Inputs(
        checklist=request_for(task),
        sources=task.sources,
        has_original=_original(timeline) is not None,
    )


@router.put("/page/runs/{run_id}/original", status_code=204)
def put_original(
    run_id: str, timeline: _TheTimeline, data: _TheBody, language: Language = "en"
) -> None:
    """The Word file that the run's text came from. The page sends it once the run has an id."""
    if not (timeline.first.own_text and read_upload("original", data, language).is_word):
        raise InputError(Message("page.not_an_original"))
    keep_original(run_id, data)


@router.get("/page/runs/{run_id}/original")
def get_original(timeline: _TheTimeline) -> Response:
    if (original := _original(timeline)) is None:
        raise HTTPException(404, "The run did not begin with a Word file.")
    return Response(original, media_type=_BYTES)


@router.get("/page/runs/{run_id}/drafts/{number}")
def get_draft(timeline: _TheTimeline, number: int, language: Language = "en") -> views.TextView:
    return plain(views.text_view(timeline.version(number), language), language)


@router.post("/page/runs/{run_id}/drafts/{number}/changes")
def get_changes(timeline: _TheTimeline, number: int, edit: Words) -> list[Change]:
    """What leads from the draft to a text."""
    return changes(timeline.version(number).text, edit.checked)


@router.post("/page/runs/{run_id}/drafts/{number}/export")
def export(
    timeline: _TheTimeline, number: int, edit: Words, format: str, language: Language = "en"
) -> Response:
    """From the start of the work to the text on show: the draft's, or what was made of it."""
    result = timeline.result(number, edit.checked, language)
    data, warnings = export_with_warnings(result, format, _original(timeline))
    # A header holds only ASCII, which JSON's escapes keep to.
    headers = {"Redraft-Warnings": json.dumps(plain(list(map(for_editor, warnings)), language))}
    return Response(data, headers=headers, media_type=_BYTES)


@router.post("/page/runs/{run_id}/measure")
def measure(timeline: _TheTimeline, edit: Words, language: Language = "en") -> views.TextView:
    return plain(views.text_view(timeline.edited(edit.checked), language), language)


def _original(timeline: Timeline) -> bytes | None:
    return next(filter(None, map(original_of, timeline.runs)), None)
