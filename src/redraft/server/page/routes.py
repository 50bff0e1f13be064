"""The page and its assets, and the routes under /page that only the page calls.

Those are no part of the API, and may change with the page. They call no model. Each is a plain
function, which FastAPI runs in a thread.
"""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.responses import FileResponse

from redraft.api.checking import ensure_text
from redraft.errors import InputError
from redraft.frozen import Frozen
from redraft.loop.task import Source
from redraft.messages import Language
from redraft.server.page import views
from redraft.server.page.checklist import Asked, Checklist, checklist
from redraft.server.page.story import Story, story_of
from redraft.server.page.uploads import read_upload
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
_FOLDER = Path(__file__).parent / "assets"
_ASSETS = {path.name: path for path in _FOLDER.iterdir() if path.suffix in _MEDIA_TYPES}

router = APIRouter(include_in_schema=False)


class Edit(Body):
    text: str
    language: Language = "en"


class Inputs(Frozen):
    brief: str
    text: str
    sources: tuple[Source, ...]


def _story(queue: TheQueue, run_id: str) -> Story:
    known_run(queue.store, run_id)
    return story_of(run_id, lambda each: list(queue.store.events(each).values()))


async def _bytes(request: Request) -> bytes:
    return await request.body()


_TheStory = Annotated[Story, Depends(_story)]


@router.get("/")
def shell() -> FileResponse:
    return asset("index.html")


@router.get("/assets/{name}")
def asset(name: str) -> FileResponse:
    if name not in _ASSETS:
        raise HTTPException(404, "The page has no such asset.")
    return FileResponse(_ASSETS[name], media_type=_MEDIA_TYPES[_ASSETS[name].suffix])


@router.post("/page/checklist")
def read_checklist(queue: TheQueue, asked: Asked) -> Checklist:
    if asked.recipe not in queue.allowlist.recipes:
        raise InputError("This server does not offer that recipe. Reload the page.")
    return checklist(asked, queue.allowlist.recipes[asked.recipe])


@router.post("/page/document")
def read_document(
    name: Annotated[str, Query(max_length=500)], data: Annotated[bytes, Depends(_bytes)]
) -> Source:
    return read_upload(name, data)


@router.get("/page/runs/{run_id}")
def get_timeline(story: _TheStory, language: Language = "en") -> views.Timeline:
    return views.timeline(story, language)


@router.get("/page/runs/{run_id}/inputs")
def get_inputs(story: _TheStory) -> Inputs:
    task = story.first
    text = task.original if task.own_text else None
    return Inputs(brief=task.brief, text=text or "", sources=task.sources)


@router.get("/page/runs/{run_id}/drafts/{number}")
def get_draft(story: _TheStory, number: int, language: Language = "en") -> views.Sheet:
    return views.draft(story, number, language)


@router.get("/page/runs/{run_id}/drafts/{number}/changes")
def get_changes(story: _TheStory, number: int, base: int) -> list[Change]:
    return changes(*(views.version_of(story, each).round.text for each in (base, number)))


@router.post("/page/runs/{run_id}/measure")
def measure(story: _TheStory, edit: Edit) -> views.Sheet:
    return views.edited(story, ensure_text(edit.text, "The text"), edit.language)
