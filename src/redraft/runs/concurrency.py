"""Doing many things at once, a bounded number at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


async def for_each(
    items: Iterable[_Item], work: Callable[[_Item], Awaitable[None]], at_once: int
) -> None:
    """Items are drawn only as workers come free, so memory does not grow with their number."""
    remaining = iter(items)

    async def worker() -> None:
        for item in remaining:
            await work(item)
            await asyncio.sleep(0)  # work that never waits would keep a cancellation out

    if at_once == 1:  # the usual case for a run's steps, where a task would cost more than the work
        return await worker()
    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(at_once):
                group.create_task(worker())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
