"""From the arms' texts to figures."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import NormalDist

from redraft.errors import InputError
from redraft.evaluation.arms import ONE_SHOT, Attempt
from redraft.evaluation.blind import BlindJudge, Outcome, Reading
from redraft.evaluation.cases import Case, Grader
from redraft.frozen import Frozen
from redraft.loop.usage import Usage

_Z = NormalDist().inv_cdf(0.975)


class Share(Frozen):
    """A proportion with its 95% Wilson interval, which stays honest on small samples."""

    count: int
    of: int
    low: float
    high: float

    @classmethod
    def counted(cls, count: int, of: int) -> "Share":
        centre, width = count + _Z**2 / 2, _Z * sqrt(count * (of - count) / of + _Z**2 / 4)
        low, high = ((centre + sign * width) / (of + _Z**2) for sign in (-1, 1))
        return cls(count=count, of=of, low=round(abs(low), 4), high=round(high, 4))

    def __str__(self) -> str:
        return (
            f"{self.count}/{self.of} = {self.count / self.of:.0%} ({self.low:.0%}–{self.high:.0%})"
        )


class ArmScore(Frozen):
    arm: str
    met: Share
    mended: int  # briefs that one shot missed and this arm met
    broken: int  # and the other way round
    said_passed: int | None
    false_passes: int | None  # None without an outside grader
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    seconds: float
    reading: Reading | None = None  # with a judge


class Graded(Frozen):
    text: str
    met: bool
    said_passed: bool | None
    note: str
    reads: Outcome | None = None  # against one shot, with a judge


class CaseScore(Frozen):
    id: str
    brief: str
    arms: dict[str, Graded]


class Evaluation(Frozen):
    model: str
    measure: str  # what "met" means
    arms: tuple[ArmScore, ...]
    cases: tuple[CaseScore, ...]
    warnings: tuple[str, ...] = ()
    judge: str | None = None  # the model that compared the texts


def measurable(cases: Sequence[Case], grader: Grader | None) -> list[Case]:
    """Without a grader, a brief that states no check would count as met by any text."""
    kept = [case for case in cases if grader or case.checks]
    if not kept:
        raise InputError(
            "No brief states anything that code can check. Add checks, or name a --grader or a "
            "--judge-model."
        )
    return kept


def graded(
    case: Case,
    attempts: Mapping[str, Mapping[str, Attempt]],
    grader: Grader | None,
    judge: BlindJudge | None,
) -> CaseScore:
    made = {arm: by_case[case.key] for arm, by_case in attempts.items()}
    met = {text: case.met_by(text, grader) for text in {each.text for each in made.values()}}
    arms = {
        arm: Graded(
            text=each.text,
            met=met[each.text],
            said_passed=each.claimed,
            note=each.note,
            reads=judge.outcome(case, arm) if judge and arm != ONE_SHOT else None,
        )
        for arm, each in made.items()
    }
    return CaseScore(id=case.id, brief=case.brief, arms=arms)


def arm_score(
    arm: str, cases: Sequence[CaseScore], attempts: Sequence[Attempt], *, outside: bool
) -> ArmScore:
    pairs = [(case.arms[ONE_SHOT].met, case.arms[arm].met) for case in cases]
    claims = [case.arms[arm].met for case in cases if case.arms[arm].said_passed]
    usage = sum((attempt.usage for attempt in attempts), Usage())
    return ArmScore(
        arm=arm,
        met=Share.counted(sum(met for _, met in pairs), len(pairs)),
        mended=pairs.count((False, True)),
        broken=pairs.count((True, False)),
        said_passed=None if arm == ONE_SHOT else len(claims),
        false_passes=claims.count(False) if outside and arm != ONE_SHOT else None,
        input_tokens=None if usage.estimated else usage.input_tokens,
        output_tokens=None if usage.estimated else usage.output_tokens,
        cost=usage.cost,
        seconds=round(sum(attempt.seconds for attempt in attempts), 1),
    )


def tables(evaluation: Evaluation) -> list[list[list[str]]]:
    """Quality and cost as text, each under a header, for the terminal and the page alike."""
    quality = ["Arm", "Met (95% interval)", "Mended", "Broken", "False passes"]
    cost = ["Arm", "Tokens in", "Tokens out", "Out per brief met", "Cost", "Seconds"]
    found = [[quality, *map(_quality, evaluation.arms)], [cost, *map(_cost, evaluation.arms)]]
    if judged := [_reading(arm.arm, arm.reading) for arm in evaluation.arms if arm.reading]:
        header = ["Arm", "Better (shorter)", "Worse", "Tie", "Words/one shot", "Worse revisions"]
        found.insert(0, [header, *judged])
    return found


def _reading(arm: str, reading: Reading) -> list[str]:
    return [
        arm,
        f"{reading.better} ({reading.better_and_shorter})",
        *map(str, (reading.worse, reading.tie)),
        f"{reading.words}/{reading.one_shot_words}",
        f"{reading.worse_revisions}/{reading.revisions}",
    ]


def _quality(arm: ArmScore) -> list[str]:
    return [
        *map(str, (arm.arm, arm.met, arm.mended, arm.broken)),
        "–" if arm.false_passes is None else f"{arm.false_passes}/{arm.said_passed}",
    ]


def _cost(arm: ArmScore) -> list[str]:
    tokens = ["unknown" if n is None else f"{n:,}" for n in (arm.input_tokens, arm.output_tokens)]
    return [
        arm.arm,
        *tokens,
        f"{arm.output_tokens // arm.met.count:,}" if arm.output_tokens and arm.met.count else "–",
        "unknown" if arm.cost is None else f"${arm.cost:.4f}",
        f"{arm.seconds:,.0f}",
    ]
