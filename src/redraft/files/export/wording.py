"""What the reports say of a result, in its language, so that they all say the same."""

from redraft.loop.result import Requirement, Result
from redraft.messages import Language, Message, worded
from redraft.messages.catalogue import catalogue
from redraft.requirements import Citation, Claim


def status(requirement: Requirement) -> str:
    return {True: "met", False: "failed", None: "unverified"}[requirement.met]


def cited(citation: Citation, is_nearest: bool = False) -> Message:
    """The words with their source and page. `is_nearest` says that they are no evidence."""
    place: str = citation.source
    if citation.page:
        place = Message("claims.on_page", source=citation.source, page=citation.page)
    code = "claims.nearest" if is_nearest else "claims.cited"
    return Message(code, place=place, quote=" ".join(citation.quote.split()))


def grounds(claim: Claim) -> list[str]:
    """What is wrong with a claim, if anything, and then its citations."""
    is_nearest = claim.verdict in ("unsupported", "unverified")
    return [*filter(None, [claim.reason]), *(cited(each, is_nearest) for each in claim.citations)]


def remark(claim: Claim, language: Language) -> tuple[str, tuple[str, ...]]:
    """The heading and the lines of a comment on the claim."""
    verdict = Message(f"claims.verdict.{claim.verdict}")
    heading = Message("reports.labelled", label=Message("reports.claim"), text=verdict)
    return worded(heading, language), tuple(worded(line, language) for line in grounds(claim))


class Wording:
    def __init__(self, result: Result) -> None:
        self._result = result

    def __call__(self, code: str, /, **arguments: object) -> str:
        return worded(Message(f"reports.{code}", **arguments), self._result.language)

    def verdict(self) -> str:
        reason = self._result.stop_reason
        if self._result.passed:
            return self._result.headline
        undecided = reason in ("unverified", "needs_input", "accepted")
        return self(f"verdict.{reason}" if undecided else "verdict.not_passed")

    def claim_verdict(self, claim: Claim) -> str:
        return worded(Message(f"claims.verdict.{claim.verdict}"), self._result.language)

    def grounds(self, claim: Claim) -> list[str]:
        return [worded(line, self._result.language) for line in grounds(claim)]

    def why_it_stopped(self) -> str:
        return self(f"stopped.{self._result.stop_reason}")

    def origin(self, origin: str) -> str:
        """How a draft was made. One that another release named stays as it was stored."""
        known = f"reports.origin.{origin}" in catalogue("en", "reports")
        return self(f"origin.{origin}") if known else origin

    def usage(self) -> dict[str, str]:
        usage = self._result.usage
        figures = {
            "calls": self._count(usage.calls),
            "retries": self._count(usage.retries),
            "input_tokens": self._count(usage.input_tokens),
            "output_tokens": self._count(usage.output_tokens),
            "cost": self._dollars(usage.cost),
            "time": self("usage.seconds", seconds=usage.seconds),
        }
        return {self(f"usage.{name}"): figure for name, figure in figures.items()}

    def _count(self, count: int | None) -> str:
        return self("usage.unknown") if count is None else f"{count:,}"

    def _dollars(self, cost: float | None) -> str:
        if cost is None:
            return self("usage.unknown")
        if 0 < cost < 0.0001:
            return self("usage.tiny_cost")
        return f"${cost:.4f}" if 0 < cost < 1 else f"${cost:,.2f}"
