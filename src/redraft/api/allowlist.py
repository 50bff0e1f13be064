"""What an operator lets the clients of a server or of a Temporal worker use."""

import os
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from redraft.checks.check import Check
from redraft.checks.kinds import kind_of
from redraft.errors import InputError
from redraft.frozen import Frozen
from redraft.loop.recipe import Recipe
from redraft.messages import Message
from redraft.models.hosted.endpoints import find_endpoint
from redraft.models.hosted.providers import PROVIDERS

_OPENAI = PROVIDERS["openai"]


class NotAllowedError(InputError):
    what = ""  # the kind of thing that was refused, such as "model"


@dataclass(frozen=True)
class Allowlist:
    host: Literal["server", "worker"]  # their operators' remedies differ
    models: Mapping[str, Any] = field(default_factory=dict)  # by name
    recipes: Mapping[str, Recipe] = field(default_factory=dict)  # only their code may be run
    # Where the key may go. The first is the default, and None stands for OPENAI_BASE_URL.
    base_urls: tuple[str | None, ...] = field(default=(None,), repr=False)

    def model(self, name: str) -> Any:
        return self._chosen("model", self.models, name)

    def recipe(self, name: str) -> Recipe:
        recipe: Recipe = self._chosen("recipe", self.recipes, name)
        return recipe

    def address(self, wanted: str | None) -> str | None:
        """Where `openai:` goes. An operator's spelling is used, since it may hold a password."""
        if wanted is None:
            return self.base_urls[0]
        url = find_endpoint(_OPENAI, wanted).url
        for allowed in self.base_urls:
            if find_endpoint(_OPENAI, allowed).url == url:
                return allowed
        if os.environ.get(_OPENAI.key_variable, "").strip():
            raise self.refusal("address", url=url, variable=_OPENAI.address_variable)
        return wanted

    def ensure_runnable(self, value: Frozen) -> None:
        """Refuse a task or a step that would run a command or a function of no allowed recipe."""
        allowed = {(c.count, c.of) for recipe in self.recipes.values() for c in recipe.checks}
        for check in _checks_in(value):
            if kind_of(check).runs_user_code and (check.count, check.of) not in allowed:
                raise self.refusal("check", kind=check.count, code=shlex.join(check.of))

    def refusal(self, what: str, **details: Any) -> NotAllowedError:
        error = NotAllowedError(Message(f"api.not_allowed.{self.host}.{what}", **details))
        error.what = what
        return error

    def _chosen(self, what: str, allowed: Mapping[str, Any], name: str) -> Any:
        if name not in allowed:
            raise self.refusal(what, name=name[:200], quoted=repr(name[:200]), choices=[*allowed])
        return allowed[name]


def _checks_in(value: object) -> Iterator[Check]:
    """Wherever they are, so that a step which gains a field for them opens no way round."""
    if isinstance(value, Check):
        yield value
    elif isinstance(value, Frozen):
        yield from _checks_in(vars(value))
    elif isinstance(value, dict | tuple | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _checks_in(each)
