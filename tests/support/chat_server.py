"""A scripted Chat Completions and Messages server on loopback.

with ChatServer(["A draft.", Fail(429), Say("A cut dra", finish="length")]) as server:
    model = open_model("openai:test", base_url=server.url)
"""

import json
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal, Self

Body = dict[str, Any]


@dataclass(frozen=True)
class Say:
    """A reply in the protocol of the request, streamed if that was asked for."""

    text: str
    finish: str | None = "stop"  # None: the stream ends in good order, but gives no reason
    # (input, output) tokens, or the usage object itself, or None to report none.
    usage: tuple[int, int] | Body | Literal["counted"] | None = "counted"
    delay: float = 0.0  # seconds before the first byte
    reasoning: str = ""
    whole: bool = False  # ignore `stream`, and answer with one JSON body


@dataclass(frozen=True)
class Fail:
    """An HTTP error. A `body` that is a string becomes the message of a usual error object."""

    status: int
    body: Any = "scripted failure"
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Drop:
    """Some text, and then the connection closes."""

    text: str = "The start of"


@dataclass(frozen=True)
class KeepAlive:
    """Some text, and then comments until the client leaves."""

    text: str = ""


@dataclass(frozen=True)
class ErrorInStream:
    """Some text, and then an error inside the 200."""

    text: str = "The start of"
    error: Body = field(default_factory=lambda: {"type": "server_error", "message": "it broke"})


@dataclass(frozen=True)
class Raw:
    """A 200 with exactly these pieces: bytes as they are, and objects as `data:` events."""

    pieces: Sequence[bytes | Body]
    content_type: str = "text/event-stream"


Scripted = str | Say | Fail | Drop | KeepAlive | ErrorInStream | Raw


class ChatServer:
    """Serves `script`: replies in order, or a function from the request's body to a reply."""

    def __init__(self, script: Sequence[Scripted] | Callable[[Body], Scripted]) -> None:
        self.requests: list[Body] = []
        self.headers: list[dict[str, str]] = []  # of each request, with names in lower case
        self.paths: list[str] = []
        self.client_left = threading.Event()  # set when a client hangs up on a reply
        self.closing = threading.Event()
        self._script = script
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.chat = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def reply_to(self, path: str, headers: dict[str, str], body: Body) -> Scripted:
        with self._lock:
            turn = len(self.requests)
            self.requests.append(body)
            self.headers.append(headers)
            self.paths.append(path)
        if callable(self._script):
            return self._script(body)
        if turn < len(self._script):
            return self._script[turn]
        return Fail(404, f"the script has no reply for request {turn + 1}")  # which is not retried


class _Server(ThreadingHTTPServer):
    request_queue_size = 512
    chat: ChatServer

    def handle_error(self, request: Any, client_address: Any) -> None:
        if isinstance(sys.exception(), ConnectionError):
            self.chat.client_left.set()
        else:
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def log_message(self, format: str, *args: Any) -> None:
        """Tests are quiet."""

    def do_POST(self) -> None:
        length = int(self.headers["Content-Length"])
        sent = self.rfile.read(length)
        if len(sent) < length or self.server.chat.closing.is_set():
            self.close_connection = True
            return
        body = json.loads(sent)
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = self.server.chat.reply_to(self.path, headers, body)
        protocol = _Messages(body) if "/messages" in self.path else _Chat(body)
        match Say(reply) if isinstance(reply, str) else reply:
            case Fail(status, error, extra):
                error = {"error": {"message": error}} if isinstance(error, str) else error
                self._send_json(status, error, extra)
            case Say() as say:
                self._say(say, protocol, streamed=bool(body.get("stream")) and not say.whole)
            case Drop(text):
                self._begin(_events(protocol.opening(Say(text))))
                self.close_connection = True
            case KeepAlive(text):
                self._begin(_events(protocol.opening(Say(text))))
                while not self.server.chat.closing.wait(0.02):
                    self._write(b": keep-alive\n\n")
                self.close_connection = True
            case ErrorInStream(text, error):
                failure = {"type": "error", "error": error}
                self._begin(_events([*protocol.opening(Say(text)), failure]))
                self._write(b"")
            case Raw(pieces, content_type):
                self._begin(b"", content_type)
                for piece in [*pieces, b""]:
                    self._write(piece if isinstance(piece, bytes) else _events([piece]))

    def _say(self, say: Say, protocol: "_Chat | _Messages", *, streamed: bool) -> None:
        self.server.chat.closing.wait(say.delay)
        if streamed:
            self._begin(_events([*protocol.opening(say), *protocol.ending(say)]) + protocol.done)
            self._write(b"")
        else:
            self._send_json(200, protocol.whole(say), {})

    def _send_json(self, status: int, value: Any, headers: Mapping[str, str]) -> None:
        content = value if isinstance(value, bytes) else json.dumps(value).encode()
        self.send_response(status)
        for name, text in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, text)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def _begin(self, first: bytes, content_type: str = "text/event-stream") -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        if first:
            self._write(first)

    def _write(self, chunk: bytes) -> None:
        """One HTTP chunk. An empty one ends the body."""
        self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))


