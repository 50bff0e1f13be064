"""The events of `redraft.stream` that programs can rely on. Ignore any other kind."""

from redraft.loop.events import Answered, Checked, Reviewed, Ruled
from redraft.loop.live import Calling, Finished, Opened, Reset, Token

__all__ = [
    "Answered",
    "Calling",
    "Checked",
    "Finished",
    "Opened",
    "Reset",
    "Reviewed",
    "Ruled",
    "Token",
]
