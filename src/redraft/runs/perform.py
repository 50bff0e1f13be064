"""`perform`: one step becomes one event, by one model call or one run of the checks at most."""

import asyncio
from collections.abc import Mapping
from time import monotonic

from redraft.calls.exchange import Exchange
from redraft.calls.reading import UnusableReplyError
from redraft.calls.reasoning import split_reasoning
from redraft.calls.streaming import TokenRelay
from redraft.checks.kinds import kind_of
from redraft.checks.repairs import repair
from redraft.errors import ModelError
from redraft.evaluators.base import CriticEvaluator
from redraft.evaluators.comparison import compare
from redraft.loop import sizes
from redraft.loop.events import Checked, Event, Failed, Unusable
from redraft.loop.live import Calling, Emit, unheard
from redraft.loop.steps import (
    Call,
    Compare,
    Decide,
    Examine,
    Inspect,
    ModelStep,
    Outline,
    Step,
    Write,
)
from redraft.loop.trimming import trimmed
from redraft.loop.usage import Usage
from redraft.messages import Message, in_language
from redraft.models.hosted.failures import usage_of
from redraft.models.protocol import ContextOverflowError, Model, Reply, Request, Traits
from redraft.recipes import flow_of
from redraft.runs import tracing
from redraft.text import structure
from redraft.text.counting import estimate_tokens
from redraft.text.spans import Span
from redraft.writing import writer
from redraft.writing.joint_edits import edit_together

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
            event = await asyncio.to_thread(_inspect, step) if _is_slow(step) else _inspect(step)
        else:
            event = await _call(step, models[step.role], emit)
        ended(event)
    return in_language(event, step.language).but(
        step=step.id, elapsed=step.elapsed + monotonic() - began
    )


def _inspect(step: Inspect) -> Checked:
    task, evaluators = step.task, flow_of(step.task.recipe).by_code
    text, repairs = repair(step.text, task.checks) if step.repair else (step.text, ())
    if step.repair and task.cast.steered and step.remedy in ("draft", "fresh draft"):
        text, cuts = trimmed(text, task)
        repairs += cuts
    size = sizes.section_tokens(task)
    return Checked(
        text=text,
        repairs=repairs,
        outcomes=[verdict for each in evaluators for verdict in each.measure(step.but(text=text))],
        # Of the text as the model wrote it, since each repair has passed the guard by itself.
        lapses=[lapse for each in evaluators for lapse in each.lapses(step)],
        sections=(size and structure.sections(text, size)) or (Span(0, len(text)),),
        window=task.cast.window,
        claims=[claim for each in evaluators for claim in each.claims(step.but(text=text))],
    )


def _is_slow(step: Inspect) -> bool:
    """Whether checking could hold up the other runs on this event loop."""
    size = len(step.text) + sum(len(source.text) for source in step.task.sources)
    return size > _LONG_TEXT or any(kind_of(check).is_slow for check in step.task.checks)


async def _call(step: ModelStep, model: Model, emit: Emit) -> Event:
    exchange = _exchange(step, model.traits)
    request, limit = _request(step, exchange), step.task.budget.seconds
    is_joint = isinstance(step, Write) and step.also  # its reply is JSON, and no prose to watch
    relay = TokenRelay(step, unheard if is_joint else emit, exchange.tag)
    emit(Calling(step=step.id, role=step.role, round=step.round, job=exchange.job))
    try:
        with tracing.call(step, model.name, request) as ended:
            async with asyncio.timeout(None if limit is None else limit - step.elapsed) as deadline:
                reply = await model.complete(request, relay)
            relay.finish()
            ended(reply)
    except TimeoutError:
        if not deadline.expired():
            raise
        note = Message("loop.warning.deadline")
        return Failed(cause="deadline", message=note, usage=Usage(calls=1), warnings=(note,))
    except ContextOverflowError as error:
        return _overflowed(step, exchange, error)
    except ModelError as error:
        if exchange.optional and exchange.last_resort:
            note = Message("loop.warning.no_review", why=error.message)
            return exchange.last_resort.but(usage=usage_of(error), warnings=(note,))
        return Failed(cause="model", message=error.message, usage=usage_of(error))
    event = _read(step, exchange, reply)
    return event.but(usage=reply.usage, warnings=reply.warnings + event.warnings)


def _exchange(step: ModelStep, traits: Traits) -> Exchange:
    match step:
        case Outline():
            return writer.outline(step)
        case Write():
            return edit_together(step) if step.also else writer.write(step, traits)
        case Compare():
            return compare(step)
    (evaluator,) = (e for e in flow_of(step.task.recipe).evaluators if e.name == step.evaluator)
    assert isinstance(evaluator, CriticEvaluator)
    return evaluator.exchange(step)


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
        probes=exchange.probes,
    )


def _read(step: Call, exchange: Exchange, reply: Reply) -> Event:
    cut_off = reply.finish == "length"
    text = reply.text.encode(errors="replace").decode().replace("\r\n", "\n")
    reasoning, answer = split_reasoning(text, "".join(m.content for m in exchange.messages))
    try:
        if reply.finish == "refusal":
            raise UnusableReplyError("filtered")
        if cut_off and not answer.strip():
            raise UnusableReplyError("starved")
        return exchange.read(answer, not cut_off).but(reasoning=reasoning.strip())
    except UnusableReplyError as problem:
        if step.last_try and exchange.last_resort:
            return exchange.last_resort
        starved = cut_off and (not answer.strip() or not isinstance(step, Write))
        return Unusable(reason=problem.reason, reply=text, starved=starved)


def _overflowed(step: Call, exchange: Exchange, error: ContextOverflowError) -> Failed:
    """Plan for a smaller context if the draft can be cut finer; else say that it does not fit."""
    task = step.task
    failed = Failed(
        cause="overflow",
        message=Message("loop.error.overflow", cause=error.message),
        usage=usage_of(error),
        warnings=(error.message,),
    )
    divisible = isinstance(step, Examine | Compare) or (
        isinstance(step, Write) and step.piece.ask in ("rewrite", "replace")
    )
    assumed = task.cast.window or sum(estimate_tokens(m.content) for m in exchange.messages)
    window = error.window if error.window and error.window < assumed else assumed // 2
    smaller = task.but(cast=task.cast.but(window=window))
    finer = sizes.section_tokens(smaller) != sizes.section_tokens(task)
    return failed.but(window=window) if divisible and finer else failed
