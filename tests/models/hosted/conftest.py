import asyncio
from collections.abc import Iterator
from typing import Any

import pytest

from redraft.models import fallback, pacing
from redraft.models.hosted import model


class Clock:
    """Time that passes only in the sleeps of the code under test, and at once."""

    def __init__(self) -> None:
        self.now = 0.0
        self.sleeps: list[float] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(asyncio, name)  # it stands in for that module

    async def sleep(self, seconds: float) -> None:
        self.sleeps.append(seconds)
        self.now += seconds + 1e-9  # rounding must not leave a wait just short of its end
        await asyncio.sleep(0)


@pytest.fixture
def clock() -> Iterator[Clock]:
    clock = Clock()
    with pytest.MonkeyPatch.context() as patch:
        for module in (model, pacing, fallback):
            patch.setattr(module, "monotonic", lambda: clock.now)
        for module in (model, pacing):
            patch.setattr(module, "asyncio", clock)
        yield clock
