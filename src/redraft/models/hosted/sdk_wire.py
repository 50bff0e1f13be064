"""What the wires over an official SDK share: its client, its stream and its errors."""

import asyncio
import json
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from ssl import SSLError
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from redraft.messages import Message
from redraft.models.hosted.endpoints import Endpoint, hide_from_logs
from redraft.models.hosted.failures import CallFailedError, Cause, Fault, read_fault
from redraft.models.hosted.providers import Provider
from redraft.models.hosted.wire import TokenCounts, WireReply, WireRequest
from redraft.models.protocol import Sink

if TYPE_CHECKING:
    import httpx2

CONNECT_SECONDS = 5.0
_DRAIN_SECONDS = 0.5
_LARGEST_BODY_MB = 256  # 128,000 tokens, streamed one to an event, are about 40 MB
_STREAM_LINE = re.compile(r"^(?:data|event|id|retry|):.*", re.MULTILINE)
_ERROR_LINE = re.compile(r"^error:(.*)", re.MULTILINE)


class Accumulator(Protocol):
    """Gathers one reply from its events, or from the one body of a server that does not stream."""

    def add(self, event: dict[str, Any], /) -> str:
        """Take note of an event, and return the text in it."""

    def counts(self) -> TokenCounts: ...

    def reply(self, text: str) -> WireReply: ...


@dataclass
class _LoopClient:
    """One event loop's client."""

    client: Any
    keeper: AsyncGenerator[None, None]
    calls: int = 0
    retired: bool = False


class SDKWire(ABC):
    package: ClassVar[str]
    client_class: ClassVar[str]
    client_options: ClassVar[dict[str, Any]] = {}

    def __init__(self, provider: Provider, endpoint: Endpoint, model: str) -> None:
        self._provider = provider
        self._profile = provider.profile
        self._endpoint = endpoint
        self._model = model
        self._clients: dict[asyncio.AbstractEventLoop, _LoopClient] = {}

    @abstractmethod
    def _create(self, client: Any, request: WireRequest) -> AbstractAsyncContextManager[Any]:
        """The SDK's call, made `with_streaming_response`."""

    @abstractmethod
    def _accumulator(self) -> Accumulator: ...

    @abstractmethod
    def _readable(self, lines: bytes) -> bytes:
        """Whole lines of an event stream, mended where the SDK would misread them."""

    def prepare(self) -> None:
        key, variable = self._endpoint.key, self._provider.key_variable
        if self._provider.needs_key and not self._endpoint.authorization:
            url = self._endpoint.url
            raise CallFailedError(Message("models.setup.no_key", url=url, variable=variable))
        if not (key.isascii() and key.isprintable()):
            raise CallFailedError(Message("models.setup.bad_key", variable=variable))
        _ = self._sdk

    async def send(self, request: WireRequest, sink: Sink) -> WireReply:
        accumulator, pieces = self._accumulator(), []
        try:
            async with (
                self._client() as client,
                self._create(client, request) as response,
                aclosing(self._events(client, response.http_response)) as events,
            ):
                async for event in events:
                    if piece := self._text_in(event, accumulator):
                        pieces.append(piece)
                        sink.write(_well_formed(piece))
            return accumulator.reply(_well_formed("".join(pieces)))
        except (self._sdk.APIError, SSLError) as error:
            fault = self._read_error(error)
        except Fault as unfinished:
            fault = unfinished
        fault.counts = accumulator.counts()
        raise fault

    async def aclose(self) -> None:
        """Close this loop's client, as soon as the calls that are using it have ended."""
        if held := self._clients.pop(asyncio.get_running_loop(), None):
            held.retired = True
            if not held.calls:
                await held.keeper.aclose()

    async def _events(self, client: Any, response: "httpx2.Response") -> AsyncGenerator[Any, None]:
        """The reply's JSON objects, as the SDK reads them from its event stream.

        They stay plain JSON. Compatible servers stray too far from the SDKs' types, and building
        those for every token costs most of a call's CPU time.
        """
        import httpx2

        body = _RecordedBody(response, self._readable)
        recorded = httpx2.Response(200, content=body, request=response.request)
        streamed = False
        try:
            async with self._sdk.AsyncStream(
                cast_to=object, response=recorded, client=client
            ) as stream:
                async for event in stream:
                    streamed = True
                    yield event
                    # Anthropic's SDK reads on until the body ends, which a gateway may put off.
                    if isinstance(event, dict) and event.get("type") == "message_stop":
                        await body.drain()
                        return
            # The SDKs skip in silence what is not an event, and a content type cannot be trusted
            # to tell of it: the `error:` line of an older llama.cpp
            # (github.com/ggml-org/llama.cpp/issues/19774), or a body that is no stream at all.
            skipped = _STREAM_LINE.sub("", body.text()).strip()
            if line := _ERROR_LINE.search(skipped):
                yield {"error": json.loads(line[1])}
            elif skipped and not streamed:
                if not skipped.startswith(("{", "[")):
                    detail = Message("models.detail.not_an_api", start=skipped[:2000])
                    raise Fault(Cause.NOT_FOUND, detail)
                yield json.loads(skipped)
        except (ValueError, RecursionError):
            raise Fault(Cause.BROKEN, Message("models.detail.not_json")) from None

    def _text_in(self, event: Any, accumulator: Accumulator) -> str:
        if isinstance(event, list) and event:  # Gemini wraps its errors so
            event = event[0]
        if not isinstance(event, dict):
            raise Fault(Cause.BROKEN, Message("models.detail.not_json"))
        if event.get("error") or event.get("object") == "error":  # in a form unknown to the SDK
            raise read_fault(self._profile, None, event, {})
        try:
            return accumulator.add(event)
        except (AttributeError, LookupError, TypeError):
            detail = Message("models.detail.odd_event", event=json.dumps(event))
            raise Fault(Cause.ABORTED, detail) from None

    def _read_error(self, error: Any) -> Fault:
        if isinstance(error, self._sdk.APIConnectionError | SSLError):
            origin = error if isinstance(error, SSLError) else error.__cause__ or error
            return connection_fault(origin)
        if isinstance(error, self._sdk.APIStatusError) and not error.response.is_success:
            return read_fault(self._profile, error.status_code, error.body, error.response.headers)
        return read_fault(self._profile, None, error.body, {})  # it came inside the stream

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[Any]:
        loop = asyncio.get_running_loop()
        held = self._clients.get(loop)
        if held is None:
            for ended in [each for each in list(self._clients) if each.is_closed()]:
                self._clients.pop(ended, None)
            client = self._new_client()
            held = self._clients[loop] = _LoopClient(client, _keep_open(client))
            await anext(held.keeper)
        held.calls += 1
        try:
            yield held.client
        finally:
            held.calls -= 1
            if held.retired and not held.calls:
                await held.keeper.aclose()

    @cached_property
    def _sdk(self) -> ModuleType:
        return import_module(self.package)

    def _new_client(self) -> Any:
        import httpx2

        hide_from_logs(self._endpoint)
        try:
            return getattr(self._sdk, self.client_class)(
                # Given no key, an SDK looks for its own maker's. `_headers` omits this stand-in.
                api_key=self._endpoint.key or "none",
                base_url=self._endpoint.url,
                default_query=dict(self._endpoint.query),
                max_retries=0,  # an SDK does not retry a broken stream, nor count its tries
                timeout=self._sdk.Timeout(None, connect=CONNECT_SECONDS),
                **self.client_options,
            )
        except (httpx2.InvalidURL, ImportError, OSError, ValueError) as error:
            raise no_client(self._endpoint, error) from None

    def _headers(self) -> dict[str, Any]:
        return {"Authorization": self._endpoint.authorization or self._sdk.omit}


