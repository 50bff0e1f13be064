"""A worker: it advances anyone's runs, with its own keys."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from importlib import import_module

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.worker import Worker

from redraft.api.allowlist import Allowlist
from redraft.calls.prompting import wording
from redraft.hosts.temporal.activities import BEAT_WATCHED, Activities
from redraft.hosts.temporal.connection import Connection
from redraft.hosts.temporal.models import WorkerPool
from redraft.hosts.temporal.payloads import Page, StepBatch
from redraft.hosts.temporal.workflows import WORKFLOWS, calls_queue
from redraft.models.hosted.endpoints import find_endpoint
from redraft.models.hosted.providers import PROVIDERS
from redraft.models.specs import open_model

_CACHED_RUNS = 500
# A run is offered first to the worker that has it in memory, which may have died.
_WAIT_FOR_THE_SAME_WORKER = timedelta(seconds=3)


@dataclass(frozen=True)
class WorkerSettings:
    """What the operator decides. Whoever can reach Temporal can be a client."""

    model: str  # for clients that name none, and the only embedded model that is allowed
    allowlist: Allowlist
    rate_limit: float | None = None  # calls a minute, of all workers together
    concurrency: int = 16  # calls at once, on this worker

    def ensure_sound(self) -> None:
        """An operator hears of a mistake when the worker starts, and not from a client."""
        for url in self.allowlist.base_urls:
            find_endpoint(PROVIDERS["openai"], url)
        if not self.model.startswith("local"):
            open_model(self.model, base_url=self.allowlist.address(None))


@asynccontextmanager
async def working(
    connection: Connection, settings: WorkerSettings, *, grace: float
) -> AsyncIterator[None]:
    """Work for the length of the block. Calls in flight then have `grace` seconds to finish."""
    client = await connection.client()
    with connection.explained():
        request = DescribeNamespaceRequest(namespace=client.namespace)
        await client.workflow_service.describe_namespace(request)
    _warm_up()
    pool = WorkerPool(
        settings.model, settings.allowlist, settings.rate_limit, connection.task_queue
    )
    activities = Activities(settings.allowlist, pool)
    worker = partial(
        Worker,
        client,
        max_concurrent_activities=settings.concurrency,
        max_heartbeat_throttle_interval=timedelta(seconds=BEAT_WATCHED),
        graceful_shutdown_timeout=timedelta(seconds=grace),
    )
    loop = worker(
        task_queue=connection.task_queue,
        workflows=WORKFLOWS,
        activities=[activities.plan, activities.bind, activities.perform, activities.book],
        max_cached_workflows=_CACHED_RUNS,
        sticky_queue_schedule_to_start_timeout=_WAIT_FOR_THE_SAME_WORKER,
    )
    calls = worker(
        task_queue=calls_queue(connection.task_queue),
        activities=[activities.perform],
        max_task_queue_activities_per_second=settings.rate_limit and settings.rate_limit / 60,
    )
    async with aclosing(pool), loop, calls:
        yield


def _warm_up() -> None:
    """What loads on first use takes seconds, in which no other call could send a heartbeat."""
    for module in ("openai", "genai_prices"):
        import_module(module)
    for kind in (Page, StepBatch):
        kind.model_rebuild()
    wording("en", "system")
