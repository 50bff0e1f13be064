"""A long source is stored once in a history, in the workflow's input. Steps only name it."""

import asyncio
from hashlib import sha256

from temporalio import activity

from redraft.hosts.temporal.payloads import LONG_SOURCE, Page, StepBatch
from redraft.hosts.temporal.workflows import RunInput
from redraft.loop.events import Started
from redraft.loop.steps import Decide, Step

_KEPT = 32  # sources, in a worker's memory


def without_sources(steps: dict[int, Step]) -> StepBatch:
    """The steps, with a digest in the place of each long source's text."""
    texts = {text for step in steps.values() for text in _texts(step) if len(text) > LONG_SOURCE}
    digests = {text: _digest(text) for text in texts}
    light = {position: _replaced(step, digests) for position, step in steps.items()}
    return StepBatch(steps=light, stored=sorted(digests.values()))


class StoredSources:
    """Those that a worker has read from histories, by their digests."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}

    async def restored(self, batch: StepBatch, position: int) -> Step:
        """Call it in an activity of the run that the batch belongs to."""
        known = dict(self._texts)
        if not known.keys() >= set(batch.stored):
            known = await _from_the_history()
            self._texts = dict(list((self._texts | known).items())[-_KEPT:])
        return _replaced(batch.steps[position], {each: known[each] for each in batch.stored})


async def _from_the_history() -> dict[str, str]:
    client, info = activity.client(), activity.info()
    assert info.workflow_id
    handle = client.get_workflow_handle(info.workflow_id, run_id=info.workflow_run_id)
    first = await anext(handle.fetch_history_events(page_size=1))
    payloads = first.workflow_execution_started_event_attributes.input.payloads
    (given,) = await client.data_converter.decode(payloads, [RunInput])
    started = (await asyncio.to_thread(Page.read, given.page)).events[0]
    assert isinstance(started, Started)
    return {_digest(it.text): it.text for it in started.task.sources if len(it.text) > LONG_SOURCE}


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def _texts(step: Step) -> list[str]:
    return [] if isinstance(step, Decide) else [source.text for source in step.task.sources]


def _replaced(step: Step, texts: dict[str, str]) -> Step:
    if isinstance(step, Decide) or not texts:
        return step
    sources = tuple(it.but(text=texts.get(it.text, it.text)) for it in step.task.sources)
    return step.but(task=step.task.but(sources=sources))
