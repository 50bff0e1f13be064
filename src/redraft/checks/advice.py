"""For callers that do not yet ask `kind_of`."""

from redraft.checks.check import Check
from redraft.checks.kinds import kind_of


def fix_for_amount(check: Check, count: int, chinese: bool) -> str:
    return kind_of(check).fix_for_amount(check, count, chinese)
