"""Flags that several commands share. Each has the name of the Python option that it sets."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from redraft.errors import InputError


def _plain_text(file: Path | None) -> Path | None:
    if file and file.suffix.lower() in (".doc", ".docx", ".odt", ".pdf", ".xlsx"):
        raise InputError(
            f"{file} would hold plain text, and would not open. End its name in .md or .txt. "
            "For a Word file, use `redraft export RUN -o NAME.docx` afterwards."
        )
    return file


RunId = Annotated[str, Argument(metavar="RUN", help="A run's id, as `redraft runs` lists it.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Output = Annotated[
    Path | None, Option("--output", "-o", callback=_plain_text, help="Write to this file.")
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]
BriefFile = Annotated[Path | None, Option(help="Read the brief from a file.")]
Template = Annotated[str | None, Option(help="Build each brief from {columns}.")]
Concurrency = Annotated[int, Option(min=1, max=256, help="Rows at once.")]
Feedback = Annotated[str | None, Option(help="What should change.")]

Group = dict[str, Any]


def _group(panel: str, **flags: tuple[Any, str, str]) -> Group:
    def flag(name: str, kind: Any, metavar: str, text: str) -> Any:
        spelling = {"sources": "source", "checks": "check"}.get(name, name).replace("_", "-")
        option = Option(f"--{spelling}", metavar=metavar or None, help=text, rich_help_panel=panel)
        return Annotated[kind | None, option]

    return {name: flag(name, *details) for name, details in flags.items()}


CHECKS = _group(
    "Requirements",
    recipe=(str, "NAME|FILE", "verified (the default), reflective, writer-critic, or a TOML file."),
    min_words=(int, "N", "At least this many words (Chinese: characters)."),
    max_words=(int, "N", "At most this many words (Chinese: characters)."),
    require=(list[str], "TEXT", "A phrase that must appear. Repeatable."),
    ban=(list[str], "TEXT", "A phrase that must not appear. Repeatable."),
    checks=(list[str], "FIELDS", """Any check, as in 'count="items", max=3'. Repeatable."""),
    drop=(list[str], "N|WORDS", "Leave out a misread item of `redraft checklist`. Repeatable."),
    encoding=(str, "NAME", "The encoding of text files, such as gbk. Else it is detected."),
)
MODELS = _group(
    "Models",
    model=(str, "SPEC", "Such as local or openai:NAME. Else REDRAFT_MODEL, the config, or local."),
    critic_model=(str, "SPEC", "The Critic's model; none runs on checks alone."),
    reviser_model=(str, "SPEC", "The Reviser's model."),
    summary_model=(str, "SPEC", "The model that polishes, in writer-critic."),
    fallback_model=(str, "SPEC", "Takes over when a model fails."),
    base_url=(str, "URL", "The server of openai: models. Else OPENAI_BASE_URL."),
    timeout=(float, "SECONDS", "The deadline of one hosted call; 600 by default."),
    rate_limit=(float, "N", "At most this many hosted calls a minute."),
    context_tokens=(int, "N", "The model's context, where Redraft cannot know it."),
)
BUDGETS = _group(
    "Budgets for a run",
    budget_tokens=(int, "N", "Input and output tokens, over all roles."),
    budget_cost=(float, "DOLLARS", "Needs models with known prices."),
    budget_seconds=(float, "SECONDS", "Time at work."),
)
LOOP = _group(
    "The loop",
    sources=(list[Path], "FILE", "Material that facts must come from. Repeatable."),
    max_revisions=(int, "N", "Stop after this many revisions."),
    min_revisions=(int, "N", "Revise this often before a pass counts."),
    pass_score=(float, "N", "The score that passes, in reflective."),
    temperature=(float, "T", "For every call; sent only when set."),
    max_tokens=(int, "N", "The cap of each reply; sent only when set."),
    seed=(int, "N", "For repeatable sampling."),
    review=(bool, "", "Wait for a person after the automatic review."),
)
HOSTS = _group(
    "Where it runs",
    temporal=(str, "ADDRESS", "On the workers of this Temporal server, such as localhost:7233."),
)
RUN_ID = _group("The loop", run_id=(str, "ID", "An id of your own for the run."))
ALL = CHECKS | MODELS | BUDGETS | LOOP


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
