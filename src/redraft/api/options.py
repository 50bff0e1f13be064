"""The options of the Python API. The command's flags have the same names."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from redraft.errors import InputError
from redraft.files.settings import NOT_BLANK, ensure_known, invalid
from redraft.loop.recipe import MOST_REVISIONS

_Count = Annotated[int, Field(ge=0)]
_Positive = Annotated[int, Field(gt=0)]
_Amount = Annotated[float, Field(gt=0)]
_Revisions = Annotated[int, Field(ge=0, le=MOST_REVISIONS)]
_Phrase = Annotated[str, Field(pattern=NOT_BLANK)]
_CONFIG = ConfigDict(allow_inf_nan=False)

# One value may stand for a list of one, so that ban="synergy" does not ban its letters.
_LISTS = ("require", "ban", "checks", "drop", "sources")


@with_config(_CONFIG)
class CheckOptions(TypedDict, total=False):
    recipe: str | Path | None
    min_words: _Count | None
    max_words: _Positive | None
    require: Sequence[_Phrase] | None
    ban: Sequence[_Phrase] | None
    checks: Sequence[Any] | None  # each a Check, a dict of its fields, or a function of the text
    drop: Sequence[int | _Phrase] | None  # misread items of the checklist, by number or by words
    encoding: str | None  # of text files that are not Unicode


@with_config(_CONFIG)
class HostOptions(TypedDict, total=False):
    runner: Any  # a Runner, such as a TemporalRunner; this process, if none is given


@with_config(_CONFIG)
class ModelOptions(HostOptions, total=False):
    model: Any  # a spec, a Model or a pydantic-ai model
    critic_model: Any  # "none" runs on checks alone
    reviser_model: Any
    summary_model: Any
    fallback_model: Any
    base_url: str | None
    timeout: _Amount | None
    rate_limit: _Amount | None
    context_tokens: Annotated[int, Field(ge=1024)] | None
    on_download: Callable[[str, int, int | None], None] | None  # label, done, total


@with_config(_CONFIG)
class BudgetOptions(TypedDict, total=False):
    budget_tokens: _Positive | None
    budget_cost: _Amount | None
    budget_seconds: _Amount | None


@with_config(_CONFIG)
class ResumeOptions(ModelOptions, BudgetOptions, total=False):
    pass


@with_config(_CONFIG)
class Options(CheckOptions, ResumeOptions, total=False):
    sources: Sequence[Any] | None  # each a file's path, or a Source
    max_revisions: _Revisions | None
    min_revisions: _Revisions | None
    pass_score: Annotated[float, Field(ge=1, le=10)] | None
    temperature: Annotated[float, Field(ge=0, le=2)] | None
    max_tokens: _Positive | None
    seed: Annotated[int, Field(ge=0, lt=2**31)] | None
    review: bool | None
    run_id: str | None


_Given = TypeVar("_Given", bound=Mapping[str, Any])


def validated(options: _Given, kind: type[_Given]) -> _Given:
    """The options that are set, checked against their types and ranges."""
    ensure_known(options, kind.__annotations__, "Redraft")
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() & _LISTS:
        single = isinstance(given[name], BaseModel | Mapping | str) or not hasattr(
            given[name], "__iter__"
        )
        given[name] = [given[name]] if single else list(given[name])
    if "runner" in given and not hasattr(given["runner"], "advance"):
        raise InputError("runner cannot be that. Give a runner, such as TemporalRunner(ADDRESS).")
    try:
        checked: _Given = _adapter(kind).validate_python(given)
    except ValidationError as error:
        raise invalid(error) from None
    return checked


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
