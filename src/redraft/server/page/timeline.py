"""The drafts of a run and of the runs that it goes on from, as one timeline.

Feedback on a finished run starts a new one. To an editor they are a single piece of work.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from redraft.errors import InputError
from redraft.loop import report
from redraft.loop.events import Event, Heard, Started
from redraft.loop.state import Round, State, apply, fold
from redraft.loop.task import Task
from redraft.loop.usage import Usage
from redraft.messages import Message
from redraft.requirements import Verdict

_MOST_RUNS = 50


@dataclass(frozen=True)
class Version:
    round: Round
    verdicts: list[Verdict]
    base: int | None  # the best version when this one was made
    usage: Usage
    feedback: tuple[str, ...]  # what a person said since the version before


@dataclass
class Timeline:
    first: Task
    state: State  # of the last run
    versions: list[Version] = field(default_factory=list)
    best: int | None = None
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    feedback: tuple[str, ...] = ()  # that no version has followed yet

    def version(self, number: int) -> Version:
        if not 0 <= number < len(self.versions):
            raise InputError(Message("page.no_such_draft", number=number))
        return self.versions[number]


def timeline_of(run_id: str, events_of: Callable[[str], Sequence[Event]]) -> Timeline:
    runs = [events_of(run_id)]
    while len(runs) < _MOST_RUNS and (parent := _task(runs[0]).forked_from):
        try:
            runs.insert(0, events_of(parent))
        except InputError:  # it was deleted
            break
    timeline = Timeline(first=_task(runs[0]), state=fold(runs[0][:1]))
    for events in runs:
        _add_run(timeline, events)
    return timeline


def _task(events: Sequence[Event]) -> Task:
    assert isinstance(events[0], Started)
    return events[0].task


def _add_run(timeline: Timeline, events: Sequence[Event]) -> None:
    state = fold(events[:1])
    spent: dict[int, Usage] = {}
    # By the round that follows it. A fork's first round only takes up the parent's text.
    said = {1: state.task.feedback}
    for event in events[1:]:
        state = apply(state, event)
        if event.usage:
            number = max(len(state.rounds) - 1, 0)
            spent[number] = spent.get(number, Usage()) + event.usage
        if isinstance(event, Heard) and event.action == "feedback":
            said[state.heard_at] = (*said.get(state.heard_at, ()), event.text)
    timeline.state = state
    timeline.usage += state.usage
    timeline.seconds += state.elapsed
    for number, round_ in enumerate(state.rounds):
        timeline.feedback += said.pop(number, ())
        _add_round(timeline, round_, spent.get(number, Usage()))
    timeline.feedback += tuple(text for texts in said.values() for text in texts)


def _add_round(timeline: Timeline, round_: Round, usage: Usage) -> None:
    if not round_.checked:
        return
    state, origin, ruling = timeline.state, round_.plan.remedy, round_.ruling
    if origin in ("original", "repair", "polish") and timeline.best is not None:
        best = timeline.versions[timeline.best]
        if round_.text == best.round.text:
            if round_ is state.best_round:  # the same text, under the checklist as it is now
                measured = _verdicts(state, round_)
                timeline.versions[timeline.best] = replace(best, round=round_, verdicts=measured)
            return
    verdicts = _verdicts(state, round_)
    timeline.versions.append(Version(round_, verdicts, timeline.best, usage, timeline.feedback))
    timeline.feedback = ()
    if ruling and ruling.kept:
        timeline.best = len(timeline.versions) - 1


def _verdicts(state: State, round_: Round) -> list[Verdict]:
    """What the run would report if it returned this round's text."""
    kept = round_.ruling and round_.ruling.kept
    # A polish is not reviewed: it stands on the verdict of the draft that it polishes.
    reviewed = round_.plan.base if round_.plan.remedy == "polish" and kept else None
    rounds = (round_,) if reviewed is None else (state.rounds[reviewed], round_)
    return report.final_verdicts(state.but(rounds=rounds, best=0))
