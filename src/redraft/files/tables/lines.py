"""The lines of a text file that may be too large to hold in memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from redraft.errors import InputError
from redraft.files.encoding import Encoding, encoding_of, ensure_not_binary
from redraft.files.limits import ROW_LENGTH, TABLE_SIZE
from redraft.files.opening import opened

_SAMPLE = 1 << 18
# What "surrogateescape" makes of bad bytes, and what a JSON escape such as \ud800 decodes to.
_BROKEN = re.compile("[\ud800-\udfff]")
BROKEN_CHARACTERS = "It has bytes that are not text. Type it again, and save the file as UTF-8."


@dataclass(frozen=True)
class Lines:
    """Iterates over the lines, each with its line end. A damaged place spoils only its line."""

    path: Path
    encoding: Encoding

    @classmethod
    def of(cls, path: Path, named: str | None) -> "Lines":
        with opened(path, TABLE_SIZE) as file:
            sample = _telling_sample(file)
        encoding = encoding_of(sample, str(path), named)
        ensure_not_binary(sample.decode(encoding.codec, "replace").replace("\0", ""), str(path))
        return cls(path, encoding)

    def __iter__(self) -> Iterator[str]:
        with opened(self.path, TABLE_SIZE) as file:
            file.seek(len(self.encoding.mark))
            with TextIOWrapper(file, self.encoding.codec, "surrogateescape", newline="") as text:
                try:
                    while line := text.readline(ROW_LENGTH.most + 1):
                        if len(line) > ROW_LENGTH.most:
                            raise ROW_LENGTH.error(str(self.path))
                        yield line.replace("\0", "")  # padding, from fixed-width exports
                except UnicodeError:
                    raise InputError(f"{self.path} is cut off or damaged. Save it again.") from None


def is_code_fence(line: str) -> bool:
    """What is left around a table that was copied from a chat."""
    return bool(re.fullmatch(r"```\w*\s*", line))


def is_broken(text: str) -> bool:
    return not text.isascii() and bool(_BROKEN.search(text))


def mended(text: str) -> str:
    return _BROKEN.sub("\ufffd", text)


def _telling_sample(file: BinaryIO) -> bytes:
    """The first stretch that is not plain ASCII, as only that says anything of the encoding."""
    head = sample = file.read(_SAMPLE) + file.readline(_SAMPLE)
    if b"\0" in head[: head.find(b"\n") + 2]:  # in the header, a null is UTF-16 and not padding
        return head[: len(head) // 4 * 4]
    while sample.isascii() and (following := file.read(_SAMPLE) + file.readline(_SAMPLE)):
        sample = following
    sample = sample if sample is head else re.sub(rb"\A[\0-\x7f]*\n", b"", sample)
    return (sample + file.read(_SAMPLE) + file.readline(_SAMPLE)).replace(b"\0", b"")
