"""The base of every value that is journalled, sent between hosts or read from a user's file."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # Schemas are built on first use, which keeps the command's start-up short.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. The changes are not validated."""
        return self.model_copy(update=changes)
