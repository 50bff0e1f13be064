"""The recipes and models that the operator allows, and from them the options of each run."""

import os
from collections.abc import Mapping
from typing import Any

from redraft.api.checking import Rules
from redraft.api.models import open_models
from redraft.api.options import BudgetOptions, Options, ResumeOptions, validated
from redraft.api.remote import RemoteRunner
from redraft.api.tasks import budget_of
from redraft.checks.validation import OUTSIDE_CODE
from redraft.errors import InputError
from redraft.files.recipes import load_recipe
from redraft.loop.recipe import Recipe
from redraft.loop.task import Budget, Cast, Task
from redraft.models.hosted.providers import PROVIDERS
from redraft.recipes import FLOWS, flow_of
from redraft.server.model_pool import ModelPool
from redraft.server.refusals import RefusalError
from redraft.server.settings import Settings


class Allowlist:
    """Making one opens every model, and fetches those that are embedded."""

    def __init__(self, settings: Settings) -> None:
        options: Any = dict(settings.options)
        self._options: dict[str, Any] = dict(validated(options, Options))
        self._files: dict[str, Any] = {}  # what the `recipe` option takes, by the recipe's name
        self.recipes: dict[str, Recipe] = {}
        for file in (options.get("recipe") or "verified", *FLOWS, *settings.allowed_recipes):
            self._add_recipe(file)

        shared = ModelPool(self._options.get("rate_limit"))
        self._options = shared.put_into(self._options)
        self.models: dict[str, Any] = {}  # what the `model` option takes, by the model's name
        self._played: set[str] = set()  # every model's name, whatever its role
        others = [shared.open(model, self._options) for model in settings.allowed_models]
        casts = [self._add_model(model) for model in (self._options["model"], *others)]
        self._address = casts[0].base_url
        self._options.pop("on_download", None)

    def for_new_run(self, asked: Mapping[str, Any]) -> Any:
        """The operator's options, with those that a request may change."""
        options = self._options | dict(asked) | self._budgets(asked)
        if "model" in asked:
            options["model"] = _chosen(self.models, asked["model"], "model")
        if "recipe" in asked:
            options["recipe"] = _chosen(self._files, asked["recipe"], "recipe")
        return options

    def for_going_on(self, task: Task, asked: Mapping[str, Any]) -> Any:
        """Options to resume or fork with. A journalled run may have been started by anyone, so
        each model and address that it remembers is allowed, or is replaced by the server's."""
        self._ensure_allowed(task)
        cast, budgets = task.cast, {f"budget_{n}": v for n, v in task.budget if v is not None}
        ours = self.for_new_run(budgets | dict(asked))
        options = {n: ours[n] for n in ours.keys() & ResumeOptions.__annotations__.keys()}
        if "model" not in asked:
            options["model"] = self.models.get(cast.models["writer"], options["model"])
        writer = options["model"]
        if flow_of(task.recipe).critic_is_optional and not (self.remote or writer.traits.judges):
            options.setdefault("critic_model", "none")
        for role in ("critic", "reviser", "summary"):
            model = options.pop(f"{role}_model", writer)
            if role in cast.models:
                options[f"{role}_model"] = model
        options.setdefault("fallback_model", "")  # None would bring back the run's own
        if cast.base_url != self._address:
            address = os.environ.get("OPENAI_BASE_URL") or self._address
            options.setdefault("base_url", address or PROVIDERS["openai"].address)
        if cast.window and getattr(writer, "name", writer) == cast.models["writer"]:
            options.setdefault("context_tokens", max(cast.window, 1024))  # it may have been learnt
        return options

    @property
    def budgets(self) -> dict[str, Any]:
        return {n: self._options[n] for n in self._options.keys() & BudgetOptions.__annotations__}

    @property
    def remote(self) -> bool:
        return isinstance(self._options.get("runner"), RemoteRunner)

    def _add_recipe(self, file: Any) -> None:
        recipe = load_recipe(file)
        Rules.of({}, recipe)  # a check's missing program is found out now
        if self.recipes.setdefault(recipe.name, recipe) != recipe:
            raise InputError(f"Two recipes are called {recipe.name!r}. Give one another `name`.")
        self._files[recipe.name] = file

    def _add_model(self, model: Any) -> Cast:
        options: Any = self._options | {"model": model}
        for recipe in self.recipes.values():
            models = open_models(recipe, options)
            models.ensure_priced(budget_of(options, Budget()))
            self._played.update(models.cast.models.values())
        self.models.setdefault(models.cast.models["writer"], model)
        return models.cast

    def _budgets(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        return {name: min(most, asked.get(name, most)) for name, most in self.budgets.items()}

    def _ensure_allowed(self, task: Task) -> None:
        allowed = {(c.count, c.of) for recipe in self.recipes.values() for c in recipe.checks}
        for check in (*task.checks, *task.recipe.checks):
            if check.count in OUTSIDE_CODE and (check.count, check.of) not in allowed:
                raise _not_ours(f"a {check.count} check")
        for role, name in task.cast.models.items():
            if role.startswith("critic:") and name not in self._played:
                raise _not_ours("a Critic's model")


def _chosen(offered: Mapping[str, Any], name: str, what: str) -> Any:
    if name not in offered:
        raise RefusalError(
            403,
            f"{what}_not_allowed",
            f"This server offers no {what} {name[:200]!r}. Choose from {', '.join(offered)}, "
            f"or start it with --allow-{what}.",
            what,
        )
    return offered[name]


def _not_ours(what: str) -> RefusalError:
    return RefusalError(
        403,
        "run_not_allowed",
        f"The run has {what} that this server does not allow. Go on with the `redraft` command, "
        "or start the server with --allow-recipe and the run's recipe.",
    )
