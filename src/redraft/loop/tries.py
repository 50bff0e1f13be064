"""A job is one thing to ask for in a round. It gets a few tries, and each is a step with an id."""

from typing import Any

from redraft.loop.state import State
from redraft.messages import Message

MOST_TRIES = 3  # calls for one job: the first, then asking again or continuing


def may_try(state: State, name: str) -> bool:
    return made(state, name) < MOST_TRIES


def made(state: State, name: str) -> int:
    return state.tries.get(_job(state, name), 0)


def order(state: State, name: str) -> dict[str, Any]:
    """The fields of an `Order` for the job's next try."""
    job = _job(state, name)
    return {
        "id": f"{job}#{state.tries.get(job, 0)}",
        "round": state.revisions(),
        "elapsed": state.elapsed,
        "language": state.task.language,
    }


def call(state: State, name: str, role: str) -> dict[str, Any]:
    """The fields of a `Call` for the job's next try."""
    job = _job(state, name)
    tries = state.tries.get(job, 0)
    setbacks = sum(bool(round_.ruling and not round_.ruling.kept) for round_ in state.rounds)
    fresh = sum(round_.plan.remedy == "fresh draft" for round_ in state.rounds)
    return order(state, name) | {
        "task": state.task,
        "role": role,
        "last_try": tries + 1 >= MOST_TRIES,
        "problem": state.problems.get(job, ""),
        "room": state.room,
        "variation": tries + MOST_TRIES * (setbacks + fresh),
    }


def last_problem(state: State) -> str:
    """Why this round's latest unusable reply was no use."""
    prefix = _job(state, "")
    problems = [why for job, why in state.problems.items() if job.startswith(prefix)]
    return problems[-1] if problems else Message("loop.incomplete_reply")


def _job(state: State, name: str) -> str:
    return f"{len(state.rounds) - 1:03}.{name}" if state.rounds else name
