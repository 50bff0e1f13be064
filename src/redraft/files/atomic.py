"""Writing a file so that it is either whole and new, or exactly as it was."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from redraft.errors import InputError, StorageError
from redraft.messages import Message

_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    with replacing(path) as file:
        if private:
            Path(file.name).chmod(0o600)
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends without an error."""
    try:
        if _is_stream(path):
            # Opening /dev/stdout anew would write over a file that the shell redirected it to.
            number = _STANDARD_STREAMS.get(str(path))
            with os.fdopen(os.dup(number), "wb") if number else path.open("wb") as stream:
                yield stream
        elif obstacle := _obstacle(path):
            raise StorageError(Message("files.write.refused", name=str(path), why=obstacle))
        else:
            with _temporary_twin(Path(os.path.realpath(path))) as file:
                yield file
    except BrokenPipeError:
        raise  # the reader left, as `head` does; no disk is at fault
    except OSError as error:
        why = Message("files.write.failed", cause=error.strerror or str(error))
        raise StorageError(Message("files.write.refused", name=str(path), why=why)) from error


def ensure_writable(path: Path) -> None:
    """Refuse an output path that can never work, while that still costs nothing."""
    try:
        obstacle = None if _is_stream(path) else _obstacle(path)
    except OSError as error:
        obstacle = Message("files.write.bad_name", cause=error.strerror)
    if obstacle:
        raise InputError(Message("files.write.refused", name=str(path), why=obstacle))


def ensure_spared(original: Path, output: Path) -> None:
    """Refuse an output path that is the input, under any name."""
    if is_same_file(original, output):
        raise InputError(Message("files.write.input", name=str(original)))


def is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.is_file() and one.samefile(other)
    except OSError:  # such as an output that does not exist yet
        return False


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None


def _is_stream(path: Path) -> bool:
    """A device or pipe is written to; replacing it would destroy it."""
    if str(path) in _STANDARD_STREAMS:
        return True
    status = _status(path)
    return bool(status and not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode))


def _obstacle(path: Path) -> str | None:
    target = Path(os.path.realpath(path))
    if target.is_dir():
        return Message("files.write.folder")
    if not target.parent.is_dir():
        return Message("files.write.no_folder", folder=str(target.parent))
    if target.exists() and not os.access(target, os.W_OK):
        return Message("files.write.read_only")
    if not os.access(target.parent, os.W_OK | os.X_OK):
        return Message("files.write.closed_folder", folder=str(target.parent))
    return None


@contextmanager
def _temporary_twin(target: Path) -> Iterator[BinaryIO]:
    # In the same folder, because a rename is atomic only within one file system.
    twin = target.with_name(f".redraft-{secrets.token_hex(8)}.tmp")
    try:
        with twin.open("xb") as file:
            # First, so that a private file's new text is never open to others.
            _copy_permissions(target, twin)
            yield file
            file.flush()
            os.fsync(file.fileno())
        twin.replace(target)
    finally:
        with suppress(OSError):
            twin.unlink()


def _copy_permissions(source: Path, twin: Path) -> None:
    if status := _status(source):
        if hasattr(os, "chown"):
            with suppress(OSError):  # only root may give a file away
                os.chown(twin, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
        twin.chmod(stat.S_IMODE(status.st_mode))
