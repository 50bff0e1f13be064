"""The kinds of check. Each is a subclass of `Kind`, and each family of them has a file."""

from redraft.checks.kinds import conventions, outside, properties, size, structure, wording
from redraft.checks.kinds.kind import KINDS, Kind, Property, Repair, Tally, UndecidedError, kind_of

BUILT_IN = tuple(
    name
    for family in (size, structure, wording, properties, conventions, outside)
    for name, kind in KINDS.items()
    if kind.__module__ == family.__name__
)

__all__ = ["BUILT_IN", "KINDS", "Kind", "Property", "Repair", "Tally", "UndecidedError", "kind_of"]
