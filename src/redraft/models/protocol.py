"""What the roles ask of a model."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol, runtime_checkable

from redraft.calls.request import ChatMessage, Steering
from redraft.errors import ModelError
from redraft.loop.usage import Usage

CALL_SECONDS = 600  # the deadline of a hosted call, unless another is given


@dataclass(frozen=True)
class Request:
    messages: tuple[ChatMessage, ...]
    role: str = "writer"  # who asks: writer, critic, reviser or summary
    schema: dict[str, Any] | None = None  # of a JSON reply; the messages describe it as well
    temperature: float | None = None
    max_tokens: int | None = None
    seed: int | None = None
    expected_tokens: int = 1000  # a generous guess, for a backend that must be given a cap
    steering: Steering | None = None
    # In place of `messages`, for a model that `weighs`: yes/no questions. The reply is the log-odds
    # of "yes" to each, with spaces between.
    probes: tuple[tuple[ChatMessage, ...], ...] = ()


@dataclass(frozen=True)
class Reply:
    text: str  # without any reasoning that the server sent apart
    finish: Literal["stop", "length", "refusal"]
    usage: Usage
    warnings: tuple[str, ...] = ()
    model: str = ""  # the server's own name for the one that answered
    cache_write_tokens: int = 0  # of the input, those that a provider wrote to its cache


@dataclass(frozen=True)
class Traits:
    """What is known of a model before it is called."""

    window: int | None = None  # tokens of context
    priced: bool = False  # its calls have a known cost, which may be nothing
    steerable: bool = False
    loops: bool = False  # it is apt to repeat itself unless it is discouraged
    languages: tuple[str, ...] | None = None  # that it writes, where it is known not to write all
    judges: bool = True  # false where its verdicts are known to be no better than chance
    weighs: bool = False  # as a Critic it is asked for odds, since its verdicts in words are poor
    notice: str = ""  # what its user should know about the choice of it


class Sink(Protocol):
    """Takes a reply as it is written."""

    def write(self, text: str) -> None: ...

    def reset(self, reason: str) -> None:
        """The call starts again: what was written so far is void."""


class Unwatched:
    """A sink for a reply that nobody sees."""

    def write(self, text: str) -> None: ...

    def reset(self, reason: str) -> None: ...


@runtime_checkable
class Model(Protocol):
    @property
    def name(self) -> str:
        """The spec that opens this model again, such as `openai:gpt-4o`."""

    @property
    def traits(self) -> Traits: ...

    async def complete(self, request: Request, sink: Sink) -> Reply:
        """One finished reply, or a `ModelError`. Several calls may be in flight at once."""

    async def aclose(self) -> None:
        """Let go of connections. The model may be used again afterwards."""


class ContextOverflowError(ModelError):
    """The prompt does not fit. `window` is the model's context, where the server named it."""

    def __init__(self, message: str, window: int | None = None) -> None:
        super().__init__(message)
        self.window = window
