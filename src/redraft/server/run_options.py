"""The options of each run: the operator's, with what a request may change of them."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from redraft.api.allowlist import Allowlist, NotAllowedError
from redraft.api.checking import Rules
from redraft.api.model_pool import ModelPool
from redraft.api.models import open_models, with_open_models
from redraft.api.options import BudgetOptions, Options, ResumeOptions, validated
from redraft.api.remote import RemoteRunner
from redraft.api.tasks import budget_of
from redraft.api.verifying import VerifyOptions
from redraft.errors import InputError
from redraft.files.recipes import default_recipe, load_recipe
from redraft.loop.recipe import Recipe
from redraft.loop.task import Budget, Cast, Task
from redraft.models.hosted.providers import PROVIDERS
from redraft.recipes import FLOWS, flow_of
from redraft.server.refusals import RefusalError
from redraft.server.settings import Settings


@contextmanager
def _forbidding() -> Iterator[None]:
    try:
        yield
    except NotAllowedError as error:
        field = error.what if error.what in ("model", "recipe") else None
        raise RefusalError(403, f"{field or 'run'}_not_allowed", error.message, field) from None


class RunOptions:
    """Making one opens every model, and fetches those that are embedded."""

    def __init__(self, settings: Settings) -> None:
        options: Any = dict(settings.options)
        options = validated(options, Options)
        self._files: dict[str, Any] = {}  # what the `recipe` option takes, by the recipe's name
        self._recipes: dict[str, Recipe] = {}
        options["recipe"] = options.get("recipe") or default_recipe()
        for file in (options["recipe"], *FLOWS, *settings.allowed_recipes):
            self._add_recipe(file)

        pool = ModelPool()
        self._options = with_open_models(pool, options)
        self._models: dict[str, Any] = {}  # what the `model` option takes, by the model's name
        self._in_use: set[str] = set()  # every model's name, whatever its role
        self._address = self._add_model(self._options["model"]).base_url
        for model in settings.allowed_models:
            self._add_model(model if self.remote else pool.open(model, self._options))
        self._options.pop("on_download", None)
        self.allowlist = Allowlist("server", self._models, self._recipes)

    @_forbidding()
    def for_new_run(self, asked: Mapping[str, Any]) -> Any:
        options = self._options | dict(asked) | self._budgets(asked)
        if "model" in asked:
            options["model"] = self.allowlist.model(asked["model"])
        if "recipe" in asked:
            options["recipe"] = self._files[self.allowlist.recipe(asked["recipe"]).name]
        return options

    def for_verifying(self, asked: Mapping[str, Any]) -> Any:
        options = self.for_new_run(asked)
        if self.remote:  # the models and their keys are the workers', who take only runs
            options["critic_model"] = "none"
        return {name: options[name] for name in options.keys() & VerifyOptions.__annotations__}

    @_forbidding()
    def for_going_on(self, task: Task, asked: Mapping[str, Any]) -> Any:
        """Options to resume or fork with. A journalled run may have been started by anyone, so
        each model and address that it remembers is allowed, or is replaced by the server's."""
        self.allowlist.ensure_runnable(task)
        for role, name in task.cast.models.items():
            if role.startswith("critic:") and name not in self._in_use:
                raise self.allowlist.refusal("critic")
        cast, budgets = task.cast, {f"budget_{n}": v for n, v in task.budget if v is not None}
        ours = self.for_new_run(budgets | dict(asked))
        options = {n: ours[n] for n in ours.keys() & ResumeOptions.__annotations__.keys()}
        if "model" not in asked:
            options["model"] = self._models.get(cast.models["writer"], options["model"])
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
        if self._recipes.setdefault(recipe.name, recipe) != recipe:
            raise InputError(f"Two recipes are called {recipe.name!r}. Give one another `name`.")
        self._files[recipe.name] = file

    def _add_model(self, model: Any) -> Cast:
        options: Any = self._options | {"model": model}
        for recipe in self._recipes.values():
            models = open_models(recipe, options)
            models.ensure_priced(budget_of(options, Budget()))
            self._in_use.update(models.cast.models.values())
        self._models.setdefault(models.cast.models["writer"], model)
        return models.cast

    def _budgets(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        return {name: min(most, asked.get(name, most)) for name, most in self.budgets.items()}
