"""The models that a worker has open. Runs share them, and what they learn of their servers."""

import threading
from dataclasses import replace
from functools import lru_cache

from redraft.api.remote import ModelConfig
from redraft.errors import InputError
from redraft.hosts.temporal.allowlist import Allowlist
from redraft.hosts.temporal.pacing import SharedPacer
from redraft.hosts.temporal.remote_model import RemoteModel
from redraft.models.fallback import WithFallback
from redraft.models.protocol import CALL_SECONDS, Model
from redraft.models.specs import open_model, recorded_address

_KEPT = 256


class ModelPool:
    """Its methods block, since an embedded model may have to be downloaded."""

    def __init__(self, allowlist: Allowlist, task_queue: str) -> None:
        self._allowlist, self._task_queue = allowlist, task_queue
        self._models: dict[ModelConfig, Model] = {}
        self._opening = threading.RLock()
        self._pacer = lru_cache(maxsize=_KEPT)(self._new_pacer)

    def book(self, wanted: ModelConfig) -> RemoteModel:
        model = self.open(wanted)
        address = wanted.base_url or recorded_address(self._allowlist.base_url)
        return RemoteModel(replace(wanted, spec=model.name, base_url=address), model.traits)

    def open(self, wanted: ModelConfig) -> Model:
        if model := self._models.get(wanted):
            return model
        with self._opening:
            if wanted not in self._models:
                model = self._open(wanted)
                if len(self._models) >= _KEPT:  # it may be in use, so it is dropped and not closed
                    del self._models[next(iter(self._models))]
                self._models[wanted] = model
            return self._models[wanted]

    async def aclose(self) -> None:
        for model in list(self._models.values()):
            await model.aclose()

    def _open(self, wanted: ModelConfig) -> Model:
        if wanted.fallback:
            first = self.open(replace(wanted, fallback=None))
            second = self.open(replace(wanted, spec=wanted.fallback, fallback=None))
            return WithFallback(first, second)
        spec = wanted.spec or self._allowlist.model
        if spec in self._allowlist.ready:
            return self._allowlist.ready[spec]
        provider = _provider(spec)
        if provider == "local" and spec != self._allowlist.model:
            return self._own_embedded(spec)
        return open_model(
            spec,
            base_url=self._allowlist.address_for(wanted.base_url) if provider == "openai" else None,
            timeout=wanted.timeout or CALL_SECONDS,
            pacer=self._pacer(provider, wanted.rate_limit),
        )

    def _own_embedded(self, spec: str) -> Model:
        """A client makes no worker download, or read from its disk, a model of its own choice."""
        if _provider(self._allowlist.model) == "local":
            own = self.open(ModelConfig(self._allowlist.model))
            if spec in ("local", own.name):
                return own
        raise InputError(f"The worker does not offer {spec}. Start the workers with --model {spec}")

    def _new_pacer(self, provider: str, rate_limit: float | None) -> SharedPacer:
        """One for each provider: a 429 from one is no reason for another to wait."""
        return SharedPacer(self._allowlist.rate_limit, rate_limit, self._task_queue)


def _provider(spec: str) -> str:
    return spec.partition(":")[0].strip()
