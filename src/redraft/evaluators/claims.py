"""That the sources support every claim. Code goes first, and the review call judges the rest."""

from collections.abc import Iterator

from redraft.loop import verdicts
from redraft.loop.evaluator import CodeEvaluator, ModelEvaluator
from redraft.loop.state import Round, State
from redraft.loop.steps import Inspect, Step
from redraft.messages import Message
from redraft.requirements import Claim, Finding, Requirement, Verdict
from redraft.sources.claims import find

_WANTED = Requirement(id=verdicts.CLAIMS, description=Message("loop.claims.wanted"), by="critic")


class Claims(CodeEvaluator, ModelEvaluator):
    """Code's verdicts wait here beside the Critic's, so that one round mends them all."""

    name = "claims"
    optional = True

    def claims(self, step: Inspect) -> tuple[Claim, ...]:
        task = step.task
        return find(step.text, task.sources, task.instructions) if task.sources else ()

    def requirements(self, state: State) -> list[Requirement]:
        task = state.task
        return [_WANTED] if task.sources and "critic" in task.cast.models else []

    def steps(self, state: State) -> list[Step]:
        return []

    def verdicts(self, state: State, round_: Round) -> Iterator[Verdict]:
        claims = verdicts.claims(state, round_)
        faults = [_finding(claim) for claim in claims if claim.is_at_fault]
        supported = sum(claim.verdict == "supported" for claim in claims)
        if (
            self.requirements(state)
            and verdicts.open_claims(state, round_)
            and not (faults and verdicts.failing(round_))
        ):
            yield _WANTED.decided(None)
        elif faults:
            yield _WANTED.unless(faults)
        elif any(it and it.verdict == "supported" for it in state.claims.values()) and supported:
            evidence = Message("loop.claims.supported", supported=supported, n=len(claims))
            yield _WANTED.decided(True, evidence=evidence)


def _finding(claim: Claim) -> Finding:
    cited = [f"“{citation.quote}”" for citation in claim.citations]
    return Finding(
        requirement="",
        message=claim.reason or Message("loop.claims.fault"),
        fix=Message("loop.claims.mend", cited=cited) if cited else Message("loop.claims.cut"),
        quote=claim.text,
        span=claim.span,
    )
