"""Events and steps as a history holds them: JSON, compressed when long, of a limited size."""

import lzma
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Self

from pydantic import Field

from redraft.errors import InputError, StorageError
from redraft.frozen import Frozen
from redraft.loop.events import Event, Started
from redraft.loop.live import Calling, Reset, Token
from redraft.loop.steps import Step
from redraft.messages import Message

# Temporal takes 2 MB in a payload and 4 MB in a message.
MOST_IN_A_PAGE = 1_500_000
MOST_IN_A_MESSAGE = 3_500_000
# One page may have to hold the task with all of the run's drafts.
_MOST_IN_A_TASK, _MOST_UNPACKED = 1_100_000, 4_000_000
_MOST_IN_A_STEP = 400_000  # what every step carries: the task without its long sources

LONG_SOURCE = 16_000  # characters

_PACKED = "xz:"
_SHORT = 16_000  # bytes; these stay readable in Temporal's own tools
_LARGEST_DICTIONARY = 1 << 24


class UnreadablePageError(StorageError):
    """Another release of Redraft wrote it."""


class Transcript(Frozen):
    """What one try of a call has shown so far."""

    position: int
    attempt: int
    shown: tuple[Calling | Token | Reset, ...]


class _Packable(Frozen):
    def packed(self) -> str:
        packed = _pack(self.model_dump_json())
        if len(packed) > MOST_IN_A_PAGE:
            raise InputError(
                f"The run has outgrown Temporal's limit of {MOST_IN_A_PAGE // 1000:,} kB, "
                "compressed. Its drafts are kept: go on with `redraft fork`, without --temporal."
            )
        return packed

    @classmethod
    def read(cls, packed: str) -> Self:
        compressed = packed.startswith(_PACKED)
        try:
            text = lzma.decompress(b64decode(packed[len(_PACKED) :])) if compressed else packed
            return cls.model_validate_json(text)
        except (ValueError, lzma.LZMAError):
            raise UnreadablePageError(
                "The run was written by a newer Redraft. Upgrade the clients and every worker."
            ) from None


class Page(_Packable):
    """Part of a run: events by their positions in the journal."""

    events: dict[int, Event] = Field(default_factory=dict)
    transcript: Transcript | None = None


class StepBatch(_Packable):
    """Steps by the positions that their events will have. Packed together, they share the task."""

    steps: dict[int, Step]
    stored: tuple[str, ...] = ()  # digests that stand for sources: see `stored_sources`


def events_of(pages: Iterable[str]) -> dict[int, Event]:
    found = {at: event for page in pages for at, event in Page.read(page).events.items()}
    return dict(sorted(found.items()))


def ensure_fits(started: Started) -> None:
    text = started.model_dump_json()
    short = tuple(source for source in started.task.sources if len(source.text) <= LONG_SOURCE)
    if (
        len(text.encode()) > _MOST_UNPACKED
        or len(_pack(text)) > _MOST_IN_A_TASK
        or len(_pack(started.task.but(sources=short).model_dump_json())) > _MOST_IN_A_STEP
    ):
        limits = {"packed": _MOST_IN_A_TASK // 1000, "own": _MOST_IN_A_STEP // 1000}
        raise InputError(Message("api.temporal.too_large", **limits, whole=_MOST_UNPACKED // 10**6))


def _pack(text: str) -> str:
    data = text.encode()
    if len(data) <= _SHORT:
        return text
    # A dictionary as long as the data stores a text once, however many drafts repeat it.
    size = min(len(data), _LARGEST_DICTIONARY)
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 2, "dict_size": size}]
    return _PACKED + b64encode(lzma.compress(data, filters=filters)).decode()
