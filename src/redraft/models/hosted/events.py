"""The JSON objects in a reply's body, whether it is an event stream or one document.

The SDKs' own readers take a body that is not a stream for an empty one, and skip the `error:`
lines of older llama.cpp servers (github.com/ggml-org/llama.cpp/issues/19774).
"""

import json
from typing import Any

from redraft.models.hosted.faults import Cause, Fault

_LARGEST_BODY = 256 * 2**20  # 128,000 tokens, streamed one to an event, are about 40 MB
_STREAM_FIELDS = (b":", b"event:", b"id:", b"retry:")


class EventReader:
    """Takes bytes as they arrive, and returns the objects that they complete."""

    def __init__(self) -> None:
        self.done = False  # nothing more follows
        self._size = 0
        self._partial_line = bytearray()
        self._data: list[bytes] = []
        self._streamed = False
        self._document = bytearray()

    def feed(self, chunk: bytes) -> list[dict[str, Any]]:
        self._size += len(chunk)
        if self._size > _LARGEST_BODY:
            raise Fault(Cause.ABORTED, f"it sent more than {_LARGEST_BODY // 2**20} MB")
        # Split as bytes: text has more line breaks, such as U+2028, which JSON leaves unescaped.
        whole, newline, rest = chunk.rpartition(b"\n")
        lines = []
        if newline:
            lines = (bytes(self._partial_line) + whole + newline).splitlines()
            self._partial_line.clear()
        self._partial_line += rest
        return [event for line in lines if (event := self._read_line(line))]

    def finish(self) -> list[dict[str, Any]]:
        """The objects that the end of the body completes."""
        events = self.feed(b"\n\n")
        self.done = True
        if self._streamed or not self._document:
            return events
        if not self._document.startswith((b"{", b"[")):
            start = self._document[:2000].decode(errors="replace")
            raise Fault(Cause.NOT_FOUND, f"what answered is not a chat API: {start}")
        return [_parse(bytes(self._document))]

    def _read_line(self, line: bytes) -> dict[str, Any] | None:
        line = line.removeprefix(b"\xef\xbb\xbf").strip()
        if self.done or line.startswith(_STREAM_FIELDS):
            return None
        if line.startswith(b"error:"):
            return {"error": _parse(line.removeprefix(b"error:"))}
        if line.startswith(b"data:"):
            self._streamed = True
            self._data.append(line.removeprefix(b"data:").strip())
        elif line:
            self._document += line
        else:
            data = b"\n".join(self._data)
            self._data.clear()
            self.done = data == b"[DONE]"
            if data and not self.done:
                event = _parse(data)
                self.done = event.get("type") == "message_stop"
                return event
        return None


def _parse(data: bytes) -> dict[str, Any]:
    try:
        value = json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError):
        value = None
    if isinstance(value, list) and value:  # Gemini wraps its errors so
        value = value[0]
    if not isinstance(value, dict):
        raise Fault(Cause.BROKEN, "part of the reply was not a JSON object")
    return value
