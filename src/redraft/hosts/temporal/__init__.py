"""Runs across machines, on Temporal. `TemporalRunner` is the client; `redraft worker` serves it."""

from redraft.extras import require_extra

require_extra("temporal")

from redraft.hosts.temporal.runner import TemporalRunner  # noqa: E402 - it needs the extra

__all__ = ["TemporalRunner"]
