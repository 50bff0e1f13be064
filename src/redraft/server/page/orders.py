"""What a person tells a piece of work to do. An order holds only for the text that they saw."""

from redraft.api import history
from redraft.api.running import Run
from redraft.messages import Message
from redraft.server import preparation
from redraft.server.page.timeline import timeline_of
from redraft.server.refusals import RefusalError
from redraft.server.run_queue import RunQueue
from redraft.server.schemas import Body, Feedback, Means


class Order(Body):
    seen: str  # the timeline's stamp


class Answer(Order):
    feedback: str | None = None
    text: str | None = None
    accept: bool | None = None


def answered(queue: RunQueue, run_id: str, answer: Answer) -> Run:
    _ensure_seen(queue, run_id, answer)
    return preparation.after_feedback(queue.options, run_id, Feedback(**answer.given("seen")))


def resumed(queue: RunQueue, run_id: str, order: Order) -> Run:
    """A run cannot outspend the server's budget, so work that has spent it goes on in a fork."""
    _ensure_seen(queue, run_id, order)
    state = history.state_of(run_id)
    if not (state.stopped and state.stopped.reason == "budget"):
        return preparation.resumed(queue.options, run_id, Means())
    options = queue.options.for_going_on(state.task, {}) | {"review": state.task.review}
    return history.forking(run_id, **options).prepare()


def _ensure_seen(queue: RunQueue, run_id: str, order: Order) -> None:
    timeline = timeline_of(queue.store, run_id)
    if (order.seen, run_id) != (timeline.stamp, timeline.runs[-1]):
        raise RefusalError(409, "stale", Message("page.stale"))
