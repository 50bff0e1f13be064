"""From a request to a run that is ready to go. These may be slow, so they are run in a thread."""

from dataclasses import replace

from redraft.api import history
from redraft.api.checking import ensure_text
from redraft.api.running import Run
from redraft.api.writing import stream
from redraft.errors import InputError
from redraft.loop.events import Heard, Started
from redraft.loop.state import State
from redraft.loop.task import Task
from redraft.server.allowlist import Allowlist
from redraft.server.refusals import RefusalError
from redraft.server.schemas import Feedback, Means, NewRun


def new(allowlist: Allowlist, asked: NewRun) -> Run:
    options = allowlist.for_new_run(asked.given("brief", "text"))
    return stream(asked.brief, text=asked.text, **options).prepare()


def resumed(allowlist: Allowlist, run_id: str, asked: Means) -> Run:
    options = allowlist.for_going_on(history.state_of(run_id).task, asked.given())
    return history.resuming(run_id, **options).prepare()


def after_feedback(allowlist: Allowlist, run_id: str, asked: Feedback) -> Run:
    """The same run if it was waiting, and otherwise a fork."""
    if [asked.feedback is not None, asked.text is not None, bool(asked.accept)].count(True) != 1:
        raise InputError("Give exactly one of feedback, text and accept.")
    state = history.state_of(run_id)
    options = allowlist.for_going_on(state.task, asked.given("feedback", "text", "accept"))
    if state.stopped and state.stopped.reason == "needs_input":
        options |= {"feedback": asked.feedback, "text": asked.text, "accept": bool(asked.accept)}
        return history.resuming(run_id, **options).prepare()
    if asked.accept:
        message = f"Run {run_id} has ended, so there is nothing to accept. Export its text."
        raise RefusalError(409, "run_not_waiting", message)
    options |= {"feedback": asked.feedback, "review": state.task.review}
    fork = history.forking(run_id, **options).prepare()
    return fork if asked.text is None else _only_checking(fork, state, asked.text)


def _only_checking(fork: Run, parent: State, text: str) -> Run:
    """The text goes in as a person's edit, which is judged as its parent was and never revised."""
    if not ensure_text(text, "The edited text").strip():
        raise InputError("The edited text is empty. Give the whole text as it should be.")
    task = task_of(fork).but(original=None, questions=parent.questions, derive_questions=False)
    started = fork.opening[0].but(task=task)
    return replace(fork, opening=(started, Heard(action="edit", text=text)))


def task_of(run: Run) -> Task:
    started = run.opening[0]
    assert isinstance(started, Started), "only a new run carries its task"
    return started.task
