"""Models that are opened once for all of a server's runs, which share their rate limit."""

from collections.abc import Mapping
from typing import Any

from redraft.api.models import with_default_models
from redraft.api.remote import RemoteRunner
from redraft.models.pacing import Pacer
from redraft.models.protocol import Model
from redraft.models.specs import as_model

_MODEL_OPTIONS = ("model", "critic_model", "reviser_model", "summary_model", "fallback_model")


class ModelPool:
    """Its methods block, since an embedded model may have to be downloaded."""

    def __init__(self, rate_limit: float | None) -> None:
        # A 429 from the main model is no reason for the fallback to wait.
        self._pacer, self._fallback_pacer = Pacer(rate_limit), Pacer(rate_limit)
        self._opened: dict[tuple[str | int, bool], Model] = {}

    def put_into(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options, with an open model for each that they name or leave to the defaults."""
        named = with_default_models(options)
        return named | {
            name: self.open(named[name], named, is_fallback=name == "fallback_model")
            for name in _MODEL_OPTIONS
            if name in named
        }

    def open(self, value: Any, options: Mapping[str, Any], *, is_fallback: bool = False) -> Any:
        if value in ("", "none") or isinstance(options.get("runner"), RemoteRunner):
            return value
        key = (value if isinstance(value, str) else id(value), is_fallback)
        if key in self._opened:
            return self._opened[key]
        model = as_model(
            value,
            pacer=self._fallback_pacer if is_fallback else self._pacer,
            on_progress=options.get("on_download"),
            **{name: options[name] for name in options.keys() & ("base_url", "timeout")},
        )
        return self._opened.setdefault(key, model)  # another thread may have been quicker
