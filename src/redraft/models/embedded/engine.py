"""One loaded llama.cpp server for each model file, shared by the whole process."""

import json
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, cached_property
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from redraft.calls.request import ChatMessage
from redraft.errors import ModelError
from redraft.messages import Message
from redraft.models.embedded.tuning import SLOTS, WINDOW, tune, wait_gently
from redraft.models.protocol import ContextOverflowError

_SILENT = -1
_SPARE_TOKENS = 32  # that a speculation adds to a call
# Without this, SmolLM3's template opens with 35 tokens that hold today's date. They take time to
# read, and make a seed give another text tomorrow.
_NO_HEADER = "/system_override"
# llama.cpp would read "<|im_end|>" in a draft as the end of a turn. A zero-width space stops that.
_CONTROL, _DEFUSED = "<|", "<\u200b|"


class Token(NamedTuple):
    id: int
    spelling: bytes


class Engine:
    """All methods block, and belong on the `workers` threads."""

    def __init__(self, path: Path, settings: Callable[[Any], None] = tune) -> None:
        self.workers = ThreadPoolExecutor(SLOTS, thread_name_prefix="llama")
        self._path, self._settings = path, settings
        self._key = secrets.token_urlsafe(32)  # the server also listens on a loopback port
        self._context = _SharedContext()
        self._loading = threading.Lock()
        self._loaded: Any = None

    def prompt(self, messages: Sequence[ChatMessage]) -> str:
        """The messages in the model's own chat template, up to where its reply begins."""
        turns = [{"role": each.role, "content": defused(each.content)} for each in messages]
        if turns[0]["role"] == "system" and self._has_own_header:
            turns[0]["content"] += f" {_NO_HEADER}"
        body = {"messages": turns, "chat_template_kwargs": {"enable_thinking": False}}
        return str(self._ask("/apply-template", body)["prompt"])

    def tokens(self, text: str) -> list[Token]:
        found = self._ask("/tokenize", {"content": text, "with_pieces": True})["tokens"]
        # Part of a character comes as a list of bytes.
        spellings = (
            t["piece"].encode() if isinstance(t["piece"], str) else t["piece"] for t in found
        )
        return [Token(t["id"], bytes(s)) for t, s in zip(found, spellings, strict=True)]

    def complete(self, body: dict[str, Any], on_chunk: Callable[[dict[str, Any]], object]) -> None:
        """Stream what follows the body's prompt. `on_chunk` returns true to stop it.

        The prompt is a text and then tokens. llama.cpp's chat endpoint takes no tokens, and
        rewrites the template around a prefilled reply.
        """
        text, *prefill = body["prompt"]
        size = len(self.tokens(text)) + len(prefill) + body["n_predict"] + _SPARE_TOKENS
        with self._context.holding(size):
            self._server().handle_completions(body, on_chunk)

    @cached_property
    def _has_own_header(self) -> bool:
        return _NO_HEADER in self._ask("/props").get("chat_template", "")

    def _ask(self, route: str, body: dict[str, Any] | None = None) -> Any:
        """The binding offers these routes over HTTP alone."""
        connection = HTTPConnection(urlsplit(self._server().listening_address).netloc, timeout=300)
        try:
            key = {"Authorization": f"Bearer {self._key}"}
            method, sent = ("POST", json.dumps(body)) if body else ("GET", None)
            connection.request(method, route, sent, key)
            answer = json.load(connection.getresponse())
        finally:
            connection.close()
        if "error" in answer:
            raise failure(answer["error"])
        return answer

    def _server(self) -> Any:
        with self._loading:
            self._loaded = self._loaded or self._load()
        return self._loaded

    def _load(self) -> Any:
        wait_gently()
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.model.path = str(self._path)
        params.n_ctx = WINDOW
        params.api_keys = [self._key]
        params.verbosity = _SILENT
        params.warmup = params.ui = False
        self._settings(params)
        try:
            return xllamacpp.Server(params)
        except RuntimeError as error:
            raise ModelError(Message("embedded.unloadable", path=str(self._path))) from error


class _SharedContext:
    """The slots share one context, and llama.cpp fails every call in it if they overfill it."""

    def __init__(self) -> None:
        self._free = WINDOW
        self._queue = threading.Lock()  # keeps short calls from overtaking a long one for ever
        self._freed = threading.Condition()

    @contextmanager
    def holding(self, tokens: int) -> Iterator[None]:
        tokens = min(tokens, WINDOW)
        with self._queue, self._freed:
            self._freed.wait_for(lambda: self._free >= tokens)
            self._free -= tokens
        try:
            yield
        finally:
            with self._freed:
                self._free += tokens
                self._freed.notify()


def defused(text: str) -> str:
    return text.replace(_CONTROL, _DEFUSED)


def restored(text: str) -> str:
    return text.replace(_DEFUSED, _CONTROL)


def failure(error: dict[str, Any]) -> ModelError:
    """From one of llama.cpp's errors."""
    if error.get("type") != "exceed_context_size_error":
        return ModelError(Message("embedded.failed", cause=error["message"]))
    message = Message("embedded.overflow", tokens=error["n_prompt_tokens"], window=error["n_ctx"])
    return ContextOverflowError(message, error["n_ctx"])


@cache
def engine_for(path: Path) -> Engine:
    return Engine(path)
