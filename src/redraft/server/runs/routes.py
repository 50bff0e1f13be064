"""The routes under /api/runs."""

import re
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import StreamingResponse

from redraft.api import history
from redraft.files.export import export
from redraft.runs.originals import original_of
from redraft.runs.queue_store import IdempotencyKey
from redraft.server import preparation
from redraft.server.refusals import known_run
from redraft.server.routing import UNBUFFERED, TheQueue
from redraft.server.runs.following import Cursor, Follower
from redraft.server.runs.views import run_list, run_view, until_stopped
from redraft.server.schemas import Feedback, Means, NewRun, RunList, RunView

_MEDIA_TYPES = {
    "md": "text/markdown",
    "json": "application/json",
    "html": "text/html",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}
_EVENTS: dict[int | str, dict[str, Any]] = {
    200: {"content": {"text/event-stream": {}}},
    204: {"description": "The last event sent was `finished`, and nothing has happened since."},
}
_Wait = Annotated[
    float, Query(ge=0, le=3600, description="Answer when the run stops, or after these seconds.")
]

router = APIRouter(prefix="/api/runs", tags=["runs"])


@router.post("", status_code=201)
async def create_run(
    queue: TheQueue,
    asked: NewRun,
    response: Response,
    wait: _Wait = 0,
    idempotency_key: Annotated[str | None, Header(min_length=1, max_length=255)] = None,
) -> RunView:
    """Write to a brief or, given `text`, improve it. The same key and body give the same run."""
    idempotency = IdempotencyKey(idempotency_key, asked.digest()) if idempotency_key else None
    run_id = await queue.start(partial(preparation.new, queue.options, asked), idempotency)
    response.headers["Location"] = f"{router.prefix}/{run_id}"
    return await get_run(queue, run_id, wait)


@router.get("")
async def list_runs(
    queue: TheQueue,
    limit: Annotated[int, Query(ge=1, le=1000)] = 20,
    before: Annotated[str, Query(description="A run's id: list those that are older.")] = "",
    q: Annotated[str, Query(max_length=200, description="Words of an id, brief or draft.")] = "",
) -> RunList:
    """The journal's runs, newest first."""
    return await run_list(queue, limit, before or None, q.replace("\0", " ").split())


@router.get("/{run_id}")
async def get_run(queue: TheQueue, run_id: str, wait: _Wait = 0) -> RunView:
    await until_stopped(queue, run_id, wait)
    return await run_view(queue, run_id)


@router.delete("/{run_id}", status_code=204)
async def delete_run(queue: TheQueue, run_id: str) -> None:
    """Cancel the run if it is at work, and remove it with its texts."""
    await queue.cancel(run_id, delete=True)


@router.post("/{run_id}/cancel")
async def cancel_run(queue: TheQueue, run_id: str) -> RunView:
    """Stop the run and keep what it has made. A finished run stays as it is."""
    await queue.cancel(run_id)
    return await run_view(queue, run_id)


@router.post("/{run_id}/feedback")
async def give_feedback(queue: TheQueue, run_id: str, asked: Feedback, wait: _Wait = 0) -> RunView:
    """Answer a waiting run, or fork a finished one. The reply is the run to follow."""
    prepare = partial(preparation.after_feedback, queue.options, run_id, asked)
    return await get_run(queue, await queue.go_on(run_id, prepare), wait)


@router.post("/{run_id}/resume")
async def resume_run(
    queue: TheQueue, run_id: str, asked: Means | None = None, wait: _Wait = 0
) -> RunView:
    """Go on after a cancellation, a model's failure or, with a new budget, a spent one."""
    await queue.go_on(run_id, partial(preparation.resumed, queue.options, run_id, asked or Means()))
    return await get_run(queue, run_id, wait)


@router.get(
    "/{run_id}/export",
    response_class=Response,
    responses={200: {"content": {kind: {} for kind in _MEDIA_TYPES.values()}}},
)
def export_run(
    queue: TheQueue, run_id: str, format: Literal["md", "json", "html", "docx"] = "md"
) -> Response:
    """The run as a file: Markdown, JSON, an HTML report, or Word with tracked changes."""
    known_run(queue.store, run_id)
    name = re.sub(r"[^\w.-]", "_", run_id, flags=re.ASCII)
    headers = {"Content-Disposition": f'attachment; filename="{name}.{format}"'}
    data = export(history.show(run_id), format, original_of(run_id))
    return Response(data, 200, headers, _MEDIA_TYPES[format])


@router.get("/{run_id}/events", response_class=Response, responses=_EVENTS)
async def follow_run(
    queue: TheQueue, run_id: str, last_event_id: Annotated[str, Header()] = ""
) -> Response:
    """Server-sent events, named by their `kind`, from the start or after `Last-Event-ID`."""
    follower = Follower(queue, run_id, Cursor.parse(last_event_id))
    if not await follower.has_news():
        return Response(status_code=204)
    return StreamingResponse(follower.chunks(), 200, UNBUFFERED, "text/event-stream")
