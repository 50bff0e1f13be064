"""What the routes of every HTTP door use."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Request
from starlette.types import Receive

from redraft.server.run_queue import RunQueue

UNBUFFERED = {"X-Accel-Buffering": "no"}  # or nginx holds a stream back


async def _queue(request: Request) -> RunQueue:
    queue: RunQueue = request.app.state.queue
    return queue


TheQueue = Annotated[RunQueue, Depends(_queue)]


@contextmanager
def on_disconnect(receive: Receive, abandon: Callable[[], object]) -> Iterator[None]:
    """Call `abandon` if the client leaves meanwhile."""

    async def watch() -> None:
        await receive()  # the body has been read, so this can only be the disconnection
        abandon()

    watching = asyncio.create_task(watch())
    try:
        yield
    finally:
        watching.cancel()
