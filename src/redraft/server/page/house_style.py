"""Keeping a piece of feedback as a rule, in the recipe file that the server was given."""

from pathlib import Path

from redraft.api.styles import remember
from redraft.errors import InputError
from redraft.files.recipes import load_recipe
from redraft.frozen import Frozen
from redraft.loop.recipe import Recipe
from redraft.messages import Message, Text
from redraft.recipes import FLOWS
from redraft.server.run_options import RunOptions
from redraft.styles.feedback import rule_from


class Proposal(Frozen):
    """What a person is asked to agree to."""

    recipe: str
    rule: Text


def current_recipe(options: RunOptions, name: str) -> Recipe:
    """As a run would read it now, with the rules that were added since the server started."""
    if name not in options.allowlist.recipes:
        raise InputError(Message("page.no_such_recipe"))
    return load_recipe(_file(options, name))


def proposal(options: RunOptions, used: str, feedback: str) -> Proposal:
    return Proposal(recipe=_house_style(options, used), rule=rule_from(feedback).description)


def keep(options: RunOptions, used: str, feedback: str) -> bool:
    """Whether the rule was new."""
    return remember(feedback, _file(options, _house_style(options, used))) is not None


def _house_style(options: RunOptions, used: str) -> str:
    """The recipe that the work `used` if that is a file, and else the server's first that is."""
    files = [name for name in options.allowlist.recipes if _file(options, name) not in FLOWS]
    if not files:
        raise InputError(Message("page.no_house_style"))
    return used if used in files else files[0]


def _file(options: RunOptions, name: str) -> str | Path:
    file: str | Path = options.for_new_run({"recipe": name})["recipe"]
    return file
