"""The Word file that a run began with, kept so that its edits can be handed back inside it."""

from redraft.errors import StorageError
from redraft.files.atomic import write_atomically
from redraft.messages import Message
from redraft.runs.journal import open_journal


def keep_original(run_id: str, data: bytes) -> None:
    """Deleting the run deletes the copy."""
    write_atomically(open_journal().original_path(run_id), data, private=True)


def original_of(run_id: str) -> bytes | None:
    path = open_journal().original_path(run_id)
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        cause = error.strerror or str(error)
        raise StorageError(Message("files.unreadable", name=str(path), cause=cause)) from error
