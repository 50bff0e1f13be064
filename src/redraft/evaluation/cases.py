"""The briefs to evaluate on, and what decides whether a text met one."""

import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redraft.api.batch_rows import Rows, row_id
from redraft.api.idempotent import Numbering
from redraft.api.tasks import Setup
from redraft.checks.check import Check
from redraft.checks.given import function_at
from redraft.checks.run import run_checks
from redraft.errors import InputError
from redraft.files.limits import EVALUATION_ROWS
from redraft.recipes import VERIFIED

Grader = Callable[..., object]  # of a row's cells and a text


@dataclass(frozen=True)
class Case:
    id: str
    key: str  # the same whenever the table asks the same
    brief: str
    checks: tuple[Check, ...]
    cells: dict[str, Any]

    def miss(self, text: str) -> tuple[int, float]:
        """How many checks the text does not meet, and by how far."""
        unmet = [outcome for outcome in run_checks(self.checks, text) if not outcome.met]
        return len(unmet), sum(outcome.gap for outcome in unmet)

    def met_by(self, text: str, grader: Grader | None) -> bool:
        if not text.strip():
            return False
        if grader is None:
            return not self.miss(text)[0]
        try:
            verdict = grader(self.cells, text)
        except Exception as error:  # it is the user's code
            raise InputError(
                f"The grader failed on row {self.id}: {error!r}. Mend it and run the same "
                "command again; the texts are kept."
            ) from error
        if isinstance(verdict, list | tuple | str):
            return not verdict
        if verdict is None:
            raise InputError("The grader returned None. Return True, False, or a list of faults.")
        return bool(verdict)


def read_cases(table: Path, rows: Rows, setup: Setup) -> list[Case]:
    numbering, cases = Numbering(), []
    EVALUATION_ROWS.enforce(rows.count, str(table))
    for row in rows:
        brief = rows.brief(row).strip()
        # A measure that quietly skipped rows would not be a measure of the table.
        if problem := rows.problem(row) or (None if brief else "The brief is empty. Fill it in."):
            raise InputError(f"{table}, row {row.number}: {problem}")
        checks = setup.rules.checks_for(brief, flow=VERIFIED)
        cases.append(Case(row_id(row), numbering(brief), brief, checks, row.cells))
    return cases


def load_grader(name: str) -> Grader:
    """`module:function`, or `FILE.py:function`."""
    file, _, function = name.rpartition(":")
    if not file.endswith(".py"):
        return function_at(name)
    try:
        grader = runpy.run_path(file).get(function)
    except Exception as error:  # loading runs the user's code
        raise InputError(f"The grader {file} cannot be loaded: {error}. Mend it.") from error
    if not callable(grader):
        raise InputError(f"{file} has no function {function!r}. Name one of a row and a text.")
    found: Grader = grader
    return found
