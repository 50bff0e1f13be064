"""A piece of work as one timeline: the drafts of a run, and of the forks that were made of it."""

from dataclasses import dataclass, field, replace

from redraft.checks.kinds import kind_of
from redraft.checks.run import requirement_of
from redraft.errors import InputError
from redraft.loop import report, work
from redraft.loop.events import Checked, Event, Heard, Ruled, Stopped
from redraft.loop.result import Draft, Result
from redraft.loop.state import Round, State, apply, fold
from redraft.loop.steps import Inspect
from redraft.loop.task import Task
from redraft.loop.usage import Usage
from redraft.messages import Language, Message, plain
from redraft.recipes import flow_of
from redraft.runs.journal import Journal
from redraft.text.spans import Span


@dataclass(frozen=True)
class Version:
    round: Round  # that made it
    origin: str
    state: State  # of the last run that judged it, as if that run had returned this text
    base: int | None  # the best version when this one was made
    usage: Usage = field(default_factory=Usage)
    feedback: tuple[str, ...] = ()  # what a person said since the version before

    @property
    def text(self) -> str:
        return self.round.text


@dataclass
class Timeline:
    first: Task
    state: State  # of the last run
    runs: list[str] = field(default_factory=list)
    events: int = 0
    versions: list[Version] = field(default_factory=list)
    best: int | None = None
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    feedback: tuple[str, ...] = ()  # that no version has followed yet

    @property
    def stamp(self) -> str:
        """Changes whenever anything happens, so that an order can say what its sender saw."""
        return f"{self.events}:{self.runs[-1]}"

    def version(self, number: int) -> Version:
        if not 0 <= number < len(self.versions):
            raise InputError(Message("page.no_such_draft", number=number))
        return self.versions[number]

    def edited(self, text: str) -> Version:
        """A person's text as the loop would measure it, but with no Critic and no user's code."""
        state, task = apply(self.state, Heard(action="edit", text=text)), self.state.task
        free = tuple(check for check in task.checks if not kind_of(check).runs_user_code)
        (step,) = work.inspect(state.but(task=task.but(checks=free)))
        assert isinstance(step, Inspect)
        evaluators = flow_of(task.recipe).by_code
        outcomes = [verdict for each in evaluators for verdict in each.measure(step)]
        outcomes += [requirement_of(c).decided(None) for c in task.checks if c not in free]
        checked = Checked(
            text=text,
            outcomes=outcomes,
            sections=[Span(0, len(text))],
            claims=[claim for each in evaluators for claim in each.claims(step)],
        )
        state = apply(apply(state, checked), Ruled(kept=True, reason=Message("loop.ruling.person")))
        return Version(state.current, "person", state, self.best)

    def result(self, number: int, text: str | None, language: Language) -> Result:
        """The whole piece of work, ending in a version or in what a person has made of that."""
        versions, shown = self.versions, self.version(number)
        if text is not None and text != shown.text:
            shown = self.edited(text)
            versions, number = [*versions, shown], len(versions)
        is_best = number == self.best
        # The run's verdict is on its best draft. Any other text waits for a person to choose it.
        stopped = self.state.stopped if is_best else Stopped(reason="needs_input")
        last = report.result(self.runs[-1], shown.state.but(stopped=stopped), language)
        totals = self.state.but(usage=self.usage, elapsed=self.seconds)
        whole = report.result("", totals, language)
        return last.but(
            drafts=tuple(_draft(version, language) for version in versions),
            best=number,
            usage=whole.usage,
            summary=whole.summary if is_best and len(self.runs) == 1 else "",
        )


def timeline_of(journal: Journal, run_id: str) -> Timeline:
    entries = journal.runs_of_work(run_id)
    runs = {each.run_id: list(journal.events(each.run_id).values()) for each in entries}
    if not runs:
        raise InputError(Message("runs.unknown", run=run_id))
    opening = fold(runs[entries[0].run_id][:1])
    timeline = Timeline(first=opening.task, state=opening)
    heard: dict[str | None, tuple[str, ...]] = {}  # all the feedback that each run has had
    for each, events in runs.items():
        _add_run(timeline, events, heard)
        heard[each] = timeline.state.task.feedback
        timeline.runs.append(each)
    return timeline


def _add_run(
    timeline: Timeline, events: list[Event], heard: dict[str | None, tuple[str, ...]]
) -> None:
    state = fold(events[:1])
    spent: dict[int, Usage] = {}
    given, inherited = state.task.feedback, heard.get(state.task.forked_from, ())
    # By the round that follows it. A fork's first round only takes up the parent's text.
    said = {1: given[len(inherited) :] if given[: len(inherited)] == inherited else given}
    for event in events[1:]:
        state = apply(state, event)
        if event.usage:
            number = max(len(state.rounds) - 1, 0)
            spent[number] = spent.get(number, Usage()) + event.usage
        if isinstance(event, Heard) and event.action == "feedback":
            said[state.heard_at] = (*said.get(state.heard_at, ()), event.text)
    timeline.state = state
    timeline.events += len(events)
    timeline.usage += state.usage
    timeline.seconds += state.elapsed
    for number, round_ in enumerate(state.rounds):
        timeline.feedback += said.pop(number, ())
        if round_.checked:
            _add_round(timeline, number, spent.get(number, Usage()))
    timeline.feedback += tuple(text for texts in said.values() for text in texts)


def _add_round(timeline: Timeline, number: int, usage: Usage) -> None:
    state, versions = timeline.state, timeline.versions
    round_ = state.rounds[number]
    origin: str = round_.plan.remedy
    kept = bool(round_.ruling and round_.ruling.kept)
    # A polish is not reviewed: it stands on the verdict of the draft that it polishes.
    reviewed = round_.plan.base if origin == "polish" and kept else number
    as_returned = state.but(rounds=state.rounds[: number + 1], best=reviewed)
    twins = [n for n, version in enumerate(versions) if version.text == round_.text]
    if twins and origin == "original":  # a fork takes up a text that is here already
        timeline.best = twin = timeline.best if timeline.best in twins else twins[-1]
        assert twin is not None
        if round_ is state.best_round:  # the same text, under the checklist as it is now
            versions[twin] = replace(versions[twin], state=as_returned)
        return
    if origin in ("repair", "polish") and timeline.best in twins:
        return
    if origin == "original" and state.task.forked_from:
        origin = "earlier"  # the run that made it has been deleted
    elif origin == "person" and twins:
        origin = "chosen"
    versions.append(Version(round_, origin, as_returned, timeline.best, usage, timeline.feedback))
    timeline.feedback = ()
    if kept:
        timeline.best = len(versions) - 1


def _draft(version: Version, language: Language) -> Draft:
    round_ = version.round
    judged = report.result("", version.state, language).drafts[-1]
    draft = judged if judged.text == version.text else Draft(text=version.text)
    ruling = round_.ruling or Ruled(kept=False, reason=Message("loop.ruling.none"))
    made = draft.but(origin=round_.plan.remedy, kept=ruling.kept, reason=ruling.reason)
    return plain(made, language)
