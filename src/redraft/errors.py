"""Errors that users see, named by who can mend them. Each message gives cause and remedy."""

from typing import Any


class RedraftError(Exception):
    """The base of every error that Redraft raises on purpose.

    Where a run had started, `result` is its partial `Result`, and the run can be resumed.
    """

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.message = message  # unlike `str(error)`, it can still be worded in another language
        self.result = result


class InputError(RedraftError, ValueError):
    """A brief, option, recipe or file has to change. The command exits with status 2."""


class StorageError(RedraftError):
    """The disk refused a write or the journal cannot be read. The command exits with status 2."""


class ModelError(RedraftError):
    """A model failed. The command exits with status 3."""
