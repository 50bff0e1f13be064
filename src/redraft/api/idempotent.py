"""Runs whose ids come from what they ask, so that repeating a command pays only for what is new."""

import hashlib
import json
from collections import Counter
from collections.abc import Awaitable, Callable

from redraft.api.history import can_go_on, state_of
from redraft.api.models import RunModels
from redraft.api.remote import RemoteRunner, runner_for
from redraft.api.tasks import Setup, started
from redraft.loop.events import Event, Questioned, Resumed
from redraft.loop.live import unheard
from redraft.loop.state import State
from redraft.loop.task import Task
from redraft.runs.journal import open_journal
from redraft.runs.runner import Runner


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:20]


class Numbering:
    """Tells identical requests apart by their order."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def __call__(self, *asked: object) -> str:
        key = digest(*asked)
        self._seen[key] += 1
        return f"{key}-{self._seen[key]}"


class IdempotentRuns:
    def __init__(self, setup: Setup, models: RunModels, runner: Runner | None = None) -> None:
        self._runner = runner
        self.setup, self.models, self.journal = setup, models, open_journal()
        # What makes a run the same run. Not budgets or addresses: those may be mended.
        parts = (setup.recipe, setup.sampling, *setup.rules.explicit, *setup.sources)
        # Without defaults, so that a field added by a later release changes no id.
        given = [part.model_dump(mode="json", exclude_defaults=True) for part in parts]
        self.identity = digest(given, setup.rules.drop, setup.review, models.cast.models)

    async def finish(
        self,
        run_id: str,
        task: Callable[[], Task],
        reading: Callable[[Task], Awaitable[Questioned | None]] | None = None,
    ) -> State:
        """Start the run, take it up where it stopped, or just read it.

        `reading` may give a new run its checklist, in place of a call. Workers make their own.
        """
        opening: tuple[Event, ...]
        if self.journal.entry(run_id):
            state, budget = state_of(run_id), self.setup.budget
            if not can_go_on(state, new_budget=budget != state.task.budget):
                return state
            opening = (Resumed(cast=self.models.cast, budget=budget),)
        else:
            first = started(task(), self.models, self.setup.warnings)
            is_local = not isinstance(self._runner, RemoteRunner)
            read = await reading(first.task) if reading and is_local else None
            opening = (first, read) if read else (first,)
        runner = runner_for(run_id, {"runner": self._runner})
        return await runner.advance(run_id, opening, self.models.by_role, unheard)
