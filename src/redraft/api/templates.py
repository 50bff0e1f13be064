"""A batch's template is read once, with its blanks in it, and each row fills in that reading."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress

from redraft.api.models import RunModels
from redraft.api.reading import done
from redraft.api.tasks import Setup, started
from redraft.brief import unread
from redraft.checks.check import Check
from redraft.checks.contradictions import contradictions
from redraft.errors import InputError, ModelError
from redraft.loop import work
from redraft.loop.events import Questioned
from redraft.loop.state import State, start
from redraft.loop.task import Task
from redraft.text.counting import count_words

_LONGEST_CELL = 60  # words; a longer one is a brief of its own
_SHORTEST_TEMPLATE = 2  # words beside its blanks


class TemplateReading:
    def __init__(self, template: str, setup: Setup, models: RunModels) -> None:
        self._template, self._setup, self._models = template, setup, models
        self._lock = asyncio.Lock()
        self._is_tried = False
        self._read: State | None = None

    async def for_row(self, task: Task, cells: Mapping[str, str]) -> Questioned | None:
        """None where the row's brief has to be read for itself. `cells` are by their blanks."""
        if not self._stands_for(task, cells):
            return None
        async with self._lock:
            is_first, self._is_tried = not self._is_tried, True
            if is_first:
                # If the model fails, so will the row's own call, which is recorded and resumed.
                with suppress(ModelError, InputError):
                    opening = started(self._setup.task(self._template), self._models)
                    self._read = await done(start(opening), work.read_brief, self._models)
        if self._read is None:
            return None
        filled = _filled(self._read, self._setup.task(self._template), task, cells)
        # The first row pays for the call.
        return (
            filled.but(usage=self._read.usage, warnings=self._read.warnings) if is_first else filled
        )

    def _stands_for(self, task: Task, cells: Mapping[str, str]) -> bool:
        own = _fill(self._template, dict.fromkeys(cells, " "))
        return (
            task.derive_questions
            and count_words(own) >= _SHORTEST_TEMPLATE
            and not any(count_words(it) > _LONGEST_CELL or unread(it, ()) for it in cells.values())
        )


def _filled(read: State, template: Task, task: Task, cells: Mapping[str, str]) -> Questioned:
    misread = {check.id for check in template.checks} - {check.id for check in read.task.checks}
    checks = {check.id: check for check in task.checks if check.id not in misread}
    for check in filter(None, (_check(it, cells) for it in read.task.checks if it.by_model)):
        if not contradictions([*checks.values(), check]):
            checks.setdefault(check.id, check)
    return Questioned(
        questions=[
            question.but(text=_fill(question.text, cells), quote=_fill(question.quote, cells))
            for question in read.questions[len(read.task.questions) :]
        ],
        checks=tuple(checks.values()) if read.thorough else None,
    )


def _check(check: Check, cells: Mapping[str, str]) -> Check | None:
    of = tuple(_fill(words, cells) for words in check.of)
    return check.but(of=of, quote=_fill(check.quote, cells)) if all(of) else None


def _fill(words: str, cells: Mapping[str, str]) -> str:
    """In one pass, so that a cell which looks like a blank stays as it is."""
    blanks = "|".join(map(re.escape, cells))
    return re.sub(blanks, lambda blank: cells[blank[0]], words)
