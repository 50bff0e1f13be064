"""Ollama's own API, which unlike its Chat Completions can be told how much context to keep."""

import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from redraft.messages import Message
from redraft.models.hosted.endpoints import Endpoint, hide_from_logs
from redraft.models.hosted.failures import Cause, Fault, read_fault
from redraft.models.hosted.negotiation import cap_of
from redraft.models.hosted.providers import Profile
from redraft.models.hosted.sdk_wire import CONNECT_SECONDS, connection_fault, no_client
from redraft.models.hosted.wire import TokenCounts, WireReply, WireRequest, read_count, read_finish
from redraft.models.protocol import Sink
from redraft.text.counting import estimate_tokens

if TYPE_CHECKING:
    from httpx2 import AsyncClient

_USUAL_PORT = 11434
_SMALLEST_CONTEXT = 8192  # most runs fit, and so load the model once
_ROOM_TO_THINK = 2048
_OWN_TEMPERATURE = 0.8  # Ollama's default, which its Chat Completions replace with 1.0
_PASSING_STATUSES = (408, 429, 502, 503, 504)
_OWN_CONTEXT = re.compile(r"^num_ctx\s+(\d{1,9})", re.MULTILINE)
_NO_MEMORY = re.compile(r"requires more \w+ memory|out of memory")

Send = Callable[[WireRequest, Sink], Awaitable[WireReply]]


