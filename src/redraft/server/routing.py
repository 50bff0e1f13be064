"""What the routes of every HTTP door use."""

from typing import Annotated

from fastapi import Depends, Request

from redraft.server.desk import Desk

UNBUFFERED = {"X-Accel-Buffering": "no"}  # or nginx holds a stream back


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


TheDesk = Annotated[Desk, Depends(_desk)]
