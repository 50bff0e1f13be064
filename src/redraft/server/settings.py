"""What the operator decides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

# MCP's TypeScript client gives up on a call after 60 seconds, whatever progress it is told of.
MCP_WAIT_SECONDS = 45.0


@dataclass(frozen=True)
class Settings:
    options: Mapping[str, Any] = field(default_factory=dict)  # of the Python API, for every run
    allowed_models: Sequence[Any] = ()  # besides the Writer that `options` name
    allowed_recipes: Sequence[str] = ()  # files, besides the built-in recipes
    allowed_hosts: Sequence[str] = ()  # names that the server is reached by, besides its address
    token: str | None = field(default=None, repr=False)
    max_runs: int = 16
    max_queue: int = 256
    max_body_bytes: int = 10_000_000
    keep_alive_seconds: float = 10.0
