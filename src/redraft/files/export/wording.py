"""What the reports say of a result, so that they all say the same."""

from redraft.loop.result import Draft, Requirement, Result, Spent, StopReason

_STOPPED_BECAUSE: dict[StopReason, str] = {
    "passed": "The text met the recipe's bar.",
    "max_revisions": "The revisions ran out.",
    "regressed": "Revising made the text worse.",
    "stalled": "Revising stopped improving the text.",
    "unverified": "Nothing in the brief could be verified.",
    "budget": "The budget was spent.",
    "critic_failed": "The Critic gave no review that could be read.",
    "model_failed": "A model failed.",
    "needs_input": "The run is waiting for a person.",
    "accepted": "A person accepted the text.",
    "cancelled": "The run was cancelled.",
}
_HEADLINES: dict[StopReason, str] = {
    "unverified": "Unverified",
    "needs_input": "Waiting for review",
    "accepted": "Accepted",
}


def verdict(result: Result) -> str:
    return "Passed" if result.passed else _HEADLINES.get(result.stop_reason, "Not passed")


def why_it_stopped(result: Result) -> str:
    return _STOPPED_BECAUSE[result.stop_reason]


def status(requirement: Requirement) -> str:
    return {True: "met", False: "failed", None: "unverified"}[requirement.met]


def fate(draft: Draft) -> str:
    return "kept" if draft.kept else "rejected"


def usage_figures(usage: Spent) -> dict[str, str]:
    return {
        "Model calls": f"{usage.calls:,}",
        "Retries": f"{usage.retries:,}",
        "Input tokens": "unknown" if usage.input_tokens is None else f"{usage.input_tokens:,}",
        "Output tokens": "unknown" if usage.output_tokens is None else f"{usage.output_tokens:,}",
        "Cost": _dollars(usage.cost),
        "Time": f"{usage.seconds:,.1f} s",
    }


def _dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    if 0 < cost < 0.0001:
        return "under $0.0001"
    return f"${cost:.4f}" if 0 < cost < 1 else f"${cost:,.2f}"
