"""What the reports say of a result, in its language, so that they all say the same."""

from redraft.loop.result import Requirement, Result
from redraft.messages import Message, worded
from redraft.messages.catalogue import catalogue


def status(requirement: Requirement) -> str:
    return {True: "met", False: "failed", None: "unverified"}[requirement.met]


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
