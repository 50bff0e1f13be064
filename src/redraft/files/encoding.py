"""Turning bytes into text, in a way that can be reversed.

charset-normalizer needs more text than a brief has. Even when it may choose only between the two,
it reads "It’s fine" in Windows-1252 as GBK, and finds no encoding for "£5 ½". So those two are
told apart here, and it is asked about the rest.
"""

import codecs
import re
from typing import NamedTuple

from redraft.errors import InputError
from redraft.files.limits import TEXT_SIZE

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CONTROL = re.compile("[\x01-\x06\x0e-\x19\x1c-\x1f]")
_GBK_CHARACTER = re.compile(rb"[\x81-\xfe].", re.DOTALL)
# Full-width punctuation and the 3,755 most used Han, but not the middle of "AÇÃO".
_COMMON_GBK = re.compile(
    rb"(?!(?<=[A-Z])[\xc0-\xd6][\xc0-\xd6][A-Z])[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]"
)
# A few Han in GBK can be valid UTF-8, as a jumble of alphabets: 写诗 reads as "дʫ".
_JUMBLE = re.compile("[\u0100-\u02ff][\u0370-\u07ff]|[\u0370-\u07ff][\u0100-\u02ff]")


class Encoding(NamedTuple):
    codec: str
    mark: bytes = b""  # the byte-order mark, where the file has one

    def decode(self, data: bytes, name: str) -> str:
        body = data.removeprefix(self.mark)
        try:
            text = body.decode(self.codec)
        except UnicodeDecodeError as error:
            line = body[: error.start].decode(self.codec).count("\n") + 1
            raise InputError(
                f"{name} is {self.codec.upper()}, but line {line} has bytes that are not. "
                "Mend that line, and save the file as UTF-8."
            ) from None
        if is_binary(text):
            raise not_text(name)
        return text

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)


def decode(data: bytes, name: str) -> str:
    """The text of `data`, with "\\n" line ends. `name` is what error messages call it."""
    TEXT_SIZE.enforce(len(data), name)
    return with_newlines(detect(data, name).decode(data, name))


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_binary(text: str) -> bool:
    return "\0" in text or len(_CONTROL.findall(text)) > len(text) / 50 + 1


def detect(data: bytes, name: str) -> Encoding:
    for mark, codec in _MARKS.items():
        if data.startswith(mark):
            return Encoding(codec, mark)
    found = _unmarked_utf16(data) or _bytewise(data)
    if found is None:
        raise not_text(name)
    return Encoding(found)


def not_text(name: str) -> InputError:
    return InputError(f"{name} is not text in any known encoding. Save it as UTF-8 text.")


def _bytewise(data: bytes) -> str | None:
    if data.isascii():
        return "utf-8"
    as_utf8 = data.decode(errors="surrogateescape")
    sample = "".join(re.findall(r"[^\0-\x7f]+", as_utf8))
    faults = len(re.findall("[\udc80-\udcff]", sample))
    if not faults:
        by_chance = len(sample) <= 8 and _JUMBLE.search(as_utf8) and _decodes(data, "gb2312")
        return "gbk" if by_chance else "utf-8"
    if len(sample) - faults > 3 * faults:
        return "utf-8"  # with a damaged place, which is better reported than read as mojibake
    if _is_chinese(data):
        return "gbk" if _decodes(data, "gbk") else "gb18030"
    if _is_western(data):
        return "cp1252"
    return _guess(data)


def _unmarked_utf16(data: bytes) -> str | None:
    """Known by its nulls; the right byte order is the one that yields spaces and line ends."""
    if b"\0" not in data:
        return None
    # Some exports pad a value with a null, which is far fewer than ASCII in UTF-16 has.
    padded = 4 * data.count(0) < len(data) and _decodes(data, "utf-8")
    if padded and not _CONTROL.search(data.decode()):
        return None
    scores = {}
    for codec in ("utf-16-le", "utf-16-be"):
        text = data.decode(codec) if _decodes(data, codec) else ""
        if text and ("\n" in text or data.count(b"\n") < 2):
            spaces = text.count(" ") + text.count("\n")
            scores[codec] = (spaces, len(text.encode("ascii", errors="ignore")))
    return max(scores, key=scores.__getitem__, default=None)


def _is_chinese(data: bytes) -> bool:
    if not _decodes(data, "gb18030"):
        return False
    starts = [character.start() for character in _GBK_CHARACTER.finditer(data)]
    common = sum(1 for start in starts if _COMMON_GBK.match(data, start))
    return common > 0.4 * len(starts)  # traditional Chinese has little over half


def _is_western(data: bytes) -> bool:
    """Accents and typographic marks come in ones and twos; other alphabets fill whole words."""
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", data)]
    return _decodes(data, "cp1252") and (sum(runs) <= 3 * len(runs) or sum(runs) < 12)


def _guess(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    return best.encoding if best else None


def _decodes(data: bytes, codec: str) -> bool:
    try:
        data.decode(codec)
    except UnicodeDecodeError:
        return False
    return True
