"""Opening a user's file, with each way that it can fail put into words."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from redraft.errors import InputError, RedraftError
from redraft.files.limits import NESTING, Limit
from redraft.messages import Message


@contextmanager
def opened(path: Path, size: Limit) -> Iterator[BinaryIO]:
    try:
        if path.is_dir():
            raise InputError(Message("files.folder", name=str(path)))
        with path.open("rb") as file:
            size.enforce(os.fstat(file.fileno()).st_size, str(path))
            yield file
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(Message("files.absent", name=str(path))) from None
    except OSError as error:
        cause = error.strerror or str(error)
        raise InputError(Message("files.unreadable", name=str(path), cause=cause)) from error


def read_bytes(path: Path, size: Limit) -> bytes:
    data = bytearray()
    with opened(path, size) as file:
        while chunk := file.read(1 << 20):  # a pipe has no size to test beforehand
            data += chunk
            size.enforce(len(data), str(path))
    return bytes(data)


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Run another library's parser quietly. On a damaged file they raise errors of any type."""
    with warnings.catch_warnings(action="ignore"):
        try:
            yield
        except RedraftError:
            raise
        except RecursionError:
            raise NESTING.error(name) from None
        except Exception as error:
            logging.getLogger(__name__).debug("Cannot parse %s", name, exc_info=True)
            raise InputError(Message("files.damaged", name=name, kind=kind)) from error
