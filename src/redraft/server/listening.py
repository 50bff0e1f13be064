"""The application under uvicorn."""

import socket

import uvicorn

from redraft.server.allowlist import Allowlist
from redraft.server.app import create_app
from redraft.server.run_queue import RunQueue
from redraft.server.settings import Settings

_GRACE_SECONDS = 3  # for clients that have stopped reading, at shutdown


class Server(uvicorn.Server):
    def __init__(self, settings: Settings) -> None:
        self.queue = RunQueue(settings, Allowlist(settings))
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
