"""Choosing and opening a model for each role."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from redraft.api.options import ModelOptions
from redraft.api.remote import ModelConfig, RemoteRunner
from redraft.errors import InputError
from redraft.files.config import read_config
from redraft.loop.recipe import Recipe
from redraft.loop.task import Budget, Cast
from redraft.models.fallback import WithFallback
from redraft.models.hosted.endpoints import find_endpoint
from redraft.models.hosted.providers import PROVIDERS
from redraft.models.pacing import Pacer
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
                raise InputError(
                    f"The price of {model.name} is not known, so a cost budget cannot be kept. "
                    "Use --budget-tokens instead."
                )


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
    opener = _opener(named)
    models = {role: opener.open(value) for role, value in wanted.items()}

    unfit = "critic_model" not in named and not models["writer"].traits.judges
    if not (unfit and flow.critic_is_optional):
        return opener.models(models)
    standing_in = {"critic", *(c.role for c in recipe.critics if not c.model)}
    warning = (
        f"{models['writer'].name} is too small to be trusted as a Critic, so only checks verify "
        "the text. Name a --critic-model to have the rest of the brief judged."
    )
    return opener.models({r: m for r, m in models.items() if r not in standing_in}, warning)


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
        raise InputError("This run used a ScriptedModel. Pass it again, with model=.")
    opener = _opener(named)
    return opener.models({role: opener.open(value) for role, value in wanted.items()})


def _opener(named: dict[str, Any]) -> "_Opener":
    return _Booker(named) if isinstance(named.get("runner"), RemoteRunner) else _Opener(named)


class _Opener:
    """Opens each model once, however many roles it plays, so that they share what it learns."""

    def __init__(self, named: dict[str, Any]) -> None:
        self._named = named
        self._address = recorded_address(named.get("base_url"))
        self._models: dict[str | int, Model] = {}
        self._ours: list[Model] = []
        self._settings: dict[str, Any] = {
            "base_url": named.get("base_url"),
            "pacer": Pacer(named.get("rate_limit")),
            "on_progress": named.get("on_download"),
        } | ({"timeout": named["timeout"]} if named.get("timeout") else {})
        fallback = named.get("fallback_model")
        # A 429 from the main model is no reason for the fallback to wait.
        self._fallback = fallback and self._open(fallback, pacer=Pacer(named.get("rate_limit")))

    def open(self, value: Any) -> Model:
        key = value if isinstance(value, str) else id(value)
        if key not in self._models:
            model = self._open(value)
            self._models[key] = WithFallback(model, self._fallback) if self._fallback else model
        return self._models[key]

    def models(self, models: dict[str, Model], *warnings: str) -> RunModels:
        windows = [model.traits.window for model in models.values() if model.traits.window]
        cast = Cast(
            models={role: model.name for role, model in models.items()},
            fallback=self._fallback.name if self._fallback else None,
            base_url=self._address,
            timeout=self._named.get("timeout"),
            window=self._named.get("context_tokens") or min(windows, default=None),
        )
        return RunModels(cast, models, tuple(self._ours), warnings)

    def _open(self, value: Any, **settings: Any) -> Model:
        model = as_model(value, **self._settings | settings)
        if model is not value:
            self._ours.append(model)
        return model


class _Booker(_Opener):
    """Has a remote runner's workers open the models, so that none of their keys is needed here."""

    def open(self, value: Any) -> Model:
        return self._open(value, fallback=self._fallback.name if self._fallback else None)

    def _open(self, value: Any, **settings: Any) -> Model:
        named = self._named
        runner: RemoteRunner = named["runner"]
        spec = value if isinstance(value, str) else as_model(value).name
        if named.get("base_url") or spec.startswith("openai:"):
            find_endpoint(PROVIDERS["openai"], named.get("base_url"))  # refuses a malformed one
        address = recorded_address(named.get("base_url"))
        wanted = ModelConfig(
            spec, settings.get("fallback"), address, named.get("timeout"), named.get("rate_limit")
        )
        booked, model = runner.book(wanted)
        self._address = booked.base_url
        return model
