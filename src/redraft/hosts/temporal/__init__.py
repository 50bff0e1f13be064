"""Runs across machines, on Temporal. `TemporalRunner` is the client; `redraft worker` serves it.

in Temporal   `workflows`, whose histories hold events and steps as `payloads`,
              and each long source once (`stored_sources`)
on a client   `runner` takes a `run_handle`, and `history_sync` copies events to the journal
on a worker   `worker` runs the `activities`, and `pacing` keeps a client's rate limit
on both       the `connection`, the `models` and their stand-ins, and the live `tokens`
"""

from redraft.extras import require_extra

require_extra("temporal")

from redraft.hosts.temporal.runner import TemporalRunner  # noqa: E402 - it needs the extra

__all__ = ["TemporalRunner"]
