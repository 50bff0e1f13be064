"""The pool of open models: a run's, a server's or a worker's."""

import threading
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from redraft.models.fallback import WithFallback
from redraft.models.pacing import Pacer
from redraft.models.protocol import CALL_SECONDS, Model
from redraft.models.specs import as_model

_Value = TypeVar("_Value")
_KEPT = 1024  # a worker's clients choose its models, so their number has no other bound


class ModelPool:
    """Opens each model once, so that its users share its rate limit and what it has learnt.

    `options` are those of `ModelOptions`. Opening blocks, since a model may be a download.
    """

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self._ours: dict[Hashable, Model] = {}
        self._opening = threading.RLock()

    def open(self, value: Any, options: Mapping[str, Any], *, is_fallback: bool = False) -> Model:
        """The model for a spec or an object, without its fallback."""
        pacer = self._pacer(value, options.get("rate_limit"), is_fallback)
        name = value if isinstance(value, str) else id(value)
        key = (name, options.get("base_url"), options.get("timeout"), pacer)

        def make() -> Model:
            model = self._create(value, options, pacer)
            if model is not value:
                self._ours[key] = model
            return model

        return self._once(key, make)

    def with_fallback(self, value: Any, options: Mapping[str, Any]) -> Model:
        first = self.open(value, options)
        if not (fallback := options.get("fallback_model")):
            return first
        second = self.open(fallback, options, is_fallback=True)
        return self._once((id(first), id(second)), lambda: WithFallback(first, second))

    @property
    def opened(self) -> tuple[Model, ...]:
        """Those that the pool made. A caller's own may be in other use, and is never closed."""
        return tuple(self._ours.values())

    async def aclose(self) -> None:
        for model in self.opened:
            await model.aclose()

    def _create(self, value: Any, options: Mapping[str, Any], pacer: Pacer) -> Model:
        return as_model(
            value,
            base_url=options.get("base_url"),
            timeout=options.get("timeout") or CALL_SECONDS,
            pacer=pacer,
            on_progress=options.get("on_download"),
        )

    def _pacer(self, value: Any, rate_limit: float | None, is_fallback: bool) -> Pacer:
        """A 429 from the main model is no reason for the fallback to wait."""
        return self._once(("pacer", rate_limit, is_fallback), lambda: Pacer(rate_limit))

    def _once(self, key: Hashable, make: Callable[[], _Value]) -> _Value:
        if (value := self._kept.get(key)) is not None:  # what is open waits for no download
            return value  # type: ignore[no-any-return]
        with self._opening:
            if key not in self._kept:
                self._kept[key] = make()
            if len(self._kept) > _KEPT:  # the oldest may be in use, so it is dropped and not closed
                oldest = next(iter(self._kept))
                del self._kept[oldest]
                self._ours.pop(oldest, None)
            return self._kept[key]  # type: ignore[no-any-return]
