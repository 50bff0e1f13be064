"""OpenTelemetry spans for runs, steps and calls. Until a tracer provider is set, none is made.

Only a program that has imported OpenTelemetry can have set one, so others never load it.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, TypeVar

from redraft.loop.events import Event
from redraft.loop.state import State
from redraft.loop.steps import Call, Step
from redraft.models.protocol import Reply, Request
from redraft.runs import span_attributes
from redraft.runs.span_attributes import Closing, Opening

if TYPE_CHECKING:
    from opentelemetry.trace import Span, Tracer

_Outcome = TypeVar("_Outcome")
# Entering it gives a function, which is to be told the outcome.
Traced = AbstractContextManager[Callable[[_Outcome], None]]

_UNTRACED = nullcontext(lambda _: None)


def run(run_id: str, state: State) -> Traced[State]:
    if tracer := _tracer():
        return _span(tracer, span_attributes.run(run_id, state.task), span_attributes.stopped)
    return _UNTRACED


def step(step: Step) -> Traced[Event]:
    if tracer := _tracer():
        return _span(tracer, span_attributes.step(step), span_attributes.performed)
    return _UNTRACED


def call(step: Call, model: str, request: Request) -> Traced[Reply]:
    if tracer := _tracer():
        return _span(tracer, span_attributes.call(step, model, request), span_attributes.replied)
    return _UNTRACED


def _tracer() -> "Tracer | None":
    if "opentelemetry.trace" not in sys.modules:
        return None
    from opentelemetry import trace

    provider = trace.get_tracer_provider()
    unset = isinstance(provider, trace.ProxyTracerProvider)
    return None if unset else provider.get_tracer("redraft")


@contextmanager
def _span(
    tracer: "Tracer", opening: Opening, closing: Callable[[_Outcome], Closing]
) -> Iterator[Callable[[_Outcome], None]]:
    from opentelemetry.trace import SpanKind

    with tracer.start_as_current_span(
        opening.name,
        kind=SpanKind.CLIENT if opening.remote else SpanKind.INTERNAL,
        attributes={name: value for name, value in opening.facts.items() if value is not None},
        # An exception's message may quote the user's text.
        record_exception=False,
        set_status_on_exception=False,
    ) as span:
        try:
            yield lambda outcome: _close(span, closing(outcome))
        except Exception as error:
            _close(span, Closing({}, error=type(error).__name__, message=str(error)))
            raise


def _close(span: "Span", closing: Closing) -> None:
    from opentelemetry.trace import StatusCode

    facts = closing.facts | {"error.type": closing.error}
    span.set_attributes({name: value for name, value in facts.items() if value is not None})
    if closing.error:
        span.set_status(
            StatusCode.ERROR, closing.message if span_attributes.text_wanted() else None
        )
