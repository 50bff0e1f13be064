"""Finds pairs of checks that no text can meet together."""

from collections.abc import Sequence
from itertools import permutations

from redraft.checks.algebra import Check


def contradictions(checks: Sequence[Check]) -> tuple[str, ...]:
    """One message for each pair of checks that certainly cannot both hold."""
    return tuple(
        f'"{floor.quote or floor.count}" contradicts "{cap.quote or cap.count}".'
        for floor, cap in permutations(checks, 2)
        if (floor.count, floor.of, floor.within) == (cap.count, cap.of, cap.within)
        and floor.min is not None
        and cap.max is not None
        and floor.min > cap.max
    )
