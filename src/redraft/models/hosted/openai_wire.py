"""OpenAI's Chat Completions protocol, which most providers speak."""

import math
import os
import re
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from redraft.models.hosted import caching
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.hosted.failures import read_fault
from redraft.models.hosted.ollama import Ollama
from redraft.models.hosted.providers import Profile, Provider
from redraft.models.hosted.sdk_wire import Accumulator, SDKWire
from redraft.models.hosted.wire import TokenCounts, WireReply, WireRequest, read_count, read_finish
from redraft.models.protocol import Sink

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_NO_DATA = re.compile(rb"^(?:event:|id:|retry:|data: *(?=[\r\n]))", re.MULTILINE)


class OpenAIWire(SDKWire):
    package = "openai"
    client_class = "AsyncOpenAI"

    def __init__(self, provider: Provider, endpoint: Endpoint, model: str) -> None:
        super().__init__(provider, endpoint, model)
        self._ollama = Ollama(provider.profile, endpoint, model) if provider.may_cut else None

    async def send(self, request: WireRequest, sink: Sink) -> WireReply:
        if self._ollama:
            return await self._ollama.send(request, sink, super().send)
        return await super().send(request, sink)

    def _create(
        self, client: "AsyncOpenAI", request: WireRequest
    ) -> AbstractAsyncContextManager[Any]:
        return client.chat.completions.with_streaming_response.create(
            **self._arguments(request),
            extra_headers=self._headers(),
            extra_body=self._profile.extra_body,
        )

    def _accumulator(self) -> Accumulator:
        return _Chunks(self._profile)

    def _readable(self, lines: bytes) -> bytes:
        """The SDK parses even an event with no data, which some gateways send as a keep-alive."""
        return _NO_DATA.sub(b":", lines)  # as comments

    def _headers(self) -> dict[str, Any]:
        """The SDK makes headers from OpenAI's variables, which are not for other providers."""
        unwanted = [] if self._endpoint.is_openai else ["OpenAI-Organization", "OpenAI-Project"]
        if self._provider.key_variable != "OPENAI_API_KEY":
            custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
            unwanted += [line.partition(":")[0].strip() for line in custom if ":" in line]
        return dict.fromkeys(unwanted, self._sdk.omit) | super()._headers()

    def _arguments(self, request: WireRequest) -> dict[str, Any]:
        *earlier, last = request.messages
        body: dict[str, Any] = {"model": self._model}
        if request.output_format == "json_schema":
            described = {"name": "reply", "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        elif request.output_format == "json_object":
            body["response_format"] = {"type": "json_object"}
            # JSON mode is refused unless the prompt has the word.
            if not any("json" in each.content.lower() for each in request.messages):
                last = replace(last, content=f"{last.content}\n\nReply in JSON.")
        mark = self._cache_mark() if request.cached else None
        body["messages"] = [
            {
                "role": each.role,
                "content": caching.text_blocks(each, mark)
                if mark and each.shared
                else each.content,
            }
            for each in (*earlier, last)
        ]
        if request.cached and self._profile.caching == "openai":
            body["prompt_cache_key"] = caching.cache_key(request.messages)
            if mark:  # else the whole prompt is written to the cache as well, at a higher price
                body["prompt_cache_options"] = {"mode": "explicit"}
        return body | request.settings

    def _cache_mark(self) -> dict[str, Any] | None:
        """What ends the shared prefix, for a model that does not find it by itself."""
        match self._profile.caching, *self._model.removeprefix("~").split("/", 1):
            case "openai", str(name) if caching.takes_breakpoints(name):
                return caching.BREAKPOINT
            case "openrouter", "openai", str(name) if caching.takes_breakpoints(name):
                return caching.CACHE_CONTROL  # which OpenRouter turns into OpenAI's mark
            case "openrouter", "anthropic", _:
                return caching.CACHE_CONTROL
        return None


class _Chunks:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._refusal: list[str] = []
        self._finish: str | None = None
        self._usage: object = None
        self._model = ""
        self._from_ollama = False
        self._whole: bool | None = None  # one object held the entire message

    def add(self, chunk: dict[str, Any]) -> str:
        self._usage = chunk.get("usage") or self._usage  # where it repeats, it is cumulative
        self._model = str(chunk.get("model") or self._model)
        self._from_ollama |= chunk.get("system_fingerprint") == "fp_ollama"
        if not chunk.get("choices"):
            return ""
        choice = chunk["choices"][0]
        if choice.get("error"):
            raise read_fault(self._profile, None, choice, {})
        self._whole = self._whole is None and "message" in choice and "delta" not in choice
        part = choice.get("delta") or choice.get("message") or {}
        if refusal := part.get("refusal"):
            self._refusal.append(str(refusal))
        if choice.get("finish_reason") and self._finish in (None, "stop"):
            self._finish = str(choice["finish_reason"])  # Azure's filter can overrule a stop
        return _text_of(part.get("content"))

    def counts(self) -> TokenCounts:
        return _token_counts(self._usage)

    def reply(self, text: str) -> WireReply:
        # Only a stream can break off unnoticed: half a body would not have been JSON.
        finish = read_finish(self._finish or ("stop" if self._whole else None))
        if self._refusal:
            text, finish = "".join(self._refusal), "refusal"
        return WireReply(text, finish, self.counts(), self._model, self._from_ollama)


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    # Mistral's models send a list of parts, with their reasoning among them.
    return "".join(part["text"] for part in content or () if part.get("type") == "text")


def _token_counts(usage: object) -> TokenCounts:
    prompt = read_count(usage, "prompt_tokens")
    # Gemini leaves its thinking out of `completion_tokens`, but not out of the total.
    beyond_prompt = read_count(usage, "total_tokens") - prompt if prompt else 0
    cached = read_count(usage, "prompt_tokens_details", "cached_tokens")
    cached = cached or read_count(usage, "prompt_cache_hit_tokens")
    return TokenCounts(
        input_tokens=prompt if cached <= prompt else prompt + cached,  # some count them apart
        output_tokens=max(read_count(usage, "completion_tokens"), beyond_prompt),
        cache_read_tokens=cached,
        cache_write_tokens=read_count(usage, "prompt_tokens_details", "cache_write_tokens"),
        cost=_cost(usage) if isinstance(usage, dict) else None,
    )


def _cost(usage: dict[str, Any]) -> float | None:
    """OpenRouter's charge. With the user's own key that is only a fee, and the vendor bills too."""
    charges = [usage.get("cost")]
    if usage.get("is_byok"):
        details = usage.get("cost_details")
        upstream = details.get("upstream_inference_cost") if isinstance(details, dict) else None
        charges = [usage.get("cost") or 0, upstream]
    known = [each for each in charges if isinstance(each, int | float) and 0 <= each < math.inf]
    return sum(known) if len(known) == len(charges) else None
