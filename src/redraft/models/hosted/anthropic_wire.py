"""Anthropic's Messages protocol."""

import re
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any, ClassVar

from redraft.models.hosted.caching import CACHE_CONTROL, text_blocks
from redraft.models.hosted.sdk_wire import Accumulator, SDKWire
from redraft.models.hosted.wire import TokenCounts, WireReply, WireRequest, read_count, read_finish

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

_EVENT_DATA = re.compile(rb'^(?=data: *\{.*"(?:type|error)")', re.MULTILINE)


class AnthropicWire(SDKWire):
    package = "anthropic"
    client_class = "AsyncAnthropic"
    # Redraft traces each call itself, with the keys removed. A second span would count it twice.
    client_options: ClassVar[dict[str, Any]] = {"open_telemetry": False}

    def _create(
        self, client: "AsyncAnthropic", request: WireRequest
    ) -> AbstractAsyncContextManager[Any]:
        return client.messages.with_streaming_response.create(
            **self._arguments(request),
            max_tokens=request.settings["max_tokens"],
            extra_headers=self._headers(),
            extra_body=request.settings,  # the SDK has no argument for a temperature
        )

    def _accumulator(self) -> Accumulator:
        return _Events()

    def _readable(self, lines: bytes) -> bytes:
        """The SDK skips an event with no name, and some gateways name none."""
        return _EVENT_DATA.sub(b"event: message\n", lines)

    def _arguments(self, request: WireRequest) -> dict[str, Any]:
        system: list[dict[str, Any]] = []
        turns: list[dict[str, Any]] = []
        for message in request.messages:
            if not message.content.strip():
                continue  # the API rejects a blank block
            blocks = text_blocks(message, CACHE_CONTROL if request.cached else None)
            if message.role == "system":
                system += blocks
            else:
                turns.append({"role": message.role, "content": blocks})
        # Nothing is cached unless it is marked. The end of the last turn differs from call to call,
        # and writing it to the cache would cost a quarter more for nothing.
        for stable in [*system[-1:], *(turn["content"][-1] for turn in turns[-2:-1])]:
            stable.update(CACHE_CONTROL)
        body: dict[str, Any] = {"model": self._model, "messages": turns, "stream": True}
        if system:
            body["system"] = system
        if request.output_format:
            body["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
        return body


class _Events:
    def __init__(self) -> None:
        self._finish: str | None = None
        self._usage: dict[str, Any] = {}
        self._model = ""

    def add(self, event: dict[str, Any]) -> str:
        match event.get("type"):
            case "message":
                self._model = str(event.get("model") or "")
                self._note(event.get("stop_reason"), event.get("usage"))
                return "".join(map(_text_of, event.get("content") or ()))
            case "message_start":
                self._model = str(event["message"].get("model") or "")
                self._note(None, event["message"].get("usage"))
            case "content_block_start":
                return _text_of(event["content_block"])
            case "content_block_delta":
                return _text_of(event["delta"])
            case "message_delta":
                self._note(event["delta"].get("stop_reason"), event.get("usage"))
        return ""

    def counts(self) -> TokenCounts:
        read = read_count(self._usage, "cache_read_input_tokens")
        written = read_count(self._usage, "cache_creation_input_tokens")
        return TokenCounts(
            input_tokens=read_count(self._usage, "input_tokens") + read + written,
            output_tokens=read_count(self._usage, "output_tokens"),
            cache_read_tokens=read,
            cache_write_tokens=written,
        )

    def reply(self, text: str) -> WireReply:
        return WireReply(text, read_finish(self._finish), self.counts(), self._model)

    def _note(self, finish: object, usage: dict[str, Any] | None) -> None:
        self._finish = str(finish) if finish else self._finish
        # Later counts are cumulative, and null where they have not changed.
        self._usage |= {name: count for name, count in (usage or {}).items() if count}


def _text_of(block: dict[str, Any]) -> str:
    return str(block["text"]) if block.get("type") in ("text", "text_delta") else ""
