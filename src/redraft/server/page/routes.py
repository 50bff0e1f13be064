"""The page and its assets, and the routes under /page that only the page calls.

Those are no part of the API, and may change with the page. They call no model. Each is a plain
function, which FastAPI runs in a thread. `language` is the reader's, whatever the run's is.
"""

import json
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse

from redraft.api.checking import ensure_text
from redraft.errors import InputError
from redraft.files.export import export_with_warnings
from redraft.frozen import Frozen
from redraft.loop import report
from redraft.loop.task import Source
from redraft.messages import Language, Message, plain
from redraft.runs.originals import keep_original, original_of
from redraft.server.page import views
from redraft.server.page.checklist import Checklist, ChecklistRequest, checklist
from redraft.server.page.timeline import Timeline, timeline_of
from redraft.server.page.uploads import Upload, read_upload
from redraft.server.refusals import known_run
from redraft.server.routing import TheQueue
from redraft.server.schemas import Body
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


class Edit(Body):
    text: str


class Inputs(Frozen):
    brief: str
    text: str
    sources: tuple[Source, ...]
    has_original: bool  # whether the text came from a Word file


def _timeline(queue: TheQueue, run_id: str) -> Timeline:
    known_run(queue.store, run_id)
    return timeline_of(run_id, lambda each: list(queue.store.events(each).values()))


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
    if asked.recipe not in queue.allowlist.recipes:
        raise InputError(Message("page.no_such_recipe"))
    return plain(checklist(asked, queue.allowlist.recipes[asked.recipe]), language)


@router.post("/page/document")
def read_document(
    name: Annotated[str, Query(max_length=500)], data: _TheBody, language: Language = "en"
) -> Upload:
    return read_upload(name, data, language)


@router.get("/page/runs/{run_id}")
def get_timeline(
    queue: TheQueue, run_id: str, timeline: _TheTimeline, language: Language = "en"
) -> views.TimelineView:
    view = views.timeline_view(timeline, language)
    return plain(view.but(error=view.error or queue.unrecorded.get(run_id)), language)


@router.get("/page/runs/{run_id}/inputs")
def get_inputs(run_id: str, timeline: _TheTimeline) -> Inputs:
    task = timeline.first
    text = task.original if task.own_text else None
    has_original = original_of(run_id) is not None
    return Inputs(
        brief=task.brief, text=text or "", sources=task.sources, has_original=has_original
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
def get_original(queue: TheQueue, run_id: str) -> Response:
    known_run(queue.store, run_id)
    if (original := original_of(run_id)) is None:
        raise HTTPException(404, "The run did not begin with a Word file.")
    return Response(original, media_type=_BYTES)


@router.get("/page/runs/{run_id}/export")
def get_export(
    run_id: str, timeline: _TheTimeline, format: str, language: Language = "en"
) -> Response:
    result = report.result(run_id, timeline.state, language)
    data, warnings = export_with_warnings(result, format, original_of(run_id))
    # A header holds only ASCII, which JSON's escapes keep to.
    headers = {"Redraft-Warnings": json.dumps(plain(warnings, language))}
    return Response(data, headers=headers, media_type=_BYTES)


@router.get("/page/runs/{run_id}/drafts/{number}")
def get_draft(timeline: _TheTimeline, number: int, language: Language = "en") -> views.TextView:
    return plain(views.draft_view(timeline.version(number), language), language)


@router.get("/page/runs/{run_id}/drafts/{number}/changes")
def get_changes(timeline: _TheTimeline, number: int, base: int) -> list[Change]:
    return changes(*(timeline.version(each).round.text for each in (base, number)))


@router.post("/page/runs/{run_id}/measure")
def measure(timeline: _TheTimeline, edit: Edit, language: Language = "en") -> views.TextView:
    text = ensure_text(edit.text, Message("api.name.text"))
    return plain(views.edit_view(timeline, text, language), language)
