"""The JSON in a text: its value, and where each string or number in it lies."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

from redraft.messages import Message
from redraft.text.spans import Span

_FENCED = re.compile(r"(`{3,}+)(?:json\w?)?(.*)\1", re.DOTALL | re.IGNORECASE)
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\],]|[^\s{}\[\],:"]++')

Path = tuple[str | int, ...]


class Leaf(NamedTuple):
    """A value that holds no other."""

    path: Path
    span: Span  # with its quotation marks
    value: Any


@dataclass
class _Container:
    at: str | int | None  # the key or index that is being read; None where a key comes next


def read_json(text: str) -> Any:
    """The value of strict JSON, bare or in a code fence. Raises ValueError if there is none."""

    def refuse(constant: str) -> NoReturn:
        raise ValueError(Message("checks.json.constant", constant=constant))

    try:
        return json.loads(unfenced(text).of(text), parse_constant=refuse)
    except RecursionError:
        raise ValueError(Message("checks.json.too_deep")) from None


def leaves(text: str) -> list[Leaf] | None:
    """Those of a JSON object or array, in order. None if the text is neither."""
    try:
        return list(_leaves(text)) if isinstance(read_json(text), dict | list) else None
    except ValueError:
        return None


def _leaves(text: str) -> Iterator[Leaf]:
    open_: list[_Container] = []
    for token in _TOKEN.finditer(text, *unfenced(text)):
        if token[0] in ("{", "["):
            open_.append(_Container(None if token[0] == "{" else 0))
        elif token[0] in ("}", "]"):
            open_.pop()
        elif token[0] == ",":
            open_[-1].at = at + 1 if isinstance(at := open_[-1].at, int) else None
        elif open_[-1].at is None:
            open_[-1].at = json.loads(token[0])
        else:
            path = tuple(each.at for each in open_ if each.at is not None)
            yield Leaf(path, Span(*token.span()), json.loads(token[0]))


def unfenced(text: str) -> Span:
    start = len(text) - len(text.lstrip("\ufeff").lstrip())
    fenced = _FENCED.fullmatch(text, start, len(text.rstrip()))
    return Span(*fenced.span(2)) if fenced else Span(int(text.startswith("\ufeff")), len(text))
