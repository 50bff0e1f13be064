"""Testing a Critic on pairs whose better text is known, asked just as the ratchet asks it."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from redraft.api.idempotent import IdempotentRuns, digest
from redraft.api.models import open_models
from redraft.api.options import Options, validated
from redraft.api.running import watched
from redraft.api.tasks import Setup
from redraft.errors import InputError, ModelError
from redraft.evaluation.compare import OnProgress
from redraft.evaluation.scores import Share
from redraft.evaluation.verdict_cache import cached_verdict
from redraft.files.limits import EVALUATION_ROWS
from redraft.files.tables import Row, read_table
from redraft.frozen import Frozen
from redraft.loop.events import Compared, Failed
from redraft.loop.steps import Compare
from redraft.loop.tries import MOST_TRIES
from redraft.runs.concurrency import for_each
from redraft.runs.perform import perform

_COLUMNS = ("input", "output_1", "output_2", "label")
_RIGHT, _WRONG, _UNREAD = "right", "wrong", "unread"


class Pair(NamedTuple):
    brief: str
    better: str
    worse: str


class JudgeScore(Frozen):
    model: str
    right_in_both_orders: Share  # what the ratchet acts on
    wrong_in_both_orders: Share
    split: Share  # the order decided, or a reply could not be read
    chose_the_first: Share
    unreadable: int
    better_than_chance: bool


def score_judge(table: Path, at_once: int, options: Options, on_progress: OnProgress) -> JudgeScore:
    options = validated(options, Options) | {"recipe": "reflective"}
    pairs, setup = _read_pairs(table, options.get("encoding")), Setup.of(options)
    if options.get("critic_model") == "none":
        raise InputError("There is no Critic to test. Name one with --critic-model.")
    if "critic_model" in options:  # the Writer is not needed, and may be a download
        options["model"] = options["critic_model"]
    judge = _Judge(IdempotentRuns(setup, open_models(setup.recipe, options)))
    found: list[tuple[str, str]] = []

    async def run(emit: Callable[[tuple[str, str]], None]) -> None:
        async def one(pair: Pair) -> None:
            emit((await judge.verdict(pair, True), await judge.verdict(pair, False)))

        try:
            await for_each(pairs, one, at_once)
        finally:
            await judge.runs.models.aclose()

    with closing(watched(run)) as verdicts:
        for both in verdicts:
            found.append(both)
            on_progress("pairs", len(pairs))
    return _score(judge.runs.models.cast.models["critic"], found)


def _score(model: str, found: list[tuple[str, str]]) -> JudgeScore:
    right, wrong = found.count((_RIGHT, _RIGHT)), found.count((_WRONG, _WRONG))
    firsts = sum((ahead == _RIGHT) + (behind == _WRONG) for ahead, behind in found)
    return JudgeScore(
        model=model,
        right_in_both_orders=Share.counted(right, len(found)),
        wrong_in_both_orders=Share.counted(wrong, len(found)),
        split=Share.counted(len(found) - right - wrong, len(found)),
        chose_the_first=Share.counted(firsts, 2 * len(found)),
        unreadable=sum(both.count(_UNREAD) for both in found),
        # A coin is right in both orders as often as it is wrong in both.
        better_than_chance=bool(right) and Share.counted(right, right + wrong).low > 0.5,
    )


class _Judge:
    def __init__(self, runs: IdempotentRuns) -> None:
        self.runs = runs

    async def verdict(self, pair: Pair, better_first: bool) -> str:
        key = digest(self.runs.identity, pair, better_first)
        return await cached_verdict(key, lambda: self._ask(pair, better_first)) or _UNREAD

    async def _ask(self, pair: Pair, better_first: bool) -> str:
        task = self.runs.setup.task(pair.brief).but(cast=self.runs.models.cast)
        problem, room = "", 0
        for tries in range(MOST_TRIES):
            step = Compare(
                id=f"compare#{tries}",
                task=task,
                role="critic",
                problem=problem,
                room=room,
                variation=tries,
                best=pair.worse,
                candidate=pair.better,
                candidate_first=better_first,
            )
            event = await perform(step, self.runs.models.by_role, lambda _: None)
            if isinstance(event, Failed):
                raise ModelError(event.message)
            if isinstance(event, Compared):
                return _RIGHT if event.candidate_won else _WRONG
            assert event.kind == "unusable"
            problem, room = event.reason, room + event.starved
        return _UNREAD


def _read_pairs(path: Path, encoding: str | None) -> list[Pair]:
    table, pairs = read_table(path, wanted=_COLUMNS, encoding=encoding), []
    EVALUATION_ROWS.enforce(table.row_count, str(path))
    for row in table:
        try:
            pairs.append(_pair_in(row))
        except InputError as error:
            raise InputError(f"{path}, row {row.number}: {error}") from None
    if not pairs:
        raise InputError(f"{path} has a header and no rows. Add a row for each pair.")
    return pairs


def _pair_in(row: Row) -> Pair:
    brief, first, second, label = (row.get(column).strip() for column in _COLUMNS)
    if row.error or not brief:
        raise InputError(row.error or "The input is empty. Fill it in.")
    pairs = {1.0: Pair(brief, first, second), 2.0: Pair(brief, second, first)}
    try:
        return pairs[float(label)]  # pandas writes 1.0
    except (KeyError, ValueError):
        raise InputError(
            f"The label cannot be {label[:60]!r}. Give 1 or 2, for the better output."
        ) from None
