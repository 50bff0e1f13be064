"""Requests and replies for the embedded llama.cpp."""

import asyncio
import json
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from redraft.errors import ModelError
from redraft.loop.usage import Usage
from redraft.models.embedded.engine import Engine
from redraft.models.embedded.tuning import WINDOW
from redraft.models.protocol import ContextOverflowError, Reply, Request, Sink, Steering, Traits
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.looping import loop_start

_PROSE_TEMPERATURE = 0.5
_VERDICT_TEMPERATURE = 0.2
_LONGEST_JSON_STRING = 240
_LONGEST_JSON_ARRAY = 4
# llama.cpp's DRY sampler. Only long repeats count, so that names and figures can still be copied,
# and by default a line end would hide a repeat from it.
_NO_REPEATS = {
    "dry_multiplier": 0.8,
    "dry_allowed_length": 6,
    "dry_penalty_last_n": 1024,
    "dry_sequence_breakers": ["/"],
}
# llama.cpp would read "<|im_end|>" in a draft as the end of a turn. A zero-width space stops that.
_CONTROL, _DEFUSED = "<|", "<\u200b|"


class EmbeddedModel:
    def __init__(self, name: str, engine: Engine) -> None:
        self.name = name
        tiny = "smollm2" in name.lower()
        self.traits = Traits(
            window=WINDOW, priced=True, steerable=True, writes_chinese=not tiny, judges=not tiny
        )
        self._engine = engine

    async def complete(self, request: Request, sink: Sink) -> Reply:
        loop = asyncio.get_running_loop()
        cancelled = threading.Event()

        def relay(text: str) -> None:
            if not cancelled.is_set():
                loop.call_soon_threadsafe(sink.write, text)

        generation = _Generation(request, relay, cancelled)
        try:
            return await loop.run_in_executor(self._engine.workers, generation.run, self._engine)
        finally:
            cancelled.set()

    async def aclose(self) -> None:
        """The weights stay loaded for the next run."""


class _Generation:
    def __init__(
        self, request: Request, relay: Callable[[str], None], cancelled: threading.Event
    ) -> None:
        self._request, self._relay, self._cancelled = request, relay, cancelled
        self._steering = request.steering or Steering()
        self._text = self._steering.opening
        self._gap_left = len(_prefill(self._steering)[1])
        self._read = self._written = 0
        self._finish: str | None = None
        self._error: dict[str, Any] | None = None

    def run(self, engine: Engine) -> Reply:
        body = _body(self._request, self._steering)
        body["logit_bias"] = _biases(engine, self._steering)
        self._relay(self._text)
        engine.chat(body, self._take)
        if self._error and self._error.get("type") == "exceed_context_size_error":
            raise ContextOverflowError(
                f"The prompt has {self._error['n_prompt_tokens']} tokens and does not fit the "
                f"embedded model's context of {self._error['n_ctx']}.",
                self._error["n_ctx"],
            )
        if self._finish is None:
            cause = self._error["message"] if self._error else "it stopped without a reason"
            raise ModelError(f"The embedded model failed: {cause}.")
        usage = Usage(calls=1, input_tokens=self._read, output_tokens=self._written)
        text = self._text.replace(_DEFUSED, _CONTROL)
        return Reply(text, "length" if self._finish == "length" else "stop", usage)

    def _take(self, chunk: dict[str, Any]) -> bool:
        self._error = chunk.get("error")
        self._read = chunk.get("prompt_progress", {}).get("total", self._read)
        self._written = chunk.get("timings", {}).get("predicted_n", self._written)
        for choice in chunk.get("choices", ()):
            self._finish = choice["finish_reason"]
            written = choice["delta"].get("content") or ""
            token, self._gap_left = written[self._gap_left :], max(0, self._gap_left - len(written))
            if token:
                if self._has_enough(token):
                    self._finish = "stop"
                    return True
                self._text += token
                self._relay(token)
                if loop_start(self._text) is not None:
                    self._finish = "length"
                    return True
        return self._cancelled.is_set()

    def _has_enough(self, token: str) -> bool:
        """Whether the wanted length is reached and `token` would begin another sentence."""
        enough = self._steering.enough_words
        if not enough or not self._text.rstrip("\"”')").endswith(tuple(".!?。！？")):
            return False
        sentences = structure.sentences(f"{self._text}{token} on")
        return sentences[-1].start >= len(self._text) and count_words(self._text) >= enough


def _prefill(steering: Steering) -> tuple[str, str]:
    """The words put in the model's mouth, and the white space after them, which it writes itself.

    White space belongs to the token that follows it. A prompt that ends in some is unlike any
    text that the model has seen, and what it writes next is visibly worse.
    """
    whole = steering.after + steering.opening + steering.aside
    words = whole.rstrip(" \n")
    return words, whole[len(words) :]


def _body(request: Request, steering: Steering) -> dict[str, Any]:
    turns = [(message.role, message.content) for message in request.messages]
    prefill, gap = _prefill(steering)
    if prefill:
        turns.append(("assistant", prefill))
    usual = _VERDICT_TEMPERATURE if request.role == "critic" else _PROSE_TEMPERATURE
    body: dict[str, Any] = {
        "messages": [
            {"role": role, "content": content.replace(_CONTROL, _DEFUSED)}
            for role, content in turns
        ],
        "temperature": usual if request.temperature is None else request.temperature,
        # A small model that has lost its way would otherwise write until the context is full.
        "max_tokens": request.max_tokens or request.expected_tokens,
        "stream": True,
        "return_progress": True,
        "timings_per_token": True,
        "chat_template_kwargs": {"enable_thinking": False},
    }
    if request.seed is not None:
        body["seed"] = request.seed
    if request.schema is not None:
        schema = _bounded(request.schema) if request.role == "critic" else request.schema
        body["response_format"] = {"type": "json_schema", "json_schema": {"schema": schema}}
    elif steering.grammar or gap:
        rules = steering.grammar or "reply ::= [^ \\n] .*"
        body["grammar"] = f"root ::= {json.dumps(gap)} reply\n{rules}"
    if steering.no_repeats:
        body |= _NO_REPEATS
    return body


def _bounded(schema: dict[str, Any]) -> dict[str, Any]:
    """The schema with limits on its strings and arrays, so that a verdict has to end."""
    match schema.get("type"):
        case "object":
            return schema | {
                "properties": {k: _bounded(v) for k, v in schema["properties"].items()}
            }
        case "array":
            return schema | {"items": _bounded(schema["items"]), "maxItems": _LONGEST_JSON_ARRAY}
        case "string" if "enum" not in schema:
            return schema | {"maxLength": _LONGEST_JSON_STRING}
    return schema


def _biases(engine: Engine, steering: Steering) -> list[tuple[int, float | bool]]:
    """A bias on the token that each spelling starts with. False bans it."""
    spellings = (
        f"{space}{spelling}"
        for word in steering.banned
        for spelling in {word, word.lower(), word.capitalize(), word.upper()}
        for space in ("", " ")
    )
    biases: dict[int, float | bool] = dict.fromkeys(
        _first_tokens(engine, (f" {word}" for word in steering.favoured)), steering.favour
    )
    return list((biases | dict.fromkeys(_first_tokens(engine, spellings), False)).items())


def _first_tokens(engine: Engine, spellings: Iterable[str]) -> Iterator[int]:
    """But for a token so short that it starts too many other words."""
    for spelling in spellings:
        token, piece = engine.pieces(spelling)[0]
        if len(piece.strip()) >= min(len(spelling.strip()), 3):
            yield token
