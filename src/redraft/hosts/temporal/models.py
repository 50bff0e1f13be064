"""Models on Temporal: a worker has them open, and a client has stand-ins for them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from redraft.api.allowlist import Allowlist
from redraft.api.model_pool import ModelPool
from redraft.api.remote import ModelConfig
from redraft.errors import InputError
from redraft.hosts.temporal.pacing import SharedPacer
from redraft.models.pacing import Pacer
from redraft.models.protocol import Model, Reply, Request, Sink, Traits
from redraft.models.specs import recorded_address


@dataclass(frozen=True)
class RemoteModel:
    """A model as a client knows it: by what a worker said of it."""

    booking: ModelConfig  # histories have it under this name
    traits: Traits

    @property
    def name(self) -> str:
        return self.booking.spec

    async def complete(self, request: Request, sink: Sink) -> Reply:
        raise InputError(f"{self.name} is on Temporal's workers. Leave out the runner for this.")

    async def aclose(self) -> None:
        """There is nothing to let go of."""


MODEL_CONFIG, REMOTE_MODEL = TypeAdapter(ModelConfig), TypeAdapter(RemoteModel)


class WorkerPool(ModelPool):
    """The pool, held to a worker's allowlist and to rate limits that all workers share."""

    def __init__(
        self, default: str, allowlist: Allowlist, rate_limit: float | None, task_queue: str
    ) -> None:
        super().__init__()
        self._default, self._allowlist = default, allowlist
        self._rate_limit, self._task_queue = rate_limit, task_queue

    def model_for(self, wanted: ModelConfig) -> Model:
        options = asdict(wanted) | {"fallback_model": wanted.fallback}
        return self.with_fallback(wanted.spec or self._default, options)

    def describe(self, wanted: ModelConfig) -> RemoteModel:
        model = self.model_for(wanted)
        address = wanted.base_url or recorded_address(self._allowlist.address(None))
        return RemoteModel(replace(wanted, spec=model.name, base_url=address), model.traits)

    def _create(self, value: Any, options: Mapping[str, Any], pacer: Pacer) -> Model:
        allowlist, provider = self._allowlist, _provider(value)
        # A client makes no worker download, or read from its disk, a model of its own choice.
        is_other_embedded = provider == "local" and value != self._default
        if is_other_embedded and _provider(self._default) == "local":
            own = self.open(self._default, {})
            if value in ("local", own.name):
                return own
        if is_other_embedded or value in allowlist.models:
            listed: Model = allowlist.model(value)
            return listed
        address = allowlist.address(options.get("base_url")) if provider == "openai" else None
        return super()._create(value, {**options, "base_url": address}, pacer)

    def _pacer(self, value: Any, rate_limit: float | None, is_fallback: bool) -> Pacer:
        """One for each provider: a 429 from one is no reason for another to wait."""
        return self._once(
            (_provider(value), rate_limit),
            lambda: SharedPacer(self._rate_limit, rate_limit, self._task_queue),
        )


def _provider(spec: str) -> str:
    return spec.partition(":")[0].strip()
