"""Flags that several commands share. Those of options are derived from `api/options.py`."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from redraft.api import options as api
from redraft.api.options import Door, bare, item_of, offered

RunId = Annotated[str, Argument(metavar="RUN", help="A run's id, as `redraft runs` lists it.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]
BriefFile = Annotated[Path | None, Option(help="Read the brief from a file.")]
Template = Annotated[str | None, Option(help="Build each brief from {columns}.")]
Concurrency = Annotated[int, Option(min=1, max=256, help="Rows at once.")]
Feedback = Annotated[str | None, Option(help="What should change.")]

Group = dict[str, Any]


def _group(panel: str, options: type) -> Group:
    declared = offered(options, Door.COMMAND)
    return {name: _flag(name, kind, about, panel) for name, (kind, about) in declared.items()}


def _flag(name: str, kind: Any, about: api.Option, panel: str) -> Any:
    """The flag only reads a value. Its range is checked with the rest of the options."""
    item = item_of(kind)
    value: Any = bare(item or kind)
    if value not in (bool, int, float):
        value = Path if about.metavar == "FILE" else str
    option = Option(
        f"--{about.flag or name.replace('_', '-')}",
        metavar=None if value is bool else about.metavar,
        help=f"{about.help} Repeatable." if item else about.help,
        rich_help_panel=panel,
    )
    return Annotated[(list[value] if item else value) | None, option]


CHECKS = _group("Requirements", api.CheckOptions)
MODELS = _group("Models", api.ModelOptions)
BUDGETS = _group("Budgets for a run", api.BudgetOptions)
LOOP = _group("The loop", api.LoopOptions)
ALL = CHECKS | MODELS | BUDGETS | LOOP
RUN_ID = {"run_id": _group("The loop", api.Options)["run_id"]}
SERVE = {name: ALL[name] for name in offered(api.Options, Door.SERVE)}
# It stands for the option `runner`, which Python gives as an object.
_TEMPORAL = api.Option(
    "On the workers of this Temporal server, such as localhost:7233.", metavar="ADDRESS"
)
HOSTS = {"temporal": _flag("temporal", str, _TEMPORAL, "Where it runs")}


def taking(group: Group) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command these flags, which reach it as its `**options`."""

    def add_flags(command: Callable[..., None]) -> Callable[..., None]:
        signature = inspect.signature(command)
        own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in group.items()
        ]
        command.__signature__ = signature.replace(parameters=own + shared)  # type: ignore[attr-defined]
        command.__annotations__.update(group)
        return command

    return add_flags
