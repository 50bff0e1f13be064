"""An evaluation from start to end."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

from redraft.api.batch_rows import Rows
from redraft.api.model_pool import ModelPool
from redraft.api.models import with_default_models
from redraft.api.options import Options, validated
from redraft.api.running import watched
from redraft.errors import InputError
from redraft.evaluation import scores
from redraft.evaluation.arms import ONE_SHOT, Arms
from redraft.evaluation.blind import BlindJudge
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
    judge_model: Any = None,
) -> scores.Evaluation:
    arms = Arms(arm_names, validated(options, Options))
    rows = Rows(table, template, StringIO(), options.get("encoding"))
    listed = read_cases(table, rows, arms.setup)
    # A judge can compare texts for any brief, whether or not it states a check.
    cases = listed if judge_model and listed else scores.measurable(listed, grader)
    judge = None
    if judge_model:
        if arms.names == [ONE_SHOT]:
            raise InputError("There is nothing to compare with one shot. Name another --arm.")
        judge = BlindJudge(ModelPool().open(judge_model, with_default_models(options)), arms, cases)
    arms.open()
    stages = [partial(arms.run, cases, at_once)]
    stages += [partial(judge.run, at_once)] if judge else []
    for stage in stages:
        with closing(watched(stage)) as done:
            for name in done:
                on_progress(name, len(cases))

    graded = tuple(scores.graded(case, arms.attempts, grader, judge) for case in cases)
    warnings = [*rows.warnings, *arms.setup.warnings]
    warnings += [warning for models in arms.all_models for warning in models.warnings]
    if left_out := len(listed) - len(cases):
        warnings.append(f"Briefs that state no check were left out: {left_out} of {len(listed)}.")
    warnings += _doubts(judge, arms) if judge else []
    if not grader and (unchecked := sum(not case.checks for case in cases)):
        warnings.append(f"Briefs that state no check count as met: {unchecked} of {len(cases)}.")
    own_checks = "Redraft's own checks, which favours the arms that use them"
    return scores.Evaluation(
        model=arms.all_models[0].cast.models["writer"],
        measure="an outside grader" if grader else own_checks,
        arms=tuple(
            scores.arm_score(name, graded, list(made.values()), outside=grader is not None).but(
                reading=judge.reading(name) if judge and name != ONE_SHOT else None
            )
            for name, made in arms.attempts.items()
        ),
        cases=graded,
        warnings=tuple(warnings),
        judge=judge.model.name if judge else None,
    )


def _doubts(judge: BlindJudge, arms: Arms) -> Iterator[str]:
    name, traits = judge.model.name, judge.model.traits
    if any(name in models.cast.models.values() for models in arms.all_models):
        yield f"The judge, {name}, also wrote or reviewed these texts, and may favour its own work."
    if traits.weighs or not traits.judges:
        yield f"{name} is too small to be a good judge. Name a stronger --judge-model."
    if judge.unreadable:
        yield f"Choices of the judge that could not be read, and made ties: {judge.unreadable}."
