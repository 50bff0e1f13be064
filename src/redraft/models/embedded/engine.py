"""One loaded llama.cpp server for each model file, shared by the whole process."""

import json
import os
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from redraft.errors import ModelError

WINDOW = 8192
_SILENT = -1
# A call can be cancelled only between batches of its prompt.
_BATCH_TOKENS = 128


class Engine:
    """All methods block, and belong on the `worker` thread."""

    def __init__(self, path: Path) -> None:
        self.worker = ThreadPoolExecutor(1, thread_name_prefix="llama")
        self._path = path
        self._key = secrets.token_urlsafe(32)  # the server also listens on a loopback port

    def chat(self, body: dict[str, Any], on_chunk: Callable[[dict[str, Any]], bool]) -> None:
        """Stream a reply. `on_chunk` returns true to stop it."""
        self._server.handle_chat_completions(body, on_chunk)

    def pieces(self, text: str) -> list[tuple[int, str]]:
        """The text's tokens, each with its spelling. The binding offers this over HTTP alone."""
        connection = HTTPConnection(urlsplit(self._server.listening_address).netloc, timeout=30)
        try:
            body = json.dumps({"content": text, "with_pieces": True})
            connection.request("POST", "/tokenize", body, {"Authorization": f"Bearer {self._key}"})
            tokens = json.load(connection.getresponse())["tokens"]
        finally:
            connection.close()
        # Part of a character comes as a list of bytes.
        return [(t["id"], t["piece"] if isinstance(t["piece"], str) else "") for t in tokens]

    @cached_property
    def _server(self) -> Any:
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.model.path = str(self._path)
        params.n_ctx = WINDOW
        params.n_batch = params.n_ubatch = _BATCH_TOKENS
        params.api_keys = [self._key]
        params.verbosity = _SILENT
        params.warmup = params.ui = False
        params.cache_ram_mib = 1024
        if threads := os.environ.get("REDRAFT_THREADS", "").strip():
            params.cpuparams.n_threads = params.cpuparams_batch.n_threads = int(threads)
        try:
            return xllamacpp.Server(params)
        except RuntimeError as error:
            raise ModelError(
                f"llama.cpp cannot load {self._path}. If the file is damaged, delete it and run "
                "again; if memory is short, name a smaller model."
            ) from error


@cache
def engine_for(path: Path) -> Engine:
    return Engine(path)
