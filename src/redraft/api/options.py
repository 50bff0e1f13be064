"""Every option, declared once: its type, its range, its help and the doors that offer it.

Python takes them all. `cli/flags.py` derives the command's flags from these classes, and
`server/options.py` derives the fields of HTTP bodies and the parameters of MCP tools.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import cache, reduce
from operator import or_
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from redraft.errors import InputError
from redraft.files.settings import NOT_BLANK, ensure_known, invalid


class Door(Flag):
    COMMAND = 0  # a flag of the commands that take its class, which every `Option` is
    SERVE = auto()  # a flag of `redraft serve`, which sets it for all runs
    HTTP = auto()  # a field of a request's body
    MCP = auto()  # a parameter of the tools


SERVE, HTTP, MCP = Door.SERVE, Door.HTTP, Door.MCP


@dataclass(frozen=True)
class Option:
    """How an option is offered outside Python. One without this is for Python alone."""

    help: str
    doors: Door = Door.COMMAND
    metavar: str = "N"  # what stands for the value in the command's help
    flag: str = ""  # the flag's name, if it is not the option's


Count = Annotated[int, Field(ge=0)]
Positive = Annotated[int, Field(gt=0)]
Amount = Annotated[float, Field(gt=0)]
Phrase = Annotated[str, Field(pattern=NOT_BLANK)]
Temperature = Annotated[float, Field(ge=0, le=2)]
# As in `loop.recipe`, which is not imported because it would load every check at start-up.
_Revisions = Annotated[int, Field(ge=0, le=100)]
_Score = Annotated[float, Field(ge=1, le=10)]
_Seed = Annotated[int, Field(ge=0, lt=2**31)]
_Context = Annotated[int, Field(ge=1024)]
_CONFIG = ConfigDict(allow_inf_nan=False)


@with_config(_CONFIG)
class CheckOptions(TypedDict, total=False):
    recipe: Annotated[
        str | Path | None,
        Option(
            "verified (the default), reflective, writer-critic, or a TOML file.",
            SERVE | HTTP | MCP,
            "NAME|FILE",
        ),
    ]
    min_words: Annotated[
        Count | None, Option("At least this many words (Chinese: characters).", HTTP | MCP)
    ]
    max_words: Annotated[
        Positive | None, Option("At most this many words (Chinese: characters).", HTTP | MCP)
    ]
    require: Annotated[
        Sequence[Phrase] | None, Option("Phrases that must appear.", HTTP | MCP, "TEXT")
    ]
    ban: Annotated[
        Sequence[Phrase] | None, Option("Phrases that must not appear.", HTTP | MCP, "TEXT")
    ]
    checks: Annotated[
        Sequence[Any] | None,  # each a Check, a dict of its fields, or a function of the text
        Option("""Any check, as in 'count="items", max=3'.""", HTTP | MCP, "FIELDS", flag="check"),
    ]
    schema: Annotated[
        Mapping[str, Any] | str | Path | None,
        Option("A JSON schema that the text must fit.", metavar="FILE"),
    ]
    output: Any  # a pydantic model that the text must fit; `Result.output` is then an instance
    drop: Annotated[
        Sequence[int | Phrase] | None,
        Option(
            "Leave out misread items of the checklist, by number or words.", HTTP | MCP, "N|WORDS"
        ),
    ]
    encoding: Annotated[
        str | None, Option("Of text files, such as gbk. Else it is detected.", metavar="NAME")
    ]


@with_config(_CONFIG)
class HostOptions(TypedDict, total=False):
    runner: Any  # a Runner, such as a TemporalRunner; this process, if none is given


@with_config(_CONFIG)
class ModelOptions(HostOptions, total=False):
    """Each model is a spec, a `Model` or a pydantic-ai model."""

    model: Annotated[
        Any,
        Option(
            "Such as local or openai:NAME. Else REDRAFT_MODEL, the config, or local.",
            SERVE | HTTP,
            "SPEC",
        ),
    ]
    critic_model: Annotated[
        Any, Option("The Critic's model; none runs on checks alone.", SERVE, "SPEC")
    ]
    reviser_model: Annotated[Any, Option("The Reviser's model.", SERVE, "SPEC")]
    summary_model: Annotated[
        Any, Option("The model that polishes, in writer-critic.", SERVE, "SPEC")
    ]
    fallback_model: Annotated[Any, Option("Takes over when a model fails.", SERVE, "SPEC")]
    base_url: Annotated[
        str | None, Option("The server of openai: models. Else OPENAI_BASE_URL.", SERVE, "URL")
    ]
    timeout: Annotated[
        Amount | None, Option("The deadline of one hosted call; 600 by default.", SERVE, "SECONDS")
    ]
    rate_limit: Annotated[Amount | None, Option("At most this many hosted calls a minute.", SERVE)]
    context_tokens: Annotated[
        _Context | None, Option("The model's context, where Redraft cannot know it.", SERVE)
    ]
    on_download: Callable[[str, int, int | None], None] | None  # label, done, total


@with_config(_CONFIG)
class BudgetOptions(TypedDict, total=False):
    budget_tokens: Annotated[
        Positive | None, Option("Input and output tokens, over all roles.", SERVE | HTTP)
    ]
    budget_cost: Annotated[
        Amount | None, Option("Needs models with known prices.", SERVE | HTTP, "DOLLARS")
    ]
    budget_seconds: Annotated[Amount | None, Option("Time at work.", SERVE | HTTP, "SECONDS")]


@with_config(_CONFIG)
class LoopOptions(TypedDict, total=False):
    sources: Annotated[
        Sequence[Any] | None,  # each a file's path, or a Source
        Option("Material that facts must come from.", HTTP | MCP, "FILE", flag="source"),
    ]
    max_revisions: Annotated[
        _Revisions | None, Option("Stop after this many revisions.", SERVE | HTTP | MCP)
    ]
    min_revisions: Annotated[
        _Revisions | None, Option("Revise this often before a pass counts.", SERVE | HTTP)
    ]
    pass_score: Annotated[
        _Score | None, Option("The score that passes, in reflective.", SERVE | HTTP)
    ]
    temperature: Annotated[
        Temperature | None, Option("For every call; sent only when set.", SERVE | HTTP, "T")
    ]
    max_tokens: Annotated[
        Positive | None, Option("The cap of each reply; sent only when set.", SERVE | HTTP)
    ]
    polish: Annotated[
        _Revisions | None,
        Option("Rounds of editing once the requirements are met.", SERVE | HTTP | MCP),
    ]
    seed: Annotated[_Seed | None, Option("For repeatable sampling.", HTTP)]
    review: Annotated[bool | None, Option("Wait for a person after the automatic review.", HTTP)]


@with_config(_CONFIG)
class ResumeOptions(ModelOptions, BudgetOptions, total=False):
    pass


@with_config(_CONFIG)
class Options(CheckOptions, ResumeOptions, LoopOptions, total=False):
    run_id: Annotated[str | None, Option("An id of your own for the run.", metavar="ID")]


def offered(options: type, door: Door) -> dict[str, tuple[Any, Option]]:
    """The options of a class that a door offers, each with the type of a value that is set."""
    found = {}
    for name, annotation in options.__annotations__.items():
        option = getattr(annotation, "__metadata__", [None])[-1]
        if isinstance(option, Option) and door in option.doors:
            found[name] = (_when_set(annotation), option)
    return found


def bare(kind: Any) -> Any:
    """A type without its range."""
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def item_of(kind: Any) -> Any:
    """The type of a list's items, or None if the type is no list."""
    return get_args(kind)[0] if get_origin(kind) is Sequence else None


def _when_set(annotation: Any) -> Any:
    members = get_args(kind := bare(annotation))
    return reduce(or_, (m for m in members if m is not NoneType)) if NoneType in members else kind


_Given = TypeVar("_Given", bound=Mapping[str, Any])


def validated(options: _Given, kind: type[_Given]) -> _Given:
    """The options that are set, checked against their types and ranges."""
    ensure_known(options, kind.__annotations__, "Redraft")
    given = {name: value for name, value in options.items() if value is not None}
    # One value may stand for a list of one, so that ban="synergy" does not ban its letters.
    for name in given.keys() & _lists(kind):
        single = isinstance(given[name], BaseModel | Mapping | str | type) or not hasattr(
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
def _lists(kind: type) -> list[str]:
    return [name for name, each in kind.__annotations__.items() if item_of(_when_set(each))]


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
