"""The models that a worker has open. Runs share them, and what they learn of their servers."""

import threading
from dataclasses import replace
from functools import lru_cache

from redraft.api.hosting import Booking
from redraft.errors import InputError
from redraft.hosts.temporal.booking import BookedModel
from redraft.hosts.temporal.offer import Offer
from redraft.hosts.temporal.pacing import SharedPacer
from redraft.models.fallback import WithFallback
from redraft.models.protocol import CALL_SECONDS, Model
from redraft.models.specs import open_model, recorded_address

_KEPT = 256


class Repertory:
    """Its methods block, since an embedded model may have to be downloaded."""

    def __init__(self, offer: Offer, task_queue: str) -> None:
        self._offer, self._task_queue = offer, task_queue
        self._models: dict[Booking, Model] = {}
        self._opening = threading.RLock()
        self._pacer = lru_cache(maxsize=_KEPT)(self._new_pacer)

    def book(self, wanted: Booking) -> BookedModel:
        model = self.open(wanted)
        address = wanted.base_url or recorded_address(self._offer.base_url)
        return BookedModel(replace(wanted, spec=model.name, base_url=address), model.traits)

    def open(self, wanted: Booking) -> Model:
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

    def _open(self, wanted: Booking) -> Model:
        if wanted.fallback:
            first = self.open(replace(wanted, fallback=None))
            second = self.open(replace(wanted, spec=wanted.fallback, fallback=None))
            return WithFallback(first, second)
        spec = wanted.spec or self._offer.model
        if spec in self._offer.ready:
            return self._offer.ready[spec]
        provider = _provider(spec)
        if provider == "local" and spec != self._offer.model:
            return self._own_embedded(spec)
        return open_model(
            spec,
            base_url=self._offer.address_for(wanted.base_url) if provider == "openai" else None,
            timeout=wanted.timeout or CALL_SECONDS,
            pacer=self._pacer(provider, wanted.rate_limit),
        )

    def _own_embedded(self, spec: str) -> Model:
        """A client makes no worker download, or read from its disk, a model of its own choice."""
        if _provider(self._offer.model) == "local":
            own = self.open(Booking(self._offer.model))
            if spec in ("local", own.name):
                return own
        raise InputError(f"The worker does not offer {spec}. Start the workers with --model {spec}")

    def _new_pacer(self, provider: str, rate_limit: float | None) -> SharedPacer:
        """One for each provider: a 429 from one is no reason for another to wait."""
        return SharedPacer(self._offer.rate_limit, rate_limit, self._task_queue)


def _provider(spec: str) -> str:
    return spec.partition(":")[0].strip()
