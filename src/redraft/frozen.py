"""The base of every value that is journalled, sent between hosts or read from a user's file."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # Schemas are built on first use, which keeps the command's start-up short.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __setstate__(self, state: dict[Any, Any]) -> None:
        """A value that an earlier release pickled lacks the fields that were added since."""
        super().__setstate__(state)
        for name, field in type(self).model_fields.items():
            if name not in vars(self):
                vars(self)[name] = field.get_default(call_default_factory=True)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. The changes are not validated."""
        return self.model_copy(update=changes)