class _RecordedBody:
    """A response's body as an SDK is to read it, with a copy for what the SDK skips."""

    def __init__(self, response: "httpx2.Response", readable: Callable[[bytes], bytes]) -> None:
        response.encoding = "utf-8-sig"  # the SDKs fail on a stray byte, which this replaces
        self._chunks = response.aiter_text()
        self._readable = readable
        self._copy = bytearray()
        self._passed_on = 0

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for text in self._chunks:
            self._copy += text.encode()
            if len(self._copy) > _LARGEST_BODY_MB * 2**20:
                raise Fault(Cause.ABORTED, Message("models.detail.too_large", mb=_LARGEST_BODY_MB))
            if "\n" in text:
                yield self._lines_up_to(self._copy.rindex(b"\n") + 1)
        # The SDKs drop a last event that no blank line follows.
        yield self._lines_up_to(len(self._copy)) + b"\n\n"

    async def drain(self) -> None:
        """A connection is reused only if its body was read to the end."""
        import httpx2

        with suppress(TimeoutError, httpx2.RequestError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                async for _ in self._chunks:
                    pass

    def text(self) -> str:
        return self._copy.decode()

    def _lines_up_to(self, end: int) -> bytes:
        lines, self._passed_on = bytes(self._copy[self._passed_on : end]), end
        return self._readable(lines)


def connection_fault(error: BaseException) -> Fault:
    import httpx2

    unreached = isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
    cause = Cause.UNREACHABLE if unreached else Cause.BROKEN
    return Fault(cause, str(error) or type(error).__name__)


def no_client(endpoint: Endpoint, error: Exception) -> CallFailedError:
    """The error is not quoted, since it may repeat a proxy's password."""
    kind = type(error).__name__
    return CallFailedError(Message("models.setup.no_client", url=endpoint.url, kind=kind))


def _well_formed(text: str) -> str:
    """JSON can split an emoji's surrogates between chunks, and no file can hold a lone one."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


async def _keep_open(client: Any) -> AsyncGenerator[None, None]:
    """`asyncio.run` closes suspended generators as it ends, and so this client's sockets too."""
    async with client:
        yield
