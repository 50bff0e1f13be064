"""The embedded llama.cpp as a `Model`, and what each family of models can do."""

import asyncio
import threading
from dataclasses import replace
from functools import partial

from redraft.models.embedded.engine import Engine
from redraft.models.embedded.generation import Generation
from redraft.models.embedded.odds import weigh
from redraft.models.embedded.tuning import WINDOW
from redraft.models.protocol import Reply, Request, Sink, Traits

_ANY = Traits(window=WINDOW, priced=True, steerable=True)
# By a word of the model's name. The languages are those of its model card.
_FAMILIES = {
    "smollm2": replace(_ANY, loops=True, judges=False, languages=("en",)),
    "smollm3": replace(
        _ANY, weighs=True, languages=("en", "zh", "fr", "es", "de", "it", "pt", "ar", "ru")
    ),
}


class EmbeddedModel:
    def __init__(self, name: str, engine: Engine, notice: str = "") -> None:
        self.name = name
        traits = next((its for family, its in _FAMILIES.items() if family in name.lower()), _ANY)
        self.traits = replace(traits, notice=notice)
        self._engine = engine

    async def complete(self, request: Request, sink: Sink) -> Reply:
        loop = asyncio.get_running_loop()
        cancelled = threading.Event()

        def relay(text: str) -> None:
            if not cancelled.is_set():
                loop.call_soon_threadsafe(sink.write, text)

        if request.messages:
            work = partial(Generation(request, relay, cancelled).run, self._engine)
        else:
            work = partial(weigh, self._engine, request, cancelled)
        try:
            return await loop.run_in_executor(self._engine.workers, work)
        finally:
            cancelled.set()

    async def aclose(self) -> None:
        """The weights stay loaded for the next run."""
