"""The Python functions that checks name, and the names under which they are stored."""

import pkgutil
import uuid
from collections.abc import Callable
from typing import TypeGuard

from pydantic import BaseModel, ValidationError

from redraft.errors import InputError
from redraft.messages import Message
from redraft.text.json_values import unfenced

CheckFunction = Callable[[str], object] | type[BaseModel]

_LOCAL = "<local>:"
# A check is data, so a function that no import reaches is kept here, under a name of its own.
_local_functions: dict[str, CheckFunction] = {}


def is_model(value: object) -> TypeGuard[type[BaseModel]]:
    return isinstance(value, type) and issubclass(value, BaseModel)


def instance_of(model: type[BaseModel], text: str) -> BaseModel:
    return model.model_validate_json(unfenced(text).of(text))


def called(function: CheckFunction, text: str) -> object:
    """What a function says of a text. A pydantic model says why the text is not valid."""
    if not is_model(function):
        return function(text)  # type: ignore[call-arg]
    try:
        instance_of(function, text)
    except ValidationError as error:
        return [
            f"{'.'.join(map(str, ('$', *fault['loc'])))}: {fault['msg']}"
            for fault in error.errors()
        ]
    return None


def function_name(path: str) -> str:
    return path.partition(":")[2].partition("#")[0]


def function_at(path: str) -> CheckFunction:
    """The function that a "function" check names."""
    if path in _local_functions:
        return _local_functions[path]
    if path.startswith(_LOCAL):
        raise InputError(Message("checks.function.local", name=function_name(path)))
    try:
        function: CheckFunction = pkgutil.resolve_name(path)
    except Exception as error:  # importing runs the user's code
        raise InputError(
            Message("checks.function.no_import", path=path, error=str(error))
        ) from error
    if not callable(function):
        raise InputError(Message("checks.function.not_callable", path=path))
    return function


def path_of(function: CheckFunction) -> str:
    path = f"{getattr(function, '__module__', '')}:{getattr(function, '__qualname__', '')}"
    try:
        if pkgutil.resolve_name(path) is function:
            return path
    except (ImportError, AttributeError, ValueError):
        pass
    for path, known in list(_local_functions.items()):
        if known == function:
            return path
    name = getattr(function, "__name__", type(function).__name__)
    path = f"{_LOCAL}{name}#{uuid.uuid4().hex[:12]}"
    _local_functions[path] = function
    return path
