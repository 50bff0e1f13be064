"""What a measure returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from redraft.checks.check import Check
from redraft.requirements import Finding
from redraft.text.document import Document
from redraft.text.spans import Span

# The distance of a text that has nothing to measure, beyond that of any near miss.
FAR = 1000.0


@dataclass(frozen=True)
class Tally:
    amount: float
    spans: Sequence[Span] = ()  # what was counted; for a property, the place that decides it
    seen: str = ""  # for a property: what is there instead
    distance: float | None = None  # for a property: how far it is from holding, if that is known
    faults: Sequence[Finding] = ()  # where the measure words its own findings


Measure = Callable[[Check, Document, Span], Tally]


class UndecidedError(Exception):
    """A measure could not tell. The message says why, and the check is left unverified."""
