"""What the routes of every HTTP door use."""

from typing import Annotated

from fastapi import Depends, Request

from redraft.server.run_queue import RunQueue

UNBUFFERED = {"X-Accel-Buffering": "no"}  # or nginx holds a stream back


async def _queue(request: Request) -> RunQueue:
    queue: RunQueue = request.app.state.queue
    return queue


TheQueue = Annotated[RunQueue, Depends(_queue)]
