"""Turning bytes into text, in a way that can be reversed."""

import codecs
import re
from typing import NamedTuple

from redraft.errors import InputError
from redraft.files.limits import TEXT_SIZE
from redraft.messages import Message

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# These codecs would add a mark to a file that had none.
_UNMARKED = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}
# With every encoding to choose from, chardet misreads a short text far more often.
_CANDIDATES = "utf-8 utf-16-le utf-16-be cp1252 cp1250 cp1251 gb18030 big5hkscs cp932 cp949"
_CONTROL = re.compile("[\x01-\x06\x0e-\x19\x1c-\x1f]")


class Encoding(NamedTuple):
    codec: str
    mark: bytes = b""  # the byte-order mark, where the file has one
    assumed: bool = False

    @property
    def label(self) -> str:
        return re.sub(r"^CP(?=125)", "Windows-", self.codec.upper()).replace("CP932", "Shift-JIS")

    def warnings(self, name: str) -> tuple[str, ...]:
        assumed = Message("files.encoding.assumed", name=name, encoding=self.label)
        return (assumed,) if self.assumed else ()

    def decode(self, data: bytes, name: str) -> str:
        body = data.removeprefix(self.mark)
        try:
            text = body.decode(self.codec)
        except UnicodeDecodeError as error:
            line = body[: error.start].decode(self.codec, "replace").count("\n") + 1
            raise InputError(
                Message("files.encoding.damaged", name=name, encoding=self.label, line=line)
            ) from None
        ensure_not_binary(text, name)
        return text

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of `data`, with "\\n" line ends. `name` is what error messages call it."""
    TEXT_SIZE.enforce(len(data), name)
    return with_newlines(encoding_of(data, name, encoding).decode(data, name))


def encoding_of(data: bytes, name: str, named: str | None = None) -> Encoding:
    """Unicode shows itself. Any other encoding is the one `named`, or else chardet's guess."""
    codec = None if named is None else _codec(named)
    for mark, marked in _MARKS.items():
        if data.startswith(mark):
            return Encoding(marked, mark)
    # One name serves every file of a command, and some of them may be UTF-8.
    if _is_utf8(data) and not (codec and data.isascii()):
        return Encoding("utf-8")
    return Encoding(codec) if codec else Encoding(_guess(data, name), assumed=True)


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def ensure_not_binary(text: str, name: str) -> None:
    if "\0" in text or len(_CONTROL.findall(text)) > len(text) / 50 + 1:
        raise InputError(Message("files.encoding.not_text", name=name))


def _codec(named: str) -> str:
    try:
        "a".encode(named)  # unlike a look-up, this refuses codecs such as "zip"
    except (LookupError, ValueError):
        raise InputError(Message("files.encoding.unknown", encoding=named)) from None
    codec = codecs.lookup(named).name
    return _UNMARKED.get(codec, codec)


def _is_utf8(data: bytes) -> bool:
    """Even with a damaged place, which is better reported than read as another encoding."""
    sound = data.decode(errors="ignore")
    faults = len(data) - len(sound.encode())
    beyond_ascii = len(sound) - len(sound.encode("ascii", errors="ignore"))
    return b"\0" not in data and beyond_ascii >= 4 * faults


def _guess(data: bytes, name: str) -> str:
    import chardet

    choice = _CANDIDATES.split()
    found = chardet.detect(data, include_encodings=choice, compat_names=False, max_bytes=len(data))
    if found["encoding"] is None:
        raise InputError(Message("files.encoding.not_text", name=name))
    return found["encoding"]
