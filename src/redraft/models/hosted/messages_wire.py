"""Anthropic's Messages protocol."""

from typing import Any

from redraft.models.hosted.connection import Connection
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.hosted.providers import Provider
from redraft.models.hosted.wire import Answer, Ask, Metered, read_count, read_finish
from redraft.models.protocol import Sink


class MessagesWire(Connection):
    def __init__(self, provider: Provider, endpoint: Endpoint, model: str) -> None:
        super().__init__(provider, endpoint)
        self._model = model

    async def send(self, ask: Ask, sink: Sink) -> Answer:
        transcript = _Transcript()
        text = await self.post("/v1/messages", self._body(ask), transcript.take, sink)
        return transcript.answer(text)

    def _body(self, ask: Ask) -> dict[str, Any]:
        system: list[dict[str, Any]] = []
        turns: list[dict[str, Any]] = []
        for message in ask.messages:
            if not message.content.strip():
                continue  # the API rejects a blank block
            block = {"type": "text", "text": message.content}
            if message.role == "system":
                system.append(block)
            else:
                turns.append({"role": message.role, "content": [block]})
        # Nothing is cached unless it is marked. The last turn differs from call to call, and
        # writing it to the cache would cost a quarter more for nothing.
        for stable in [*system[-1:], *(turn["content"][0] for turn in turns[-2:-1])]:
            stable["cache_control"] = {"type": "ephemeral"}
        body = {"model": self._model, "messages": turns, "stream": True, **ask.settings}
        if system:
            body["system"] = system
        if ask.output_format:
            body["output_config"] = {"format": {"type": "json_schema", "schema": ask.schema}}
        return body


class _Transcript:
    """Reads a reply's events, or the one body of a server that does not stream."""

    def __init__(self) -> None:
        self._finish: str | None = None
        self._usage: dict[str, Any] = {}

    def take(self, event: dict[str, Any]) -> str:
        match event.get("type"):
            case "message":
                self._note(event.get("stop_reason"), event.get("usage"))
                return "".join(map(_text_of, event.get("content") or ()))
            case "message_start":
                self._note(None, event["message"].get("usage"))
            case "content_block_start":
                return _text_of(event["content_block"])
            case "content_block_delta":
                return _text_of(event["delta"])
            case "message_delta":
                self._note(event["delta"].get("stop_reason"), event.get("usage"))
        return ""

    def answer(self, text: str) -> Answer:
        read = read_count(self._usage, "cache_read_input_tokens")
        written = read_count(self._usage, "cache_creation_input_tokens")
        metered = Metered(
            input_tokens=read_count(self._usage, "input_tokens") + read + written,
            output_tokens=read_count(self._usage, "output_tokens"),
            cache_read_tokens=read,
            cache_write_tokens=written,
        )
        return Answer(text, read_finish(self._finish), metered)

    def _note(self, finish: object, usage: dict[str, Any] | None) -> None:
        self._finish = str(finish) if finish else self._finish
        # Later counts are cumulative, and null where they have not changed.
        self._usage |= {name: count for name, count in (usage or {}).items() if count}


def _text_of(block: dict[str, Any]) -> str:
    return str(block["text"]) if block.get("type") in ("text", "text_delta") else ""
