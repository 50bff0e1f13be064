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
from redraft.models.protocol import Model, Reply, Request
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


class _Unwatched:
    def write(self, text: str) -> None: ...

    def reset(self, reason: str) -> None: ...


def diagnose(**options: Unpack[ModelOptions]) -> Iterator[Diagnosis]:
    patient: ModelOptions = {"timeout": _PATIENCE_SECONDS}
    models = open_models(REFLECTIVE.recipe, patient | validated(options, ModelOptions))
    for model in dict.fromkeys(models.by_role.values()):
        roles = tuple(role for role, its in models.by_role.items() if its is model)
        began = monotonic()
        try:
            reply = asyncio.run(_probe(model))
        except ModelError as error:
            yield Diagnosis(model.name, roles, False, (str(error),))
        else:
            notes = (f"Answered in {monotonic() - began:.1f} s.", *_notes(model, reply))
            yield Diagnosis(model.name, roles, True, notes)


async def _probe(model: Model) -> Reply:
    try:
        return await model.complete(_PROBE, _Unwatched())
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
        yield "It did not answer in JSON, so it may fail as a Critic. Name a --critic-model."
    if reply.usage.estimated:
        yield "The server reports no usage, so tokens show as unknown and budgets use estimates."
    if not model.traits.priced:
        yield "Its price is unknown, so use --budget-tokens and not --budget-cost."
    if model.traits.window is None:
        yield "Its context size is unknown. For long documents, give it with --context-tokens."
    if not model.traits.judges:
        yield "It is too small to be trusted as a Critic; `verified` runs on checks alone."
    if model.traits.languages and "zh" not in model.traits.languages:
        yield "It cannot write Chinese."
