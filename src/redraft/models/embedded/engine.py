"""One loaded llama.cpp server for each model file, shared by the whole process."""

import json
import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from redraft.errors import ModelError
from redraft.models.embedded.tuning import SLOTS, WINDOW, tune, wait_gently

_SILENT = -1
_TEMPLATE_TOKENS = 64  # that a chat template and a speculation add to a call


class Engine:
    """All methods block, and belong on the `workers` threads."""

    def __init__(self, path: Path, settings: Callable[[Any], None] = tune) -> None:
        self.workers = ThreadPoolExecutor(SLOTS, thread_name_prefix="llama")
        self._path, self._settings = path, settings
        self._key = secrets.token_urlsafe(32)  # the server also listens on a loopback port
        self._context = _SharedContext()
        self._loading = threading.Lock()
        self._loaded: Any = None

    def chat(self, body: dict[str, Any], on_chunk: Callable[[dict[str, Any]], bool]) -> None:
        """Stream a reply. `on_chunk` returns true to stop it."""
        prompt = self.pieces("\n".join(message["content"] for message in body["messages"]))
        with self._context.holding(len(prompt) + body["max_tokens"] + _TEMPLATE_TOKENS):
            self._server().handle_chat_completions(body, on_chunk)

    def pieces(self, text: str) -> list[tuple[int, str]]:
        """The text's tokens, each with its spelling. The binding offers this over HTTP alone."""
        connection = HTTPConnection(urlsplit(self._server().listening_address).netloc, timeout=300)
        try:
            body = json.dumps({"content": text, "with_pieces": True})
            connection.request("POST", "/tokenize", body, {"Authorization": f"Bearer {self._key}"})
            tokens = json.load(connection.getresponse())["tokens"]
        finally:
            connection.close()
        # Part of a character comes as a list of bytes.
        return [(t["id"], t["piece"] if isinstance(t["piece"], str) else "") for t in tokens]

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
            raise ModelError(
                f"llama.cpp cannot load {self._path}. If the file is damaged, delete it and run "
                "again; if memory is short, name a smaller model."
            ) from error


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


@cache
def engine_for(path: Path) -> Engine:
    return Engine(path)