class _Chat:
    done = b"data: [DONE]\n\n"

    def __init__(self, request: Body) -> None:
        self._request = request

    def opening(self, say: Say) -> Iterator[Body]:
        yield self._chunk({"role": "assistant", "content": ""})
        if say.reasoning:
            yield self._chunk({"reasoning_content": say.reasoning})
        for piece in _pieces(say.text):
            yield self._chunk({"content": piece})

    def ending(self, say: Say) -> Iterator[Body]:
        yield self._chunk({}, say.finish)
        if say.usage is not None and self._request.get("stream_options"):
            yield self._chunk({}) | {"choices": [], "usage": self._usage(say)}

    def whole(self, say: Say) -> Body:
        message = {"role": "assistant", "content": say.text, "reasoning_content": say.reasoning}
        choice = {"index": 0, "message": message, "finish_reason": say.finish}
        ours = {"object": "chat.completion", "choices": [choice], "usage": self._usage(say)}
        return self._chunk({}) | ours

    def _chunk(self, delta: Body, finish: str | None = None) -> Body:
        return {
            "id": "scripted",
            "object": "chat.completion.chunk",
            "created": 1,
            "model": self._request.get("model"),
            "choices": [{"index": 0, "delta": delta, "finish_reason": finish}],
        }

    def _usage(self, say: Say) -> Body | None:
        if say.usage is None or isinstance(say.usage, dict):
            return say.usage
        read, wrote = _tokens(self._request, say)
        return {"prompt_tokens": read, "completion_tokens": wrote, "total_tokens": read + wrote}


class _Messages:
    done = b'event: message_stop\ndata: {"type": "message_stop"}\n\n'

    def __init__(self, request: Body) -> None:
        self._request = request

    def opening(self, say: Say) -> Iterator[Body]:
        empty = {"content": [], "stop_reason": None}
        yield {"type": "message_start", "message": self.whole(say) | empty}
        blocks = [("thinking", say.reasoning)] if say.reasoning else []
        for index, (kind, text) in enumerate([*blocks, ("text", say.text)]):
            block = {"type": kind, kind: ""}
            yield {"type": "content_block_start", "index": index, "content_block": block}
            for piece in _pieces(text):
                delta = {"type": f"{kind}_delta", kind: piece}
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}

    def ending(self, say: Say) -> Iterator[Body]:
        whole = self.whole(say)
        usage = {"input_tokens": None, "output_tokens": whole["usage"].get("output_tokens")}
        delta = {"stop_reason": whole["stop_reason"]}
        yield {"type": "message_delta", "delta": delta, "usage": usage}

    def whole(self, say: Say) -> Body:
        if say.usage is None or isinstance(say.usage, dict):
            usage = say.usage or {}
        else:
            read, wrote = _tokens(self._request, say)
            usage = {"input_tokens": read, "output_tokens": wrote}
        reasons = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
        return {
            "id": "scripted",
            "type": "message",
            "role": "assistant",
            "model": self._request.get("model"),
            "content": [{"type": "text", "text": say.text}],
            "stop_reason": reasons.get(say.finish or "", say.finish),
            "usage": usage,
        }


def _tokens(request: Body, say: Say) -> tuple[int, int]:
    if isinstance(say.usage, tuple):
        return say.usage
    prompt = json.dumps([request.get("system"), request.get("messages")], ensure_ascii=False)
    return len(prompt.encode()) // 4 + 1, len(say.text.encode()) // 4 + 1


def _pieces(text: str) -> list[str]:
    return re.findall(r".{1,24}", text, re.DOTALL)


def _events(events: Iterator[Body] | Sequence[Body]) -> bytes:
    return "".join(
        (f"event: {event['type']}\n" if "type" in event else "")
        + f"data: {json.dumps(event, ensure_ascii=False)}\n\n"
        for event in events
    ).encode()
