"""A model as a client knows it: by what a worker said of it."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from redraft.api.remote import ModelConfig
from redraft.errors import InputError
from redraft.models.protocol import Reply, Request, Sink, Traits


@dataclass(frozen=True)
class RemoteModel:
    booking: ModelConfig
    traits: Traits

    @property
    def name(self) -> str:
        return self.booking.spec

    async def complete(self, request: Request, sink: Sink) -> Reply:
        raise InputError(f"{self.name} is on Temporal's workers. Leave out the runner for this.")

    async def aclose(self) -> None:
        """There is nothing to let go of."""


MODEL_CONFIG, REMOTE_MODEL = TypeAdapter(ModelConfig), TypeAdapter(RemoteModel)
