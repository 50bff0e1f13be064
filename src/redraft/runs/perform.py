"""`perform`: one step becomes one event, by one model call or one run of the checks at most."""

import asyncio
from collections.abc import Mapping
from time import monotonic

from redraft.calls.exchange import Exchange
from redraft.calls.reading import UnusableReplyError
from redraft.calls.streaming import TokenRelay
from redraft.checks.validation import OUTSIDE_CODE
from redraft.errors import ModelError
from redraft.evaluators import critic
from redraft.evaluators.inspector import inspect
from redraft.loop import sizes
from redraft.loop.events import Event, Failed, Unusable
from redraft.loop.live import Calling, Emit
from redraft.loop.steps import (
    Ask,
    Call,
    Compare,
    Decide,
    Examine,
    Inspect,
    ModelStep,
    Outline,
    Review,
    Step,
    Write,
)
from redraft.loop.usage import Usage
from redraft.models.hosted.failures import usage_of
from redraft.models.protocol import ContextOverflowError, Model, Reply, Request, Traits
from redraft.runs import tracing
from redraft.text.counting import estimate_tokens
from redraft.writing import writer
from redraft.writing.unwrapping import without_reasoning

_ROOM_FACTOR = 4  # by which the token cap grows each time that reasoning has used it all
_ROOM_TO_REASON = 4096
_MOST_ROOM = 32_768
_LONG_TEXT = 20_000  # characters


async def perform(step: Step, models: Mapping[str, Model], emit: Emit) -> Event:
    """Do the step. A model's failure is an event too, so that every host treats it alike."""
    began = monotonic()
    event: Event
    with tracing.step(step) as ended:
        if isinstance(step, Decide):
            event = step.decision
        elif isinstance(step, Inspect):
            event = await asyncio.to_thread(inspect, step) if _is_slow(step) else inspect(step)
        else:
            event = await _call(step, models[step.role], emit)
        ended(event)
    return event.but(step=step.id, elapsed=step.elapsed + monotonic() - began)


def _is_slow(step: Inspect) -> bool:
    """Whether checking could hold up the other runs on this event loop."""
    outside = any(check.count in (*OUTSIDE_CODE, "pattern") for check in step.task.checks)
    return outside or len(step.text) > _LONG_TEXT


async def _call(step: ModelStep, model: Model, emit: Emit) -> Event:
    exchange = _exchange(step, model.traits)
    request, limit = _request(step, exchange), step.task.budget.seconds
    emit(Calling(step=step.id, role=step.role, round=step.round, job=exchange.job))
    try:
        with tracing.call(step, model.name, request) as ended:
            async with asyncio.timeout(None if limit is None else limit - step.elapsed) as deadline:
                reply = await model.complete(request, TokenRelay(step, emit))
            ended(reply)
    except TimeoutError:
        if not deadline.expired():
            raise
        note = "The time budget ran out during a call, whose tokens and cost are not counted."
        return Failed(cause="deadline", message=note, usage=Usage(calls=1), warnings=(note,))
    except ContextOverflowError as error:
        return _overflowed(step, exchange, error)
    except ModelError as error:
        return Failed(cause="model", message=str(error), usage=usage_of(error))
    event = _read(step, exchange, reply)
    return event.but(usage=reply.usage, warnings=reply.warnings + event.warnings)


def _exchange(step: ModelStep, traits: Traits) -> Exchange:
    match step:
        case Ask():
            return critic.ask(step)
        case Outline():
            return writer.outline(step)
        case Write():
            return writer.write(step, traits)
        case Review():
            return critic.review(step)
        case Examine():
            return critic.examine(step)
        case Compare():
            return critic.compare(step)


def _request(step: Call, exchange: Exchange) -> Request:
    sampling = step.task.sampling
    cap = sampling.max_tokens
    if step.room:
        start = cap or max(_ROOM_TO_REASON, exchange.expected_tokens)
        cap = max(start, min(_MOST_ROOM, start * _ROOM_FACTOR**step.room))
    return Request(
        messages=exchange.messages,
        role=step.role.partition(":")[0],
        schema=exchange.schema,
        temperature=sampling.temperature,
        max_tokens=cap,
        seed=None if sampling.seed is None else sampling.seed + step.variation,
        expected_tokens=exchange.expected_tokens,
        steering=exchange.steering,
    )


def _read(step: Call, exchange: Exchange, reply: Reply) -> Event:
    cut_off = reply.finish == "length"
    text = reply.text.encode(errors="replace").decode().replace("\r\n", "\n")
    answer = without_reasoning(text)
    try:
        if reply.finish == "refusal":
            raise UnusableReplyError("the model refused, or a content filter stopped it")
        if cut_off and not answer.strip():
            raise UnusableReplyError("the token cap was used up before any answer")
        # White space at the edges matters where a cut-off reply is continued.
        return exchange.read(text if answer.strip() == text.strip() else answer, not cut_off)
    except UnusableReplyError as problem:
        if step.last_try and exchange.last_resort:
            return exchange.last_resort
        starved = cut_off and (not answer.strip() or not isinstance(step, Write))
        return Unusable(reason=str(problem).rstrip("."), starved=starved)


def _overflowed(step: Call, exchange: Exchange, error: ContextOverflowError) -> Failed:
    """Plan for a smaller context if the draft can be cut finer; else say that it does not fit."""
    task = step.task
    failed = Failed(
        cause="overflow",
        message=f"The text does not fit the model's context. {error} "
        "Shorten the brief or sources, or name a model with a larger context.",
        usage=usage_of(error),
        warnings=(str(error),),
    )
    divisible = isinstance(step, Examine | Compare) or (
        isinstance(step, Write) and step.piece.ask in ("rewrite", "replace")
    )
    assumed = task.cast.window or sum(estimate_tokens(m.content) for m in exchange.messages)
    window = error.window if error.window and error.window < assumed else assumed // 2
    smaller = task.but(cast=task.cast.but(window=window))
    finer = sizes.section_tokens(smaller) != sizes.section_tokens(task)
    return failed.but(window=window) if divisible and finer else failed
