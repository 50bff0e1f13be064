"""Requests and replies for the embedded llama.cpp."""

import asyncio
import json
import re
import threading
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Any

from redraft.errors import ModelError
from redraft.loop.usage import Usage
from redraft.models.embedded.engine import Engine
from redraft.models.embedded.tuning import WINDOW
from redraft.models.protocol import ContextOverflowError, Reply, Request, Sink, Steering, Traits
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.language import is_chinese
from redraft.text.looping import loop_start
from redraft.text.spans import Span

_PROSE_TEMPERATURE = 0.5
_VERDICT_TEMPERATURE = 0.2
# A draft is still in the cache from being written. For a Critic, llama.cpp moves it up to its place
# in the new prompt and does not read it again. A shorter match could be chance.
_SHORTEST_MOVED_TOKENS = 32
_LONGEST_JSON_STRING = 240
_LONGEST_JSON_ARRAY = 2
_SENTENCE_END = re.compile(r"[.!?。！？]\W*$")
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
    def __init__(self, name: str, engine: Engine, notice: str = "") -> None:
        self.name = name
        tiny = "smollm2" in name.lower()
        self.traits = Traits(
            window=WINDOW,
            priced=True,
            steerable=True,
            loops=tiny,
            writes_chinese=not tiny,
            judges="smollm" not in name.lower(),
            notice=notice,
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
        self._gap_left = self._read = self._written = 0
        self._finish: str | None = None
        self._error: dict[str, Any] | None = None

    def run(self, engine: Engine) -> Reply:
        turns = [{"role": m.role, "content": _defused(m.content)} for m in self._request.messages]
        prefill, gap = _prefill(engine, self._steering)
        body = _sampling(self._request, self._steering, gap)
        body["prompt"] = [engine.prompt(turns), *prefill]
        body["logit_bias"] = _biases(engine, self._steering)
        self._gap_left = len(gap)
        self._relay(self._text)
        engine.complete(body, self._take)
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
            self._add(choice["text"])
        return self._finish is not None or self._cancelled.is_set()

    def _add(self, written: str) -> None:
        token, self._gap_left = written[self._gap_left :], max(0, self._gap_left - len(written))
        if (end := self._end_within(token)) is not None:
            token, self._finish = token[:end], "stop"
        if token:
            self._text += token
            self._relay(token)
            if loop_start(self._text) is not None:
                self._finish = "length"

    def _end_within(self, token: str) -> int | None:
        """Where in `token` another sentence begins, once the wanted length is reached.

        One token may hold a stop, the white space after it and the next word's start.
        """
        enough = self._steering.enough_words
        if not (enough and token.strip() and count_words(self._text) >= enough):
            return None
        *earlier, last = structure.sentences(f"{self._text}{token} on") or [Span(0, 0)]
        end = last.start - len(self._text)
        ended = earlier and _SENTENCE_END.search(earlier[-1].of(self._text + token))
        return end if ended and 0 <= end < len(token) else None


def _defused(text: str) -> str:
    return text.replace(_CONTROL, _DEFUSED)


def _prefill(engine: Engine, steering: Steering) -> tuple[list[int], str]:
    """The tokens put in the model's mouth, and the white space that it must write itself.

    Vocabularies join white space to the mark before it or to the word after it. A prompt that is
    cut in another place is unlike any text that the model has seen, and what follows is visibly
    worse. So the words are cut into tokens as they would be if the text went on.
    """
    words = _defused(steering.after + steering.opening + steering.aside)
    tokens = engine.tokens(f"{words}The" if words[-1:].isspace() else words)
    ends = list(accumulate(len(token.spelling) for token in tokens))
    whole = bisect_right(ends, len(words.encode()))
    gap = words.encode()[ends[whole - 1] if whole else 0 :].decode(errors="ignore")
    return [token.id for token in tokens[:whole]], gap


def _sampling(request: Request, steering: Steering, gap: str) -> dict[str, Any]:
    usual = _VERDICT_TEMPERATURE if request.role == "critic" else _PROSE_TEMPERATURE
    body: dict[str, Any] = {
        "temperature": usual if request.temperature is None else request.temperature,
        # A small model that has lost its way would otherwise write until the context is full.
        "n_predict": request.max_tokens or request.expected_tokens,
        "stream": True,
        "return_progress": True,
        "timings_per_token": True,
    }
    if request.seed is not None:
        body["seed"] = request.seed
    if request.schema is not None:
        critic = request.role == "critic"
        body["json_schema"] = _bounded(request.schema) if critic else request.schema
    elif steering.grammar or gap:
        rules = steering.grammar or "reply ::= [^ \\n] .*"
        body["grammar"] = f"root ::= {json.dumps(gap)} reply\n{rules}"
    if request.role == "critic":
        body["n_cache_reuse"] = _SHORTEST_MOVED_TOKENS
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
    banned = (
        spelling
        for word in steering.banned
        for case in {word, word.lower(), word.capitalize(), word.upper()}
        for spelling in (case, f" {case}")
    )
    # Chinese puts no space before a word.
    favoured = (word if is_chinese(word) else f" {word}" for word in steering.favoured)
    biases: dict[int, float | bool] = dict.fromkeys(
        _first_tokens(engine, favoured), steering.favour
    )
    return list((biases | dict.fromkeys(_first_tokens(engine, banned), False)).items())


def _first_tokens(engine: Engine, spellings: Iterable[str]) -> Iterator[int]:
    """But for a token so short that it starts too many other words."""
    for spelling in spellings:
        first = engine.tokens(spelling)[0]
        letters = first.spelling.decode(errors="ignore").strip()
        if len(letters) >= min(len(spelling.strip()), 2 if is_chinese(spelling) else 3):
            yield first.id
