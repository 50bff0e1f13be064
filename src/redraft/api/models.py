"""Choosing and opening a model for each role."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from redraft.api.model_pool import ModelPool
from redraft.api.options import ModelOptions
from redraft.api.remote import ModelConfig, RemoteRunner
from redraft.errors import InputError
from redraft.files.config import read_config
from redraft.loop.recipe import Recipe
from redraft.loop.task import Budget, Cast
from redraft.messages import Message
from redraft.models.hosted.endpoints import find_endpoint
from redraft.models.hosted.providers import PROVIDERS
from redraft.models.protocol import Model
from redraft.models.scripted import ScriptedModel
from redraft.models.specs import as_model, recorded_address
from redraft.recipes import flow_of

_NONE = "none"


@dataclass(frozen=True)
class RunModels:
    """The open models of a run or a batch."""

    cast: Cast
    by_role: Mapping[str, Model]
    opened: tuple[Model, ...] = ()  # those that are ours to close; a caller's may be in other use
    warnings: tuple[str, ...] = ()

    async def aclose(self) -> None:
        for model in self.opened:
            await model.aclose()

    def ensure_priced(self, budget: Budget) -> None:
        for model in self.by_role.values() if budget.cost else ():
            if not model.traits.priced:
                raise InputError(Message("api.no_price", model=model.name))

    def without(self, roles: Collection[str]) -> "RunModels":
        by_role = {role: model for role, model in self.by_role.items() if role not in roles}
        names = {role: model.name for role, model in by_role.items()}
        return replace(self, cast=self.cast.but(models=names), by_role=by_role)


def with_default_models(options: Mapping[str, Any]) -> dict[str, Any]:
    """Models from the options, else the environment, else the config file, else `local`."""
    named, config = dict(options), dict(read_config())
    address = config.pop("base_url", None)
    if address and not os.environ.get("OPENAI_BASE_URL"):
        named.setdefault("base_url", address)
    if variable := os.environ.get("REDRAFT_MODEL"):
        named.setdefault("model", variable)
    # Whoever names a model has chosen where the text goes; the config sends it nowhere else.
    if "model" in named:
        return named
    remote = isinstance(named.get("runner"), RemoteRunner)  # workers have their own default
    return {"model": "" if remote else "local"} | config | named


def open_models(recipe: Recipe, options: ModelOptions) -> RunModels:
    named = with_default_models(options)
    writer, flow = named["model"], flow_of(recipe)
    wanted = {role: named.get(f"{role}_model", writer) for role in flow.roles if role != "critic"}
    critic = named.get("critic_model", writer)
    if critic != _NONE:
        wanted |= {"critic": critic} | {c.role: c.model or critic for c in recipe.critics}
    models = _open(wanted, named)

    unfit = "critic_model" not in named and not models.by_role["writer"].traits.judges
    if not (unfit and flow.critic_is_optional):
        return models
    standing_in = {"critic", *(c.role for c in recipe.critics if not c.model)}
    warning = Message("api.warning.small_critic", model=models.cast.models["writer"])
    return replace(models.without(standing_in), warnings=(warning,))


def reopen_models(cast: Cast, options: ModelOptions) -> RunModels:
    """The models that a run remembers, but for those that the options replace."""
    named: dict[str, Any] = {"fallback_model": cast.fallback, "timeout": cast.timeout, **options}
    # The variable may hold the same address together with a password, which is never stored.
    if "base_url" not in named and recorded_address(None) != cast.base_url:
        named["base_url"] = cast.base_url or PROVIDERS["openai"].address
    wanted: dict[str, Any] = dict(cast.models)
    if "model" in named:
        wanted |= {r: named["model"] for r, spec in wanted.items() if spec == cast.models["writer"]}
    for role in ("critic", *cast.models):
        if f"{role}_model" in named:
            wanted[role] = named[f"{role}_model"]
    if named.get("critic_model") == _NONE:
        wanted = {role: value for role, value in wanted.items() if not role.startswith("critic")}
    names = {role: getattr(value, "name", value) for role, value in wanted.items()}
    if names == cast.models and "base_url" not in options:
        named.setdefault("context_tokens", cast.window)
    if ScriptedModel.name in wanted.values():
        raise InputError(Message("api.run.scripted"))
    return _open(wanted, named)


def with_open_models(pool: ModelPool, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with a model of the pool for each that they name or leave to the defaults."""
    named = with_default_models(options)
    if isinstance(named.get("runner"), RemoteRunner):
        return named
    return named | {
        name: pool.open(value, named, is_fallback=name == "fallback_model")
        for name, value in named.items()
        if name.endswith("model") and value not in ("", _NONE)
    }


def _open(wanted: Mapping[str, Any], named: Mapping[str, Any]) -> RunModels:
    """`wanted` has a spec or a model for each role."""
    pool, fallback = ModelPool(), named.get("fallback_model") or None
    if isinstance(named.get("runner"), RemoteRunner):
        fallback = fallback and _on_workers(fallback, None, named)[0].spec
        found = {role: _on_workers(value, fallback, named) for role, value in wanted.items()}
        by_role = {role: model for role, (_, model) in found.items()}
        address = found["writer"][0].base_url
    else:
        fallback = fallback and pool.open(fallback, named, is_fallback=True).name
        by_role = {role: pool.with_fallback(value, named) for role, value in wanted.items()}
        address = recorded_address(named.get("base_url"))
    windows = [model.traits.window for model in by_role.values() if model.traits.window]
    cast = Cast(
        models={role: model.name for role, model in by_role.items()},
        fallback=fallback,
        base_url=address,
        timeout=named.get("timeout"),
        window=named.get("context_tokens") or min(windows, default=None),
        steered=by_role["writer"].traits.steerable,
        weighing=[role for role, model in by_role.items() if model.traits.weighs],
    )
    return RunModels(cast, by_role, pool.opened)


def _on_workers(
    value: Any, fallback: str | None, named: Mapping[str, Any]
) -> tuple[ModelConfig, Model]:
    """A remote runner's workers open the model, so that none of its keys is needed here."""
    runner: RemoteRunner = named["runner"]
    spec = value if isinstance(value, str) else as_model(value).name
    if named.get("base_url") or spec.startswith("openai:"):
        find_endpoint(PROVIDERS["openai"], named.get("base_url"))  # refuses a malformed one
    address = recorded_address(named.get("base_url"))
    return runner.book(
        ModelConfig(spec, fallback, address, named.get("timeout"), named.get("rate_limit"))
    )
