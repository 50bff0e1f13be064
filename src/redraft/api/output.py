"""The options `output` and `schema`: a reply that is data."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from redraft.api.options import CheckOptions
from redraft.checks.check import Check
from redraft.checks.functions import instance_of, is_model
from redraft.checks.given import as_check
from redraft.checks.schemas import schema_check, validator_check
from redraft.errors import InputError
from redraft.files import limits
from redraft.files.encoding import encoding_of
from redraft.files.opening import opened
from redraft.loop.result import Result
from redraft.messages import Message, worded


def given_checks(options: CheckOptions) -> Iterator[Check]:
    """Those of the options `checks`, `schema` and `output`."""
    given: Mapping[str, Any] = options
    for value in given.get("checks") or ():
        yield from [schema_check(value)] if is_model(value) else []
        yield as_check(value)
    if (schema := given.get("schema")) is not None:
        is_file = not isinstance(schema, Mapping)
        yield Check(count="json", json_schema=_read(Path(schema)) if is_file else dict(schema))
    if (model := given.get("output")) is not None:
        if not is_model(model):
            raise InputError(Message("api.output.not_a_model", value=repr(model)))
        from redraft.api.remote import RemoteRunner  # slow to load, and `check` seldom needs it

        yield schema_check(model)
        # Workers run none of a caller's code, so there the validators see only the final text.
        if not isinstance(given.get("runner"), RemoteRunner):
            yield validator_check(model)


def with_instance(result: Result, model: type[BaseModel]) -> Result:
    """The result with its output as an instance of the model, or None if it is not valid."""
    try:
        return result.but(output=instance_of(model, result.text))
    except Exception as error:  # a validator is the user's code, and the text has been paid for
        invalid = Message("api.output.invalid", name=model.__name__, error=str(error)[:300])
        warnings = (*result.warnings, worded(invalid, result.language))
        return result.but(output=None, passed=False, warnings=warnings)


def _read(path: Path) -> dict[str, Any]:
    with opened(path.expanduser(), limits.TEXT_SIZE) as file:
        data = file.read(limits.TEXT_SIZE.most)
    try:
        schema = json.loads(encoding_of(data, str(path), None).decode(data, str(path)))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(Message("api.output.not_json", name=str(path), error=str(error))) from None
    if not isinstance(schema, dict):
        raise InputError(Message("api.output.not_a_schema", name=str(path)))
    return schema
