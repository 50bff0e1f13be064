"""One call to a model, as a role sets it up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from redraft.calls.request import ChatMessage, Steering
from redraft.loop.events import Event


@dataclass(frozen=True)
class Exchange:
    job: str  # what is being done, in a word or two for people who watch
    messages: tuple[ChatMessage, ...]
    # From the reply and whether it is whole. Raises UnusableReplyError.
    read: Callable[[str, bool], Event]
    expected_tokens: int
    schema: dict[str, Any] | None = None
    steering: Steering | None = None
    tag: str = ""  # that the model is asked to put around its text
    last_resort: Event | None = None  # what to go on with when no try gave a usable reply
    optional: bool = False  # the last resort also stands in for a model that fails
    probes: tuple[tuple[ChatMessage, ...], ...] = ()  # see `Request`


TEXT: dict[str, Any] = {"type": "string"}


def record(**fields: dict[str, Any]) -> dict[str, Any]:
    """A JSON schema in the form that every provider's strict mode takes."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def list_of(item: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": item}


def one_of(*values: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(values)}
