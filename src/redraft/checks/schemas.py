"""Texts that are data: held to a JSON schema, or to a pydantic model."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, PydanticUserError

from redraft.checks.check import Check
from redraft.checks.functions import path_of
from redraft.checks.run import run_checks
from redraft.errors import InputError
from redraft.messages import Message
from redraft.text.json_values import read_json


def schema_check(model: type[BaseModel]) -> Check:
    try:
        return Check(count="json", json_schema=model.model_json_schema())
    except PydanticUserError as error:
        problem = Message("checks.json.no_schema", name=model.__name__, error=error.message)
        raise InputError(problem) from None


def validator_check(model: type[BaseModel]) -> Check:
    """What no schema can say: the model's own validators, and types such as dates."""
    return Check(count="function", of=(path_of(model),))


def output_of(text: str, checks: Sequence[Check]) -> Any:
    """The text as plain JSON, if there is a schema and the text fits it. Otherwise None."""
    held = [c for c in checks if c.json_schema is not None and c.min and not c.within]
    fits = held and all(verdict.met for verdict in run_checks(held, text))
    return read_json(text) if fits else None
