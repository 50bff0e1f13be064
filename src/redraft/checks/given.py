"""Checks as users give them: values, tables, Python functions and glossaries."""

from collections.abc import Mapping
from typing import Any

from redraft.checks.check import Check
from redraft.checks.functions import CheckFunction, function_at, is_model, path_of
from redraft.checks.schemas import validator_check
from redraft.errors import InputError
from redraft.messages import Message

__all__ = ["CheckFunction", "as_check", "function_at", "glossary"]


def as_check(value: Check | Mapping[str, Any] | CheckFunction) -> Check:
    if isinstance(value, Check):
        return value
    if isinstance(value, Mapping):
        return Check(**{str(key): field for key, field in value.items()})
    if is_model(value):
        return validator_check(value)
    if callable(value):
        summary = (getattr(value, "__doc__", None) or "") if hasattr(value, "__name__") else ""
        label = summary.strip().partition("\n")[0].rstrip(".")
        return Check(count="function", of=(path_of(value),), label=label)
    raise InputError(Message("checks.error.not_a_check", value=repr(value)))


def glossary(terms: Mapping[str, str]) -> tuple[Check, ...]:
    """A check for each avoided term, which names the term to use in its place."""
    for avoided, preferred in terms.items():
        if not isinstance(preferred, str) or not preferred.strip() or avoided == preferred:
            raise InputError(
                Message("checks.error.glossary", preferred=repr(preferred), avoided=repr(avoided))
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
