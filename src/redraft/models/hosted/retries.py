"""Whether to try a call again, and after how long."""

import random
from dataclasses import dataclass

from redraft.models.hosted.faults import Cause, Fault

_FIRST_WAIT = 0.25
_LONGEST_TOTAL_WAIT = 180.0


@dataclass(frozen=True)
class _RetryLimit:
    tries: int  # that may fail for this cause
    longest_wait: float


_RETRY_LIMITS = {
    # With one try in ten failing, nine in a row fail once in a thousand million calls.
    Cause.BROKEN: _RetryLimit(tries=9, longest_wait=4),
    # These waits add up to a minute, the period over which most rate limits are counted.
    Cause.THROTTLED: _RetryLimit(tries=9, longest_wait=32),
    # Most often a wrong address or a server not started, which its user wants to hear of at once.
    Cause.UNREACHABLE: _RetryLimit(tries=4, longest_wait=1),
    # Each of these is a whole reply that was paid for.
    Cause.ABORTED: _RetryLimit(tries=3, longest_wait=1),
    Cause.DEADLINE: _RetryLimit(tries=1, longest_wait=0),
}


class Backoff:
    """The allowance of one call."""

    def __init__(self) -> None:
        self._causes: list[Cause] = []
        self._waited = 0.0

    @property
    def broken_tries(self) -> int:
        return len(self._causes)

    def wait_after(self, fault: Fault) -> float | None:
        """Seconds until the next try, or None if there is to be none."""
        limit = _RETRY_LIMITS.get(fault.cause)
        if limit is None:
            return None
        self._causes.append(fault.cause)
        failures = self._causes.count(fault.cause)
        doubled = min(_FIRST_WAIT * 2.0 ** (failures - 1), limit.longest_wait)
        wait = max(doubled * random.uniform(0.75, 1.25), fault.retry_after or 0)
        self._waited += wait
        if failures >= limit.tries or self._waited > _LONGEST_TOTAL_WAIT:
            return None
        return wait
