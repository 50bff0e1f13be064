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


@contextmanager
def opened(path: Path, size: Limit) -> Iterator[BinaryIO]:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        with path.open("rb") as file:
            size.enforce(os.fstat(file.fileno()).st_size, str(path))
            yield file
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror or error}. Check its name and permissions."
        ) from error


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
            raise InputError(
                f"{name} is damaged or is not {kind}. Open it in the program that made it, "
                "and save it again."
            ) from error
