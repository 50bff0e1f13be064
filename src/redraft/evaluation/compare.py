"""An evaluation from start to end."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from io import StringIO
from pathlib import Path

from redraft.api.batch_rows import Rows
from redraft.api.options import Options, validated
from redraft.api.running import watched
from redraft.evaluation import scores
from redraft.evaluation.arms import Arms
from redraft.evaluation.cases import Grader, read_cases

OnProgress = Callable[[str, int], None]  # what has one more done, and how many it has in all


def evaluate(
    table: Path,
    template: str | None,
    arm_names: Sequence[str],
    grader: Grader | None,
    at_once: int,
    options: Options,
    on_progress: OnProgress,
) -> scores.Evaluation:
    arms = Arms(arm_names, validated(options, Options))
    rows = Rows(table, template, StringIO(), options.get("encoding"))
    listed = read_cases(table, rows, arms.setup)
    cases = scores.measurable(listed, grader)
    arms.open()
    with closing(watched(partial(arms.run, cases, at_once))) as done:
        for name in done:
            on_progress(name, len(cases))

    graded = tuple(scores.graded(case, arms.attempts, grader) for case in cases)
    warnings = [*rows.warnings, *arms.setup.warnings]
    warnings += [warning for models in arms.all_models for warning in models.warnings]
    if left_out := len(listed) - len(cases):
        warnings.append(f"Briefs that state no check were left out: {left_out} of {len(listed)}.")
    own_checks = "Redraft's own checks, which favours the arms that use them"
    return scores.Evaluation(
        model=arms.all_models[0].cast.models["writer"],
        measure="an outside grader" if grader else own_checks,
        arms=tuple(
            scores.arm_score(name, graded, list(made.values()), outside=grader is not None)
            for name, made in arms.attempts.items()
        ),
        cases=graded,
        warnings=tuple(warnings),
    )
