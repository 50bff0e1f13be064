"""The options as fields of an HTTP body or an MCP call, derived from `api/options.py`.

A remote client never names a path, an address, a command or a function. So an option's type is
taken over only if it holds nothing but numbers, booleans, fixed values and phrases. Any other
needs a restricted type from its door.
"""

from collections.abc import Callable
from functools import reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, Field, create_model
from pydantic.fields import FieldInfo

from redraft.api.options import HTTP, Door, Phrase, bare, item_of, offered

_Model = TypeVar("_Model", bound=BaseModel)

# Limits on what comes over HTTP, for an option that has none of its own.
MOST_NUMBER, MOST_ITEMS, _LONGEST_PHRASE = 10**9, 500, 1000


def taking(
    options: type, door: Door, *, but: tuple[str, ...] = (), **restricted: tuple[Any, str]
) -> Callable[[type[_Model]], type[_Model]]:
    """Give a model a field for each of the options that the door offers, and that it lacks.

    `restricted` has the type and the description of those that take less here than in Python.
    """

    def add_fields(model: type[_Model]) -> type[_Model]:
        fields: dict[str, Any] = {}
        for name, (kind, option) in offered(options, door).items():
            if name not in (*but, *model.model_fields):
                kind, text = restricted.get(name) or (_plain(name, kind, door), option.help)
                if door is not HTTP and get_origin(kind) is list:  # agents misread "list or null"
                    fields[name] = (kind, Field([], description=text))
                else:
                    fields[name] = (kind | None, Field(None, description=text))
        about: dict[str, Any] = {"__doc__": model.__doc__, "__module__": model.__module__}
        return create_model(model.__name__, __base__=model, **about, **fields)

    return add_fields


def _plain(name: str, kind: Any, door: Door) -> Any:
    def limited(part: Any, **limit: Any) -> Any:
        return Annotated[part, Field(**limit)] if door is HTTP else part

    if item := item_of(kind):
        return limited(list[_plain(name, item, door)], max_length=MOST_ITEMS)  # type: ignore[misc]
    if get_origin(kind) in (Union, UnionType):
        return reduce(or_, (_plain(name, member, door) for member in get_args(kind)))
    if kind == Phrase:
        return limited(kind, max_length=_LONGEST_PHRASE)
    if bare(kind) in (int, float):
        limits = FieldInfo.from_annotation(kind).metadata
        has_most = any(hasattr(limit, "le") or hasattr(limit, "lt") for limit in limits)
        return kind if has_most else limited(kind, le=MOST_NUMBER)
    if kind is bool or get_origin(kind) is Literal:
        return kind
    raise TypeError(f"{name} might name a path or code, so {door.name} needs a restricted type.")
