"""The application: the routes of all doors, behind one guard, under uvicorn."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.types import ASGIApp

from redraft.server import verifying
from redraft.server.chat import routes as chat
from redraft.server.guards import Guard
from redraft.server.page import routes as page
from redraft.server.refusals import Problem, explain_errors
from redraft.server.run_queue import RunQueue
from redraft.server.runs import routes as runs
from redraft.server.schemas import Health, Limits, Offered
from redraft.server.settings import Settings

_GRACE_SECONDS = 3  # for clients that have stopped reading, at shutdown
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request was refused."},
    "5XX": {"model": Problem, "description": "A model or the journal failed."},
}


class Server(uvicorn.Server):
    def __init__(self, settings: Settings) -> None:
        self.queue = RunQueue(settings)
        config = uvicorn.Config(
            create_app(self.queue),
            lifespan="on",
            ws="none",
            log_config=None,
            access_log=False,  # a query can hold the words of a search
            server_header=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self.queue.close()  # first, as uvicorn waits for streams that end with their runs
        await super().shutdown(sockets)


def create_app(queue: RunQueue) -> ASGIApp:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await queue.open()
        yield
        await queue.close()

    app = FastAPI(
        title="Redraft",
        version=version("redraft"),
        lifespan=lifespan,
        docs_url=None,  # both of these pages load their scripts from elsewhere
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own spans and logs would carry the words of a search and of errors.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.queue, app.state.late_failures = queue, chat.LateFailures()
    explain_errors(app)
    # The guard checks the token. This only tells OpenAPI of it.
    token = [Depends(HTTPBearer(auto_error=False))] if queue.settings.token else []
    for router in (runs.router, verifying.router, chat.router, _about(queue)):
        app.include_router(router, dependencies=token, responses=_PROBLEMS)
    app.include_router(page.router)

    @app.get("/healthz", tags=["server"])
    async def health() -> Health:
        return Health()

    return Guard(app, queue.settings)


def _about(queue: RunQueue) -> APIRouter:
    router, allowlist, settings = APIRouter(tags=["server"]), queue.allowlist, queue.settings
    offered = Offered(
        version=version("redraft"),
        recipes=list(allowlist.recipes),
        models=list(allowlist.models),
        limits=Limits(
            max_runs=settings.max_runs,
            max_queue=settings.max_queue,
            max_body_bytes=settings.max_body_bytes,
            **queue.options.budgets,
        ),
    )

    @router.get("/api/settings")
    async def get_settings() -> Offered:
        return offered

    return router
