"""Checks as users give them: values, tables, Python functions and glossaries."""

import pkgutil
import uuid
from collections.abc import Callable, Mapping
from typing import Any

from redraft.checks.check import Check
from redraft.errors import InputError

CheckFunction = Callable[[str], object]

_LOCAL = "<local>:"
# A check is data, so a function that no import reaches is kept here, under a name of its own.
_local_functions: dict[str, CheckFunction] = {}


def as_check(value: Check | Mapping[str, Any] | CheckFunction) -> Check:
    if isinstance(value, Check):
        return value
    if isinstance(value, Mapping):
        return Check(**{str(key): field for key, field in value.items()})
    if callable(value):
        summary = (getattr(value, "__doc__", None) or "") if hasattr(value, "__name__") else ""
        label = summary.strip().partition("\n")[0].rstrip(".")
        return Check(count="function", of=(_path_of(value),), label=label)
    raise InputError(
        f"{value!r} is not a check. Give a Check, a function of the text, "
        "or a table such as {'count': 'words', 'max': 150}."
    )


def glossary(terms: Mapping[str, str]) -> tuple[Check, ...]:
    """A check for each avoided term, which names the term to use in its place."""
    for avoided, preferred in terms.items():
        if not isinstance(preferred, str) or not preferred.strip() or avoided == preferred:
            raise InputError(
                f"The glossary gives {preferred!r} for {avoided!r}. Give the term to use instead."
            )
    return tuple(
        Check(
            count="phrase",
            of=(avoided,),
            max=0,
            prefer=preferred,
            match_case=avoided.casefold() == preferred.casefold(),  # "Github" for "GitHub"
        )
        for avoided, preferred in terms.items()
    )


def function_name(path: str) -> str:
    return path.partition(":")[2].partition("#")[0]


def function_at(path: str) -> CheckFunction:
    """The function that a "function" check names."""
    if path in _local_functions:
        return _local_functions[path]
    if path.startswith(_LOCAL):
        raise InputError(
            f"The check {function_name(path)} was a lambda or a local function of another "
            "process. Define it at the top level of a module, so that it can be imported."
        )
    try:
        function: CheckFunction = pkgutil.resolve_name(path)
    except Exception as error:  # importing runs the user's code
        raise InputError(
            f"The check {path} cannot be imported: {error}. "
            "Install its module or put it on PYTHONPATH."
        ) from error
    if not callable(function):
        raise InputError(f"The check {path} is not a function. Name a function of the text.")
    return function


def _path_of(function: CheckFunction) -> str:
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
