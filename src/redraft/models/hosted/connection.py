"""Requests through an official SDK's client, one client to an event loop.

Bodies go through the clients' `post` and come back as plain JSON. Compatible servers stray too
far from the SDKs' types, and building those for every token costs most of a call's CPU time.
"""

import asyncio
import json
import os
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from ssl import SSLError
from types import ModuleType
from typing import Any

from redraft.models.hosted.endpoints import Endpoint, hide_from_logs
from redraft.models.hosted.events import EventReader
from redraft.models.hosted.failures import CallFailedError
from redraft.models.hosted.faults import Cause, Fault, read_fault
from redraft.models.hosted.providers import Provider
from redraft.models.protocol import Sink

Take = Callable[[dict[str, Any]], str]  # notes one object of a reply, and returns its text

_CONNECT_SECONDS = 5.0
_DRAIN_SECONDS = 0.5


@dataclass
class _Lease:
    """One event loop's client."""

    client: Any
    keeper: AsyncGenerator[None, None]
    calls: int = 0
    retired: bool = False


class Connection:
    def __init__(self, provider: Provider, endpoint: Endpoint) -> None:
        self._provider = provider
        self._endpoint = endpoint
        self._leases: dict[asyncio.AbstractEventLoop, _Lease] = {}

    def prepare(self) -> None:
        key, variable = self._endpoint.key, self._provider.key_variable
        if self._provider.needs_key and not self._endpoint.authorization:
            raise CallFailedError(f"{self._endpoint.url} needs an API key. Set {variable} to it.")
        if not (key.isascii() and key.isprintable()):
            raise CallFailedError(
                f"{variable} holds a character that no key has, perhaps from copying. Set it again."
            )
        _ = self._sdk

    async def post(self, path: str, body: dict[str, Any], take: Take, sink: Sink) -> str:
        """Send `body`, and return the text that `take` finds in the reply. Failure is a `Fault`."""
        import httpx2

        try:
            async with self._client() as client:
                response = await client.post(
                    path,
                    cast_to=httpx2.Response,
                    body=body,
                    options={"headers": self._headers},
                    stream=True,
                )
                async with aclosing(response), aclosing(response.aiter_bytes()) as chunks:
                    pieces = await _read(chunks, self._provider, take, sink)
        except self._sdk.APIStatusError as error:
            reply = error.response
            try:
                complaint = json.loads(reply.text)
            except (ValueError, RecursionError):
                complaint = reply.text
            raise read_fault(self._provider, reply.status_code, complaint, reply.headers) from None
        except (self._sdk.APIConnectionError, httpx2.RequestError, SSLError) as error:
            origin = (isinstance(error, self._sdk.APIError) and error.__cause__) or error
            unreached = httpx2.ConnectError | httpx2.ConnectTimeout
            cause = Cause.UNREACHABLE if isinstance(origin, unreached) else Cause.BROKEN
            raise Fault(cause, str(origin) or type(origin).__name__) from None
        return _well_formed("".join(pieces))

    async def aclose(self) -> None:
        """Close this loop's client, as soon as the calls that are using it have ended."""
        if lease := self._leases.pop(asyncio.get_running_loop(), None):
            lease.retired = True
            if not lease.calls:
                await lease.keeper.aclose()

    @asynccontextmanager
    async def _client(self) -> AsyncIterator[Any]:
        loop = asyncio.get_running_loop()
        lease = self._leases.get(loop)
        if lease is None:
            for ended in [each for each in list(self._leases) if each.is_closed()]:
                self._leases.pop(ended, None)
            client = self._new_client()
            lease = self._leases[loop] = _Lease(client, _keep_open(client))
            await anext(lease.keeper)
        lease.calls += 1
        try:
            yield lease.client
        finally:
            lease.calls -= 1
            if lease.retired and not lease.calls:
                await lease.keeper.aclose()

    @cached_property
    def _sdk(self) -> ModuleType:
        return import_module("anthropic" if self._provider.wire == "messages" else "openai")

    def _new_client(self) -> Any:
        import httpx2

        sdk = self._sdk
        hide_from_logs(self._endpoint)
        client_class = sdk.AsyncAnthropic if self._provider.wire == "messages" else sdk.AsyncOpenAI
        try:
            return client_class(
                # Given no key, an SDK looks for its own maker's. `_headers` omits this stand-in.
                api_key=self._endpoint.key or "none",
                base_url=self._endpoint.url,
                default_query=dict(self._endpoint.query),
                max_retries=0,
                timeout=sdk.Timeout(None, connect=_CONNECT_SECONDS),
            )
        except (httpx2.InvalidURL, ImportError, OSError, ValueError) as error:
            # Not quoted, since it may repeat a proxy's password.
            raise CallFailedError(
                f"No connection to {self._endpoint.url} could be set up ({type(error).__name__}). "
                "Check the address, and any of HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE that "
                "is set."
            ) from None

    @cached_property
    def _headers(self) -> dict[str, Any]:
        """Overrides for the headers that the SDK makes from OpenAI's variables."""
        unwanted = []
        if self._provider.wire == "chat" and not self._endpoint.is_openai:
            unwanted += ["OpenAI-Organization", "OpenAI-Project"]
        if self._provider.wire == "chat" and self._provider.key_variable != "OPENAI_API_KEY":
            custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
            unwanted += [line.partition(":")[0].strip() for line in custom if ":" in line]
        headers = dict.fromkeys(unwanted, self._sdk.omit)
        return headers | {"Authorization": self._endpoint.authorization or self._sdk.omit}


async def _read(
    chunks: AsyncIterator[bytes], provider: Provider, take: Take, sink: Sink
) -> list[str]:
    import httpx2

    reader = EventReader()
    pieces = []
    while not reader.done:
        chunk = await anext(chunks, None)
        for event in reader.finish() if chunk is None else reader.feed(chunk):
            if piece := _text_in(event, provider, take):
                pieces.append(piece)
                sink.write(_well_formed(piece))
    # A connection is reused only if its body was read to the end, which may never come.
    with suppress(TimeoutError, httpx2.RequestError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            async for _ in chunks:
                pass
    return pieces


def _text_in(event: dict[str, Any], provider: Provider, take: Take) -> str:
    if event.get("error") or event.get("object") == "error":
        raise read_fault(provider, None, event, {})
    try:
        return take(event)
    except (AttributeError, LookupError, TypeError):
        raise Fault(Cause.ABORTED, f"it sent {json.dumps(event)}") from None


def _well_formed(text: str) -> str:
    """JSON can split an emoji's surrogates between chunks, and no file can hold a lone one."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


async def _keep_open(client: Any) -> AsyncGenerator[None, None]:
    """`asyncio.run` closes suspended generators as it ends, and so this client's sockets too."""
    async with client:
        yield
