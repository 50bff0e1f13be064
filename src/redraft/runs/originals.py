"""The Word file that a run began with, kept so that its edits can be handed back inside it."""

from redraft.errors import StorageError
from redraft.files.atomic import write_atomically
from redraft.messages import Message
from redraft.runs.journal import open_journal


def keep_original(run_id: str, data: bytes) -> None:
    """Deleting the run deletes the copy."""
    write_atomically(open_journal().original_path(run_id), data, private=True)


def begin_with_original(run_id: str, data: bytes | None) -> None:
    """Settle the original of a run that is about to start."""
    journal = open_journal()
    if journal.entry(run_id):  # the id is taken, so this run will be refused
        return
    if data is None:  # a run of this id that never started may have left one
        journal.original_path(run_id).unlink(missing_ok=True)
    else:
        keep_original(run_id, data)


def original_of(run_id: str) -> bytes | None:
    path = open_journal().original_path(run_id)
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        cause = error.strerror or str(error)
        raise StorageError(Message("files.unreadable", name=str(path), cause=cause)) from error
