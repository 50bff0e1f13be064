"""The routes under /v1, where a model's name is a recipe's."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.sse import format_sse_event
from pydantic import BaseModel
from starlette.types import Receive, Scope, Send

from redraft.api.idempotent import digest
from redraft.errors import RedraftError
from redraft.messages import Message
from redraft.server.chat.reply import Completion, Reply
from redraft.server.chat.request import ONE_SHOT, ChatRequest, answering
from redraft.server.refusals import RefusalError, refusal_of
from redraft.server.routing import UNBUFFERED, TheQueue, on_disconnect
from redraft.server.run_queue import RunQueue
from redraft.server.stopping import log

# A keep-alive commits the status to 200. So a reply that is not streamed lets this many go by,
# within which most failures have shown themselves and can have a status of their own.
_SILENT_KEEP_ALIVES = 3
_RETRY_SECONDS = 60  # within which an SDK tries again after a broken connection
_STREAMED: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {}}}}

router = APIRouter(prefix="/v1", tags=["openai"])


class ModelCard(BaseModel):
    id: str
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = "redraft"


class ModelCards(BaseModel):
    object: Literal["list"] = "list"
    data: list[ModelCard]


@router.get("/models")
async def list_models(queue: TheQueue) -> ModelCards:
    return ModelCards(data=[ModelCard(id=name) for name in _model_names(queue)])


@router.get("/models/{model:path}")
async def get_model(queue: TheQueue, model: str) -> ModelCard:
    if model not in _model_names(queue):
        choices = ", ".join(_model_names(queue))
        message = f"There is no model {model[:200]!r}. Here it names a recipe: one of {choices}."
        raise RefusalError(404, "model_not_found", message, "model")
    return ModelCard(id=model)


@router.post("/chat/completions", response_model=Completion, responses=_STREAMED)
async def create_chat_completion(queue: TheQueue, asked: ChatRequest, request: Request) -> Response:
    """The final text of a run on the last user message, with the verdict in `redraft`."""
    await get_model(queue, asked.model)
    late: LateFailures = request.app.state.late_failures
    late.raise_if_retried(asked, request)
    # Not lasting: after a restart, nobody would be waiting for the reply.
    run_id = await queue.start(partial(answering, queue.options, asked), lasting=False)
    call = _Call(queue, run_id, Reply(run_id, asked))
    if asked.stream:
        return _Attended(call, call.streamed(), "text/event-stream")
    if await call.ends_soon(request.receive):
        return Response((await call.completion()).model_dump_json(), media_type="application/json")
    return _Attended(call, call.padded(partial(late.keep, asked)), "application/json")


def _model_names(queue: RunQueue) -> list[str]:
    return list(dict.fromkeys([*queue.allowlist.recipes, ONE_SHOT]))


class LateFailures:
    """Failures of replies whose status had been sent as 200.

    OpenAI's SDKs take any whole 200 for a completion, so such a reply is broken off. They then
    retry, and that request gets the failure with its true status, in place of a second paid run.
    """

    def __init__(self) -> None:
        self._by_request: dict[str, RefusalError] = {}

    def keep(self, asked: ChatRequest, failure: RefusalError) -> None:
        key = digest(asked.model_dump_json())
        self._by_request[key] = failure
        asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._by_request.pop, key, None)

    def raise_if_retried(self, asked: ChatRequest, request: Request) -> None:
        is_retry = request.headers.get("X-Stainless-Retry-Count", "0") != "0"
        if is_retry and (failure := self._by_request.get(digest(asked.model_dump_json()))):
            raise failure


class _BrokenOffError(Exception):
    """The response is to be left unfinished, which makes the server close its connection."""


class _Call:
    def __init__(self, queue: RunQueue, run_id: str, reply: Reply) -> None:
        self._queue, self._run_id, self._reply = queue, run_id, reply
        self._interval = queue.settings.keep_alive_seconds

    async def ends_soon(self, receive: Receive) -> bool:
        with on_disconnect(receive, self.abandon):
            return await self._queue.wait(self._run_id, _SILENT_KEEP_ALIVES * self._interval)

    async def completion(self) -> Completion:
        if self._queue.closing:
            raise RefusalError(503, "shutting_down", Message("server.queue.closing"))
        return await asyncio.to_thread(self._reply.whole)

    async def streamed(self) -> AsyncIterator[bytes]:
        yield format_sse_event(data_str=self._reply.first_chunk())
        while not await self._queue.wait(self._run_id, self._interval):
            yield format_sse_event(data_str=self._reply.empty_chunk())
        try:
            chunks = list(self._reply.last_chunks(await self.completion()))
        except RedraftError as error:
            chunks = [refusal_of(error, 400).body.decode()]
        yield b"".join(format_sse_event(data_str=chunk) for chunk in chunks)

    async def padded(self, on_failure: Callable[[RefusalError], None]) -> AsyncIterator[bytes]:
        yield b"\n"  # JSON may open with any amount of white space
        while not await self._queue.wait(self._run_id, self._interval):
            yield b"\n"
        try:
            yield (await self.completion()).model_dump_json().encode()
        except RedraftError as error:
            log.warning("The reply of run %s was broken off. %s", self._run_id, error)
            on_failure(failure := refusal_of(error, 400))
            yield failure.body
            raise _BrokenOffError from None

    def abandon(self) -> None:
        if job := self._queue.jobs.get(self._run_id):
            job.cancel()


class _Attended(StreamingResponse):
    """A response whose run ends when it does, even if the client left before the first byte."""

    def __init__(self, call: _Call, chunks: AsyncIterator[bytes], media_type: str) -> None:
        super().__init__(chunks, 200, UNBUFFERED, media_type)
        self._call = call

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            with suppress(_BrokenOffError):
                await super().__call__(scope, receive, send)
        finally:
            self._call.abandon()
