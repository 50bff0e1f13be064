"""One try at a call, in terms that every wire protocol shares."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from redraft.calls.request import ChatMessage
from redraft.messages import Message
from redraft.models.hosted.failures import Cause, Fault
from redraft.models.protocol import Sink

Finish = Literal["stop", "length", "refusal"]
SCHEMA_FAILED = "schema_enforcement_failed"  # Anthropic's reason for a reply that broke its schema


@dataclass(frozen=True)
class WireRequest:
    """A request, less what this server is known to refuse."""

    messages: tuple[ChatMessage, ...]
    settings: dict[str, Any]  # temperature, seed, streaming and the token cap, by field
    output_format: str | None  # json_schema or json_object
    schema: dict[str, Any] | None
    expected_tokens: int
    cached: bool = False  # its shared prefix is to be kept in the provider's cache

    @property
    def prompt(self) -> str:
        return "\n".join(message.content for message in self.messages)


@dataclass(frozen=True)
class TokenCounts:
    """What a server says that a call used."""

    input_tokens: int = 0  # cached ones included
    output_tokens: int = 0  # reasoning included
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost: float | None = None


@dataclass(frozen=True)
class WireReply:
    text: str
    finish: Finish
    counts: TokenCounts
    model: str = ""  # the server's own name for the one that answered
    from_ollama: bool = False  # it bears Ollama's fingerprint
    read_whole: bool = False  # the wire has made sure that the prompt was not cut


class Wire(Protocol):
    def prepare(self) -> None:
        """Import what is needed, before the clock starts. A missing key is a `ModelError`."""

    async def send(self, request: WireRequest, sink: Sink) -> WireReply:
        """One finished reply, or a `Fault`."""

    async def aclose(self) -> None: ...


_FINISHES: dict[str, Finish] = {
    "stop": "stop",
    "end_turn": "stop",
    "stop_sequence": "stop",
    "eos": "stop",
    "eos_token": "stop",
    "length": "length",
    "max_tokens": "length",
    "model_length": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
    "content_filter": "refusal",
    "recitation": "refusal",
    "safety": "refusal",
}
_SERVER_TROUBLE = {"error", "abort", "aborted", "insufficient_system_resource"}


def read_finish(reason: str | None) -> Finish:
    """How a reply ended. One that gave no reason, or an unknown one, is not finished."""
    if not reason:
        raise Fault(Cause.BROKEN, Message("models.detail.no_finish"))
    word = reason.partition(":")[0].lower()  # Gemini adds a detail: "content_filter: RECITATION"
    if word == SCHEMA_FAILED:
        detail = Message("models.detail.odd_finish", reason=reason)
        raise Fault(Cause.ABORTED, detail, field="json_schema")
    if word not in _FINISHES:
        cause = Cause.BROKEN if word in _SERVER_TROUBLE else Cause.ABORTED
        raise Fault(cause, Message("models.detail.odd_finish", reason=reason))
    return _FINISHES[word]


def read_count(usage: object, *path: str) -> int:
    """The token count at `path` in a server's usage object; 0 if it is absent or no count."""
    for name in path:
        usage = usage.get(name) if isinstance(usage, dict) else None
    return int(usage) if isinstance(usage, int | float) and 0 < usage < 1e12 else 0