class Ollama:
    """Takes over the calls to an address once Ollama's own API is found there.

    Ollama loads a model anew for each size of context, so the size only grows, and by doubling.
    """

    def __init__(self, profile: Profile, endpoint: Endpoint, model: str) -> None:
        self._profile = profile
        self._endpoint = endpoint
        self._model = model
        # Any other server is sent nothing of Ollama's until a reply shows what it is.
        self._expected = profile.is_ollama or urlsplit(endpoint.url).port == _USUAL_PORT
        self._signed = False  # a reply bore Ollama's fingerprint
        self._found: bool | None = None
        self._limit: int | None = None  # the context that the model was trained for
        self._context = 0
        self._thinks = False

    async def send(self, request: WireRequest, sink: Sink, compatible: Send) -> WireReply:
        """`compatible` makes the call through Chat Completions."""
        if not (self._expected and await self._is_there()):
            settings = {"temperature": _OWN_TEMPERATURE} if self._signed else {}
            reply = await compatible(replace(request, settings=settings | request.settings), sink)
            self._signed |= reply.from_ollama
            self._expected |= reply.from_ollama
            if not (reply.from_ollama and await self._is_there()):
                return reply
            # No tokenizer gives more tokens than bytes, so nothing can have been cut from this one.
            most = len(request.prompt.encode(errors="replace")) + reply.counts.input_tokens
            if most + reply.counts.output_tokens < await self._loaded_context():
                return replace(reply, read_whole=True)
            sink.reset(Message("models.more_context", model=self._model))
        try:
            return await self._fit(request, sink)
        except Fault as fault:
            if fault.status not in (404, 405) or self._model in fault.detail:
                raise
        self._found = False  # a proxy passes on only part of the API
        return await compatible(request, sink)

    async def _is_there(self) -> bool:
        if self._found is None:
            try:
                status, about = await self._ask("version")
            except Fault as fault:
                if fault.cause is Cause.UNREACHABLE:
                    raise
                return False  # some proxies hang up on a path that they do not serve
            if "version" in about:
                await self._learn_model()
            if status not in _PASSING_STATUSES:
                self._found = "version" in about
        return bool(self._found)

    async def _learn_model(self) -> None:
        _, shown = await self._ask("show", {"model": self._model})
        facts = shown.get("model_info")
        family = facts.get("general.architecture") if isinstance(facts, dict) else None
        self._limit = read_count(facts, f"{family}.context_length") or None
        self._thinks = "thinking" in str(shown.get("capabilities"))
        own = _OWN_CONTEXT.search(str(shown.get("parameters")))
        self._context = max(self._context, int(own[1]) if own else 0, await self._loaded_context())

    async def _loaded_context(self) -> int:
        _, running = await self._ask("ps")
        names, models = (self._model, f"{self._model}:latest"), running.get("models")
        for model in models if isinstance(models, list) else ():
            if isinstance(model, dict) and model.get("name") in names:
                return read_count(model, "context_length")
        return 0

    async def _fit(self, request: WireRequest, sink: Sink) -> WireReply:
        guess = estimate_tokens(request.prompt)
        room = cap_of(request) or request.expected_tokens + _ROOM_TO_THINK * self._thinks
        needed = guess + room
        while True:
            context = self._context_for(needed)
            try:
                return await self._chat(request, context, sink)
            except Fault as fault:
                if _NO_MEMORY.search(fault.detail) and context > _SMALLEST_CONTEXT:
                    self._context = 0  # a shorter prompt may yet succeed
                    raise _overflow(fault.detail, context // 2, "memory") from None
                if fault.cause is not Cause.OVERFLOW:
                    raise
                # Without a known limit, stop where no tokenizer could need more.
                if context >= (self._limit or 4 * guess + room):
                    detail = Message("models.detail.context_full", tokens=context)
                    raise _overflow(detail, context, "hosted") from None
            needed = context + 1
            sink.reset(Message("models.more_context", model=self._model))

    def _context_for(self, tokens: int) -> int:
        if tokens > self._context:
            self._context = max(_SMALLEST_CONTEXT, 1 << (tokens - 1).bit_length())
        return min(self._context, self._limit or self._context)

    async def _chat(self, request: WireRequest, context: int, sink: Sink) -> WireReply:
        pieces: list[str] = []
        last: dict[str, Any] = {}
        async with (
            self._client() as client,
            client.stream("POST", "chat", json=self._body(request, context)) as response,
        ):
            if not response.is_success:
                said = (await response.aread()).decode(errors="replace")
                error = _json_object(said) or said
                raise read_fault(self._profile, response.status_code, error, response.headers)
            async for line in _lines(response.aiter_text()):
                last = _json_object(line)
                if not last:
                    raise Fault(Cause.BROKEN, Message("models.detail.not_json"))
                if last.get("error"):
                    raise read_fault(self._profile, None, last, {})
                match last:
                    case {"message": {"content": str(piece)}} if piece:
                        pieces.append(piece)
                        sink.write(piece)
        finish = read_finish(str(last.get("done_reason") or "stop") if last.get("done") else None)
        read, written = read_count(last, "prompt_eval_count"), read_count(last, "eval_count")
        # An old Ollama knows neither `truncate` nor `shift`, and only its counts tell.
        if read >= context or (read + written > context + 1 and finish == "stop"):
            raise Fault(Cause.OVERFLOW, Message("models.detail.context_full", tokens=context))
        counts = TokenCounts(read, written)
        return WireReply("".join(pieces), finish, counts, self._model, read_whole=True)

    def _body(self, request: WireRequest, context: int) -> dict[str, Any]:
        options = {
            "num_ctx": context,
            "num_predict": cap_of(request),
            "temperature": request.settings.get("temperature"),
            "seed": request.settings.get("seed"),
        }
        body = {
            "model": self._model,
            "messages": [{"role": each.role, "content": each.content} for each in request.messages],
            "options": {name: value for name, value in options.items() if value is not None},
            "truncate": False,  # refuse a prompt that does not fit
            "shift": False,  # stop when the context is full, and do not forget the prompt
        }
        if request.output_format:
            body["format"] = request.schema if request.output_format == "json_schema" else "json"
        return body

    async def _ask(self, path: str, body: object = None) -> tuple[int, dict[str, Any]]:
        async with self._client() as client:
            response = await client.request("POST" if body else "GET", path, json=body)
        return response.status_code, _json_object(response.text) if response.is_success else {}

    @asynccontextmanager
    async def _client(self) -> AsyncIterator["AsyncClient"]:
        import httpx2

        hide_from_logs(self._endpoint)
        authorization = self._endpoint.authorization
        try:
            client = httpx2.AsyncClient(
                base_url=f"{self._endpoint.url.removesuffix('/v1')}/api/",
                headers={"Authorization": authorization} if authorization else None,
                params=self._endpoint.query,
                timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
                follow_redirects=True,
            )
        except (httpx2.InvalidURL, ImportError, OSError, ValueError) as error:
            raise no_client(self._endpoint, error) from None
        try:
            async with client:
                yield client
        except (httpx2.RequestError, OSError) as error:
            raise connection_fault(error) from None


def _overflow(detail: str, window: int, remedy: str) -> Fault:
    """Each request sets the context here, so the server's own setting is no remedy."""
    advice = Message(f"models.context.{remedy}")
    return Fault(Cause.OVERFLOW, detail, window=window, context_remedy=advice)


async def _lines(chunks: AsyncIterator[str]) -> AsyncIterator[str]:
    """Split at line feeds alone: a JSON string may hold Unicode's other line breaks as they are."""
    pending: list[str] = []
    async for chunk in chunks:
        *ended, rest = chunk.split("\n")
        for end in ended:
            if line := "".join([*pending, end]).strip():
                yield line
            pending.clear()
        pending.append(rest)
    if line := "".join(pending).strip():
        yield line


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
