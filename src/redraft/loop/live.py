"""What a run shows while it works. These are streamed and never journalled."""

from collections.abc import Callable
from typing import Literal

from redraft.frozen import Frozen
from redraft.loop.events import Event
from redraft.loop.result import Result
from redraft.messages import Language, Text, Worded


class Opened(Worded):
    """The first event of a stream."""

    kind: Literal["opened"] = "opened"
    run_id: str
    models: dict[str, str]  # by role
    notices: tuple[Text, ...] = ()  # about the choice of them
    language: Language = "en"  # of the run


class Calling(Worded):
    """A model has been asked. Its tokens, and the event that it ends in, carry the same `step`."""

    kind: Literal["calling"] = "calling"
    step: str
    role: str
    round: int  # 0 for the first draft, then the number of the revision
    job: Text


class Token(Frozen):
    kind: Literal["token"] = "token"
    step: str
    role: str
    text: str


class Reset(Worded):
    """A call broke and starts again: its tokens so far are void."""

    kind: Literal["reset"] = "reset"
    step: str
    reason: Text


class Finished(Frozen):
    """The last event of a stream."""

    kind: Literal["finished"] = "finished"
    result: Result


StreamEvent = Event | Opened | Calling | Token | Reset | Finished
Emit = Callable[[StreamEvent], None]


def unheard(event: StreamEvent) -> None:
    """The `emit` of a run that nobody watches, for which no tokens need be made or fetched."""
