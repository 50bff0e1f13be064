"""Runs across machines, on Temporal. `TemporalRunner` is the client; `redraft worker` serves it.

in Temporal   `workflows`, whose histories hold events and steps as `pages`
on a client   `runner` makes a `visit` to a run, and a `mirror` copies its events to the journal
on a worker   `worker` runs `activities` on the models of its `repertory`, within its `offer`
on both       `link` is the connection, `booking` a model's stand-in, `tokens` the live text
"""

from redraft.extras import require_extra

require_extra("temporal")

from redraft.hosts.temporal.runner import TemporalRunner  # noqa: E402 - it needs the extra

__all__ = ["TemporalRunner"]
