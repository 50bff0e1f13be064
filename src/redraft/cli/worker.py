"""`redraft worker`."""

import os
import signal
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from redraft.cli.output import tell

if TYPE_CHECKING:
    from redraft.hosts.temporal.connection import Connection
    from redraft.hosts.temporal.worker import WorkerSettings

_PATIENCE, _GRACE = 30, 60  # seconds: for the server to answer, and for calls to finish at a stop


def worker(
    temporal: Annotated[str, Option(metavar="ADDRESS", help="Such as localhost:7233.")],
    model: Annotated[
        str | None,
        Option(metavar="SPEC", help="For clients that name none. Else as for `write`."),
    ] = None,
    base_url: Annotated[
        str | None,
        Option(metavar="URL", help="The server of openai: models. Else OPENAI_BASE_URL."),
    ] = None,
    concurrency: Annotated[int, Option(min=1, max=4096, help="Model calls at once.")] = 16,
    rate_limit: Annotated[
        float | None,
        Option(metavar="N", help="At most this many calls a minute, by all workers together."),
    ] = None,
    allow_base_url: Annotated[
        list[str] | None,
        Option(metavar="URL", help="Another server that clients may send the key to. Repeatable."),
    ] = None,
    allow_recipe: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Run this recipe's commands and functions. Repeatable."),
    ] = None,
) -> None:
    """Do the work of runs that were started with --temporal, until stopped."""
    import asyncio
    import logging

    from redraft.api.allowlist import Allowlist
    from redraft.api.models import with_default_models
    from redraft.api.options import ModelOptions, validated
    from redraft.files.recipes import load_recipe
    from redraft.hosts.temporal.connection import Connection
    from redraft.hosts.temporal.worker import WorkerSettings

    validated(ModelOptions(rate_limit=rate_limit), ModelOptions)
    connection, defaults = Connection(temporal, None, _PATIENCE), with_default_models({})
    default_url = base_url or os.environ.get("OPENAI_BASE_URL") or defaults.get("base_url")
    allowlist = Allowlist(
        "worker",
        recipes={str(file): load_recipe(file) for file in allow_recipe or ()},
        base_urls=(default_url, *(allow_base_url or ())),
    )
    settings = WorkerSettings(model or defaults["model"], allowlist, rate_limit, concurrency)
    settings.ensure_sound()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    asyncio.run(_work(connection, settings))


async def _work(connection: "Connection", settings: "WorkerSettings") -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from redraft.hosts.temporal.worker import working

    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    # Each call may wait on a thread for a download, and each check for a command.
    loop.set_default_executor(ThreadPoolExecutor(2 * settings.concurrency + 4))
    stops = (signal.SIGINT, signal.SIGTERM)
    async with working(connection, settings, grace=_GRACE):
        with suppress(NotImplementedError):  # on Windows, where Ctrl-C cancels this task
            for stop in stops:
                loop.add_signal_handler(stop, stopping.set)
        tell(f"Working on the queue {connection.task_queue!r} of Temporal at {connection.address}.")
        await stopping.wait()
        for stop in stops:
            signal.signal(stop, signal.SIG_DFL)
        tell(f"Stopping: calls in flight have {_GRACE} s to finish. Ctrl-C ends them now.")
