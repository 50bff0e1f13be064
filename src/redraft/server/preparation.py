"""From a request to a run that is ready to go. These may be slow, so they are run in a thread."""

from dataclasses import replace

from redraft.api import history
from redraft.api.checking import ensure_text
from redraft.api.running import Run
from redraft.api.writing import stream
from redraft.errors import InputError
from redraft.loop.events import Heard
from redraft.loop.state import State
from redraft.messages import Message
from redraft.server.refusals import RefusalError
from redraft.server.run_options import RunOptions
from redraft.server.schemas import Feedback, Means, NewRun


def new(allowed: RunOptions, asked: NewRun) -> Run:
    options = allowed.for_new_run(asked.given("brief", "text"))
    return stream(asked.brief, text=asked.text, **options).prepare()


def resumed(allowed: RunOptions, run_id: str, asked: Means) -> Run:
    options = allowed.for_going_on(history.state_of(run_id).task, asked.given())
    return history.resuming(run_id, **options).prepare()


def after_feedback(allowed: RunOptions, run_id: str, asked: Feedback) -> Run:
    """The same run if it was waiting, and otherwise a fork."""
    if [asked.feedback is not None, asked.text is not None, bool(asked.accept)].count(True) != 1:
        raise InputError(Message("server.run.one_answer"))
    state = history.state_of(run_id)
    options = allowed.for_going_on(state.task, asked.given("feedback", "text", "accept"))
    if state.stopped and state.stopped.reason == "needs_input":
        options |= {"feedback": asked.feedback, "text": asked.text, "accept": bool(asked.accept)}
        return history.resuming(run_id, **options).prepare()
    if asked.accept:
        message = Message("server.run.nothing_to_accept", run=run_id)
        raise RefusalError(409, "run_not_waiting", message)
    options |= {"feedback": asked.feedback, "review": state.task.review}
    fork = history.forking(run_id, **options).prepare()
    return fork if asked.text is None else _only_checking(fork, state, asked.text)


def _only_checking(fork: Run, parent: State, text: str) -> Run:
    """The text goes in as a person's edit, which is judged as its parent was and never revised."""
    if not ensure_text(text, Message("api.name.edited_text")).strip():
        raise InputError(Message("api.empty.edited_text"))
    task = fork.task.but(original=None, questions=parent.questions, derive_questions=False)
    started = fork.opening[0].but(task=task)
    return replace(fork, opening=(started, Heard(action="edit", text=text)))
