"""The route /api/verify: a text's claims, checked against sources. Nothing is stored."""

import asyncio

from fastapi import APIRouter, Request

from redraft.api.checking import language_for
from redraft.api.verifying import averify
from redraft.loop.result import Report
from redraft.messages import Message, plain
from redraft.server.refusals import RefusalError
from redraft.server.routing import TheQueue, on_disconnect
from redraft.server.schemas import Verification

router = APIRouter(prefix="/api/verify", tags=["claims"])


@router.post("")
async def verify_text(queue: TheQueue, asked: Verification, request: Request) -> Report:
    """Each statement of fact in the text, with a verdict and citations."""
    options = queue.options.for_verifying(asked.given("text", "brief"))
    work = queue.beside_runs(lambda _: averify(asked.text, brief=asked.brief, **options))
    with on_disconnect(request.receive, work.cancel):
        await asyncio.wait([work])
    if work.cancelled():  # a client that has left reads no reply, so this is a shutdown
        raise RefusalError(503, "shutting_down", Message("server.queue.closing"))
    report = work.result()
    if not queue.options.remote:
        return report
    warning = plain(Message("server.verify.code_only"), language_for(asked.brief, asked.text))
    return report.but(warnings=(*report.warnings, warning))
