"""One small call to each configured model, to see whether it works."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from time import monotonic
from typing import Unpack

from redraft.api.models import open_models
from redraft.api.options import ModelOptions, validated
from redraft.calls.exchange import record
from redraft.calls.reading import UnusableReplyError, json_object
from redraft.calls.request import ChatMessage
from redraft.errors import ModelError
from redraft.messages import Message
from redraft.models.protocol import Model, Reply, Request, Unwatched
from redraft.recipes import REFLECTIVE

_PATIENCE_SECONDS = 30
_PROBE = Request(
    messages=(ChatMessage("user", 'Reply with this JSON alone: {"ready": true}'),),
    role="critic",
    schema=record(ready={"type": "boolean"}),
    expected_tokens=50,
)


@dataclass(frozen=True)
class Diagnosis:
    model: str
    roles: tuple[str, ...]
    works: bool
    notes: tuple[str, ...]


def diagnose(**options: Unpack[ModelOptions]) -> Iterator[Diagnosis]:
    patient: ModelOptions = {"timeout": _PATIENCE_SECONDS}
    models = open_models(REFLECTIVE.recipe, patient | validated(options, ModelOptions))
    for model in dict.fromkeys(models.by_role.values()):
        roles = tuple(role for role, its in models.by_role.items() if its is model)
        began = monotonic()
        try:
            reply = asyncio.run(_probe(model))
        except ModelError as error:
            yield Diagnosis(model.name, roles, False, (error.message,))
        else:
            answered = Message("models.doctor.answered", seconds=monotonic() - began)
            yield Diagnosis(model.name, roles, True, (answered, *_notes(model, reply)))


async def _probe(model: Model) -> Reply:
    try:
        return await model.complete(_PROBE, Unwatched())
    finally:
        await model.aclose()


def _notes(model: Model, reply: Reply) -> Iterator[str]:
    yield from reply.warnings
    if model.traits.notice:
        yield model.traits.notice
    try:
        readable = bool(json_object(reply.text, "ready"))
    except UnusableReplyError:
        readable = False
    if not readable:
        yield Message("models.doctor.no_json")
    if reply.usage.estimated:
        yield Message("models.doctor.no_usage")
    if not model.traits.priced:
        yield Message("models.doctor.no_price")
    if model.traits.window is None:
        yield Message("models.doctor.no_window")
    if not model.traits.judges:
        yield Message("models.doctor.no_judge")
    if model.traits.languages and "zh" not in model.traits.languages:
        yield Message("models.doctor.no_chinese")
