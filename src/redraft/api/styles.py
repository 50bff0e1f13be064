"""House styles: recipe files that are made from a guide, and that learn from feedback and edits."""

import threading
from collections.abc import Iterable
from pathlib import Path

from redraft.api.checking import ensure_text
from redraft.errors import InputError
from redraft.messages import Message
from redraft.styles.feedback import rule_from
from redraft.styles.house_file import HouseFile
from redraft.styles.rule import Rule

_WRITING = threading.Lock()  # a server's requests may add to one file at the same time


def remember(feedback: str, recipe_path: str | Path) -> Rule | None:
    """Make a piece of feedback a rule of the recipe. None means that the recipe had it already."""
    if not ensure_text(feedback, Message("api.name.feedback")).strip():
        raise InputError(Message("api.empty.feedback"))
    return next(iter(add_rules([rule_from(feedback.strip())], recipe_path)), None)


def add_rules(rules: Iterable[Rule], recipe_path: str | Path) -> list[Rule]:
    """Add rules to a recipe file, which is made if need be. Returns those that were new to it."""
    with _WRITING:
        file = HouseFile(Path(recipe_path).expanduser())
        added = [new for rule in rules if (new := file.add(rule))]
        if added:
            file.save()
    return added
