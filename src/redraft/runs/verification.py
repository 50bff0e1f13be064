"""Putting a text's open claims to a Critic outside any run, in batches that fit its context."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace

from redraft.calls.exchange import record
from redraft.calls.prompting import bare_messages
from redraft.calls.reading import UnusableReplyError, json_object
from redraft.calls.reasoning import split_reasoning
from redraft.errors import ModelError
from redraft.evaluators import claim_judging
from redraft.loop.task import Task
from redraft.loop.tries import MOST_TRIES
from redraft.loop.usage import Usage
from redraft.messages import Message
from redraft.models.protocol import ContextOverflowError, Model, Reply, Request
from redraft.requirements import Claim
from redraft.runs.concurrency import for_each
from redraft.sources.evidence import language_of
from redraft.sources.passages import source_texts
from redraft.text.counting import estimate_tokens

_USUAL_WINDOW = 8192  # tokens, where the model's is unknown
_SHORT_SOURCES = 6000  # tokens; more would cost more in every call than their passages do
_INSTRUCTION_TOKENS = 400
_MOST_IN_A_CALL = 25
_AT_ONCE = 4
_PROBLEMS = {
    "stop": "claims.no_reply",
    "length": "loop.unusable.cut_off",
    "refusal": "loop.unusable.filtered",
}


class _SpentError(Exception):
    """The budget allows no further call."""


class _Unheard:
    def write(self, text: str) -> None: ...

    def reset(self, reason: str) -> None: ...


class Verification:
    """`claims` holds the verdicts so far, also after `run` has failed."""

    def __init__(self, task: Task, critic: Model, claims: Sequence[Claim]) -> None:
        self._task, self._critic, self._usage = task, critic, Usage()
        self._claims = {claim.span: claim for claim in claims}
        self._window = task.cast.window or _USUAL_WINDOW
        self._sources = source_texts(task.sources, task.brief)
        self._source_tokens = sum(estimate_tokens(source.text) for source in self._sources)
        self.warnings: list[str] = []

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(self._claims.values())

    async def run(self) -> None:
        budget, open_ = self._task.budget, claim_judging.undecided(self.claims)
        whole = bool(open_) and self._go_whole(open_)
        # One call at a time under a budget, so that at most one call overshoots it.
        at_once = 1 if budget.tokens or budget.cost or self._critic.traits.weighs else _AT_ONCE
        try:
            async with asyncio.timeout(budget.seconds):
                await for_each(
                    self._batches(open_, whole), lambda it: self._judge(it, whole), at_once
                )
        except (_SpentError, TimeoutError):
            left = len(claim_judging.undecided(self.claims))
            self.warnings.append(Message("claims.warning.budget", n=left))

    def _go_whole(self, claims: list[Claim]) -> bool:
        if self._critic.traits.weighs or self._source_tokens > self._window // 2:
            return False
        # Words find no passage in another language, so such sources go whole if they can.
        text = " ".join(claim.text for claim in claims)
        return self._source_tokens <= _SHORT_SOURCES or any(
            language_of(source.text) != language_of(text) for source in self._sources
        )

    def _batches(self, claims: list[Claim], whole: bool) -> Iterator[list[Claim]]:
        room = self._window - _INSTRUCTION_TOKENS - whole * self._source_tokens
        batch: list[Claim] = []
        size = 0
        for claim in claims:
            texts = [claim.text, *(() if whole else (each.quote for each in claim.citations))]
            tokens = sum(map(estimate_tokens, texts)) + claim_judging.REPLY_TOKENS
            if batch and (size + tokens > room or len(batch) == _MOST_IN_A_CALL):
                yield batch
                batch, size = [], 0
            batch.append(claim)
            size += tokens
        if batch:
            yield batch

    async def _judge(self, batch: list[Claim], whole: bool) -> None:
        try:
            after = await (
                self._weighed(batch) if self._critic.traits.weighs else self._asked(batch, whole)
            )
        except ContextOverflowError:
            if len(batch) == 1 and not whole:
                raise
            middle = len(batch) // 2
            for half in filter(None, (batch[:middle], batch[middle:])):
                await self._judge(half, whole=False)
            return
        self._claims |= {claim.span: claim for claim in after}
        for span in {claim.span for claim in batch} - {claim.span for claim in after}:
            del self._claims[span]

    async def _weighed(self, batch: list[Claim]) -> tuple[Claim, ...]:
        probes = claim_judging.probes(batch, self._task.language)
        reply = await self._call(Request((), probes=probes))
        return claim_judging.weighed(batch, list(map(float, reply.text.split())))

    async def _asked(self, batch: list[Claim], whole: bool) -> tuple[Claim, ...]:
        task, problem = self._task, ""
        asked = claim_judging.asking(batch, task.language, whole)
        sources = [source.text for source in self._sources if whole]
        expected = claim_judging.REPLY_TOKENS * (len(batch) + 1)
        for _ in range(MOST_TRIES):
            messages = bare_messages(task.language, "claims_alone", sources, asked, problem)
            schema = record(claims=claim_judging.SCHEMA)
            reply = await self._call(Request(messages, schema=schema, expected_tokens=expected))
            if answers := _answers(reply, messages[-1].content):
                given = (answers, batch, task.sources, task.brief, whole)
                return await asyncio.to_thread(claim_judging.judged, *given)
            problem = Message(_PROBLEMS[reply.finish])
            if reply.finish == "length" and len(batch) > 1:
                raise ContextOverflowError(problem)  # fewer claims need a shorter reply
        raise ModelError(Message("claims.error.unusable", tries=MOST_TRIES, why=problem))

    async def _call(self, request: Request) -> Reply:
        budget, usage = self._task.budget, self._usage
        cost = float("inf") if usage.cost is None else usage.cost
        if (budget.tokens and usage.tokens >= budget.tokens) or (
            budget.cost and cost >= budget.cost
        ):
            raise _SpentError
        request = replace(request, role="critic", **dict(self._task.sampling))
        reply = await self._critic.complete(request, _Unheard())
        self._usage += reply.usage
        self.warnings += reply.warnings
        return reply


def _answers(reply: Reply, prompt: str) -> list[object]:
    _, answer = split_reasoning(reply.text, prompt)
    try:
        found = json_object(answer, "claims").get("claims")
    except UnusableReplyError:
        return []
    return found if isinstance(found, list) else []
