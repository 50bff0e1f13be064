"""Messages in values that are stored or sent.

In JSON a message is its wording, as it always was. Its code goes beside it, under `codes`, so that
a stored run can be shown in another language than it was made in.
"""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    SerializerFunctionWrapHandler,
    WrapValidator,
    model_serializer,
    model_validator,
)

from redraft.frozen import Frozen
from redraft.messages.catalogue import Language
from redraft.messages.message import Message, worded

_Value = TypeVar("_Value")

# A field that may hold a message. A plain `str` field would keep only its wording.
Text = Annotated[
    str, WrapValidator(lambda value, check: value if isinstance(value, Message) else check(value))
]


class Worded(Frozen):
    """A value with fields of `Text`, or of tuples of it."""

    @model_serializer(mode="wrap")
    def _with_codes(self, dump: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        # With a return type, pydantic would publish that as the value's JSON schema.
        fields = dump(self)
        codes = {name: _code(value) for name, value in vars(self).items() if _has_message(value)}
        return fields | {"codes": codes} if codes else fields

    @model_validator(mode="before")
    @classmethod
    def _from_codes(cls, fields: Any) -> Any:
        if not (isinstance(fields, dict) and "codes" in fields):
            return fields
        codes = fields["codes"]
        return {
            name: _restored(value, codes.get(name))
            for name, value in fields.items()
            if name != "codes"
        }


def in_language(value: _Value, language: Language) -> _Value:
    """A value with every message in it, at any depth, worded in the language."""
    return _mapped(value, lambda message: worded(message, language))  # type: ignore[no-any-return]


def plain(value: _Value, language: Language) -> _Value:
    """Like `in_language`, with ordinary strings: for what users are handed."""
    return _mapped(value, lambda message: str(worded(message, language)))  # type: ignore[no-any-return]


def _mapped(value: Any, change: Callable[[Message], str]) -> Any:
    if isinstance(value, Message):
        return change(value)
    if type(value) in (tuple, list):
        items = [_mapped(item, change) for item in value]
        return value if all(map(lambda a, b: a is b, items, value)) else type(value)(items)
    if isinstance(value, BaseModel):
        fields = vars(value).items()
        changed = {name: new for name, old in fields if (new := _mapped(old, change)) is not old}
        return value.model_copy(update=changed) if changed else value
    return value


def _has_message(value: Any) -> bool:
    if type(value) is tuple:
        return any(isinstance(item, Message) for item in value)
    return isinstance(value, Message)


def _code(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_code, value))
    return _dumped(value) if isinstance(value, Message) else None


def _dumped(argument: Any) -> Any:
    if isinstance(argument, Message):
        arguments = {name: _dumped(value) for name, value in argument.arguments.items()}
        return {"code": argument.code, "with": arguments} if arguments else {"code": argument.code}
    return list(map(_dumped, argument)) if isinstance(argument, list | tuple) else argument


def _restored(value: Any, code: Any) -> Any:
    """A field's stored wording, with its code again."""
    if isinstance(code, list):
        return tuple(map(_restored, value, code))
    if code is None:
        return value
    arguments = {name: _loaded(each) for name, each in code.get("with", {}).items()}
    return Message.saying(value, code["code"], arguments)


def _loaded(argument: Any) -> Any:
    if isinstance(argument, dict):
        return _restored("", argument)  # an argument is worded when its message is
    return list(map(_loaded, argument)) if isinstance(argument, list) else argument
