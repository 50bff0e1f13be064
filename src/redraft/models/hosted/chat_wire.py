"""OpenAI's Chat Completions protocol, which most providers speak."""

import math
from typing import Any

from redraft.models.hosted.connection import Connection
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.hosted.faults import read_fault
from redraft.models.hosted.providers import Provider
from redraft.models.hosted.wire import Answer, Ask, Metered, read_count, read_finish
from redraft.models.protocol import Sink


class ChatWire(Connection):
    def __init__(self, provider: Provider, endpoint: Endpoint, model: str) -> None:
        super().__init__(provider, endpoint)
        self._model = model

    async def send(self, ask: Ask, sink: Sink) -> Answer:
        transcript = _Transcript(self._provider)
        text = await self.post("/chat/completions", self._body(ask), transcript.take, sink)
        return transcript.answer(text)

    def _body(self, ask: Ask) -> dict[str, Any]:
        messages = [{"role": each.role, "content": each.content} for each in ask.messages]
        body: dict[str, Any] = {"model": self._model, "messages": messages}
        if ask.output_format == "json_schema":
            described = {"name": "reply", "strict": True, "schema": ask.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        elif ask.output_format == "json_object":
            body["response_format"] = {"type": "json_object"}
            # JSON mode is refused unless the prompt has the word.
            if not any("json" in each.content.lower() for each in ask.messages):
                messages[-1]["content"] += "\n\nReply in JSON."
        return {**body, **ask.settings, **self._provider.extra_body}


class _Transcript:
    """Reads a reply's chunks, or the one body of a server that does not stream."""

    def __init__(self, provider: Provider) -> None:
        self._provider = provider
        self._refusal: list[str] = []
        self._finish: str | None = None
        self._usage: object = None
        self._whole: bool | None = None  # one object held the entire message

    def take(self, chunk: dict[str, Any]) -> str:
        self._usage = chunk.get("usage") or self._usage  # where it repeats, it is cumulative
        if not chunk.get("choices"):
            return ""
        choice = chunk["choices"][0]
        if choice.get("error"):
            raise read_fault(self._provider, None, choice, {})
        self._whole = self._whole is None and "message" in choice and "delta" not in choice
        part = choice.get("delta") or choice.get("message") or {}
        if refusal := part.get("refusal"):
            self._refusal.append(str(refusal))
        if choice.get("finish_reason") and self._finish in (None, "stop"):
            self._finish = str(choice["finish_reason"])  # Azure's filter can overrule a stop
        return _text_of(part.get("content"))

    def answer(self, text: str) -> Answer:
        # Only a stream can break off unnoticed: half a body would not have been JSON.
        finish = read_finish(self._finish or ("stop" if self._whole else None))
        if self._refusal:
            return Answer("".join(self._refusal), "refusal", _metered(self._usage))
        return Answer(text, finish, _metered(self._usage))


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    # Mistral's models send a list of parts, with their reasoning among them.
    return "".join(part["text"] for part in content or () if part.get("type") == "text")


def _metered(usage: object) -> Metered:
    prompt = read_count(usage, "prompt_tokens")
    # Gemini leaves its thinking out of `completion_tokens`, but not out of the total.
    beyond_prompt = read_count(usage, "total_tokens") - prompt if prompt else 0
    cached = read_count(usage, "prompt_tokens_details", "cached_tokens")
    cached = cached or read_count(usage, "prompt_cache_hit_tokens")
    cost = usage.get("cost") if isinstance(usage, dict) else None
    return Metered(
        input_tokens=prompt if cached <= prompt else prompt + cached,  # some count them apart
        output_tokens=max(read_count(usage, "completion_tokens"), beyond_prompt),
        cache_read_tokens=cached,
        cache_write_tokens=read_count(usage, "prompt_tokens_details", "cache_write_tokens"),
        cost=cost if isinstance(cost, int | float) and 0 <= cost < math.inf else None,
    )
