"""Which of two texts reads better, by a judge that is not told where either came from."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from statistics import mean
from typing import Literal

from redraft.api.checking import language_for
from redraft.api.idempotent import digest
from redraft.calls import reading
from redraft.calls.exchange import TEXT, one_of, record
from redraft.calls.prompting import wording
from redraft.calls.reading import UnusableReplyError
from redraft.checks.describe import describe
from redraft.evaluation.arms import ONE_SHOT, Arms, Attempt
from redraft.evaluation.cases import Case
from redraft.evaluation.verdict_cache import cached_verdict
from redraft.frozen import Frozen
from redraft.models.protocol import Model
from redraft.runs.asking import ask
from redraft.runs.concurrency import for_each
from redraft.text.counting import count_words

Outcome = Literal["better", "worse", "tie"]
JUDGED = "judged"  # the name under which its progress is shown

_CHOICE = record(reason=TEXT, better=one_of("A", "B", "tie"))
_REPLY_TOKENS = 400
_SHORTER = 0.9  # of the other text's words


class Reading(Frozen):
    """How an arm's texts read, against those of one shot."""

    better: int  # in both orders
    worse: int
    tie: int  # the same text, a tie, or a choice that changed with the order
    better_and_shorter: int  # of the better, those that are over a tenth shorter
    words: int  # the mean of its texts
    one_shot_words: int
    revisions: int  # that were kept
    worse_revisions: int  # than the draft that they replaced


class BlindJudge:
    def __init__(self, model: Model, arms: Arms, cases: Sequence[Case]) -> None:
        self.model, self._arms, self._cases = model, arms, cases
        self.unreadable = 0
        self._outcomes: dict[tuple[str, str, str], Outcome] = {}

    async def run(self, at_once: int, emit: Callable[[str], None]) -> None:
        async def one(case: Case) -> None:
            made = [attempts[case.key] for attempts in self._arms.attempts.values()]
            first = self._arms.attempts[ONE_SHOT][case.key].text
            pairs = chain(*([(first, each.text), *each.revisions] for each in made))
            for old, new in dict.fromkeys(pairs):
                self._outcomes[case.key, old, new] = await self._compare(case, old, new)
            emit(JUDGED)

        try:
            await for_each(self._cases, one, at_once)
        finally:
            await self.model.aclose()

    def outcome(self, case: Case, arm: str) -> Outcome:
        first, own = (self._arms.attempts[name][case.key].text for name in (ONE_SHOT, arm))
        return self._outcomes[case.key, first, own]

    def reading(self, arm: str) -> Reading:
        own, firsts = (_words(self._arms.attempts[name]) for name in (arm, ONE_SHOT))
        outcomes = {case.key: self.outcome(case, arm) for case in self._cases}
        counts = Counter(outcomes.values())
        revisions = [
            self._outcomes[key, old, new]
            for key, attempt in self._arms.attempts[arm].items()
            for old, new in attempt.revisions
        ]
        return Reading(
            better=counts["better"],
            worse=counts["worse"],
            tie=counts["tie"],
            better_and_shorter=sum(
                outcome == "better" and own[key] < _SHORTER * firsts[key]
                for key, outcome in outcomes.items()
            ),
            words=round(mean(own.values())),
            one_shot_words=round(mean(firsts.values())),
            revisions=len(revisions),
            worse_revisions=revisions.count("worse"),
        )

    async def _compare(self, case: Case, old: str, new: str) -> Outcome:
        if old.split() == new.split():
            return "tie"
        if not (old.strip() and new.strip()):
            return "better" if new.strip() else "worse"
        choices = await self._choice(case, new, old), await self._choice(case, old, new)
        return "better" if choices == ("A", "B") else "worse" if choices == ("B", "A") else "tie"

    async def _choice(self, case: Case, first: str, second: str) -> str | None:
        setup, language = self._arms.setup, language_for(case.brief, None)
        rules = [*map(describe, setup.rules.explicit), *setup.recipe.criteria]
        rules += filter(None, [setup.recipe.instruction])
        prompt = wording(language, "blind_choice", case.brief, setup.sources, rules, first, second)
        choice = await cached_verdict(
            digest(self.model.name, prompt),
            lambda: ask(self.model, language, prompt, _CHOICE, _read_choice, _REPLY_TOKENS),
        )
        self.unreadable += choice is None
        return choice


def _read_choice(reply: str) -> str:
    choice = str(reading.json_object(reply, "better").get("better", reply)).strip(" .\n").upper()
    if choice not in ("A", "B", "TIE"):
        raise UnusableReplyError("no_choice")
    return choice


def _words(attempts: Mapping[str, Attempt]) -> dict[str, int]:
    return {key: count_words(attempt.text) for key, attempt in attempts.items()}
