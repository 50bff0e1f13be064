"""Running every brief under each arm. All are ordinary runs, so an evaluation resumes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise

from redraft import recipes
from redraft.api.history import state_of
from redraft.api.idempotent import IdempotentRuns, digest
from redraft.api.models import RunModels, open_models
from redraft.api.options import Options
from redraft.api.tasks import Setup
from redraft.errors import InputError, ModelError
from redraft.evaluation.cases import Case
from redraft.files.settings import suggestion
from redraft.loop import report
from redraft.loop.task import Task
from redraft.loop.usage import Usage
from redraft.runs.concurrency import for_each

ONE_SHOT, BEST_OF_N, VERIFIED = "one-shot", "best-of-n", "verified"
ARMS = (ONE_SHOT, BEST_OF_N, "reflective", "writer-critic", VERIFIED)
_MOST_SAMPLES = 32
_SEEDS_APART = 1000  # a run uses a few seeds after its own


@dataclass(frozen=True)
class Attempt:
    """What one arm made of one brief."""

    text: str
    claimed: bool | None  # whether the arm said that it passed; one shot says nothing
    usage: Usage
    seconds: float
    note: str
    revisions: tuple[tuple[str, str], ...] = ()  # each that was kept, after the draft it replaced

    def after(self, earlier: "Attempt") -> "Attempt":
        """This attempt, charged also with one that it built on."""
        return replace(
            self, usage=self.usage + earlier.usage, seconds=self.seconds + earlier.seconds
        )


class Arms:
    def __init__(self, names: Sequence[str], options: Options) -> None:
        for name in set(names) - set(ARMS):
            raise InputError(f"There is no arm {name!r}. {suggestion(name, ARMS)}")
        # One shot is the baseline, and best-of-N takes its budget from `verified`.
        needed = {ONE_SHOT, *names, *([VERIFIED] if BEST_OF_N in names else [])}
        self.names = [name for name in ARMS if name in needed]
        self.setup = Setup.of(options)
        if recipes.flow_of(self.setup.recipe) is not recipes.VERIFIED:
            raise InputError("--recipe stands in for `verified`, so it must extend that recipe.")
        self._options = options
        self._runs: dict[str, IdempotentRuns] = {}
        self.attempts: dict[str, dict[str, Attempt]] = {name: {} for name in self.names}

    def open(self) -> None:
        for name in (name for name in self.names if name in recipes.FLOWS):
            setup = self.setup if name == VERIFIED else Setup.of(self._options | {"recipe": name})
            self._runs[name] = IdempotentRuns(setup, open_models(setup.recipe, self._options))
        # One shot is told all that the other arms are, or it would lose for not knowing the rules.
        house_style = self.setup.recipe.model_dump(include={"instruction", "criteria"})
        bare = recipes.REFLECTIVE.recipe.but(name=ONE_SHOT, max_revisions=0, **house_style)
        setup = replace(self.setup, recipe=bare, rules=replace(self.setup.rules, drop=()))
        alone = open_models(bare, self._options | {"critic_model": "none"})
        self._runs[ONE_SHOT] = IdempotentRuns(setup, alone)

    @property
    def all_models(self) -> list[RunModels]:
        return [runs.models for runs in self._runs.values()]

    async def run(self, cases: Sequence[Case], at_once: int, emit: Callable[[str], None]) -> None:
        """Emits an arm's name for each brief that it has done."""

        async def one(name: str, case: Case) -> None:
            attempt = self._sample(case, 0) if name == ONE_SHOT else self._loop(name, case)
            self.attempts[name][case.key] = await attempt
            emit(name)

        try:
            for name in (name for name in self.names if name != BEST_OF_N):
                await for_each(cases, partial(one, name), at_once)
            if BEST_OF_N in self.names:
                await self._best_of_n(cases, at_once, emit)
        finally:
            for models in self.all_models:
                await models.aclose()

    async def _sample(self, case: Case, number: int) -> Attempt:
        runs = self._runs[ONE_SHOT]

        def task() -> Task:
            task, seed = runs.setup.task(case.brief), runs.setup.sampling.seed
            seed = None if seed is None else seed + number * _SEEDS_APART
            return task.but(sampling=task.sampling.but(seed=seed))

        attempt = await _attempt(runs, digest(runs.identity, case.key, number), task)
        return replace(attempt, claimed=None, note="")

    async def _loop(self, name: str, case: Case) -> Attempt:
        runs, first = self._runs[name], self.attempts[ONE_SHOT][case.key]
        # Where checks steer the Writer, its first draft is part of what is being measured.
        steered = name == VERIFIED and runs.models.by_role["writer"].traits.steerable
        shared = None if steered or not first.text else first.text
        key = digest(runs.identity, case.key, shared)
        attempt = await _attempt(
            runs, key, lambda: runs.setup.task(case.brief).but(original=shared)
        )
        return attempt if shared is None else attempt.after(first)

    async def _best_of_n(
        self, cases: Sequence[Case], at_once: int, emit: Callable[[str], None]
    ) -> None:
        """Spend what `verified` spent in all, going round the briefs that still fail a check."""
        best = self.attempts[BEST_OF_N] = dict(self.attempts[ONE_SHOT])
        misses = {case.key: case.miss(best[case.key].text) for case in cases}
        budget = _tokens(self.attempts[VERIFIED])

        async def resample(number: int, case: Case) -> None:
            new, old = await self._sample(case, number), best[case.key]
            miss = case.miss(new.text)
            kept = new.after(old) if miss < misses[case.key] else old.after(new)
            best[case.key] = replace(kept, note=f"best of {number + 1}")
            misses[case.key] = min(miss, misses[case.key])

        for number in range(1, _MOST_SAMPLES):
            failing = [case for case in cases if misses[case.key][0]]
            while failing and (left := budget - _tokens(best)) > 0:
                # Chosen before any starts, so that timing cannot change which are sampled.
                likely = accumulate(self.attempts[ONE_SHOT][c.key].usage.tokens for c in failing)
                affordable = 1 + sum(total < left for total in likely)
                await for_each(failing[:affordable], partial(resample, number), at_once)
                del failing[:affordable]
        for case in cases:
            claimed = bool(case.checks) and not misses[case.key][0]
            best[case.key] = replace(best[case.key], claimed=claimed)
            emit(BEST_OF_N)


def _tokens(attempts: dict[str, Attempt]) -> int:
    return sum(attempt.usage.tokens for attempt in attempts.values())


async def _attempt(runs: IdempotentRuns, key: str, task: Callable[[], Task]) -> Attempt:
    run_id = f"eval-{key}"
    state = state_of(run_id) if runs.journal.entry(run_id) else None
    # A model that gave nothing usable has had its turn. Only an outage earns another.
    if state is None or state.failure or not (state.stopped and state.stopped.error):
        try:
            state = await runs.finish(run_id, task)
        except InputError as refusal:
            if runs.journal.entry(run_id):
                raise
            return Attempt("", False, Usage(), 0.0, f"refused: {refusal}")
    if state.failure and state.failure.cause == "model":
        raise ModelError(state.failure.message)
    result = report.result(run_id, state)
    kept = [draft.text for draft in result.drafts if draft.kept]
    # `reflective` may return an earlier draft, and `writer-critic` a polish, which is no draft.
    kept += [result.text] if kept and result.text not in kept else []
    revisions = tuple((old, new) for old, new in pairwise(kept) if old != new)
    return Attempt(
        result.text, result.passed, state.usage, state.elapsed, result.stop_reason, revisions
    )
