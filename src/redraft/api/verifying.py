"""Checking the claims of any text against its sources. No run is started, and nothing is stored."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, Unpack

from redraft.api.checking import ensure_text, language_for
from redraft.api.models import RunModels, open_models, with_default_models
from redraft.api.options import Options, ResumeOptions, validated
from redraft.api.running import watched
from redraft.api.tasks import Setup
from redraft.errors import InputError, ModelError
from redraft.files.settings import ensure_known
from redraft.loop.result import Report, Requirement
from redraft.loop.task import Cast, Task
from redraft.messages import Language, Message, plain, worded
from redraft.requirements import Claim, Finding
from redraft.runs.verification import Verification
from redraft.sources.claims import find
from redraft.text.document import parsed

_VERDICTS = ("supported", "unsupported", "contradicted", "unverified")


class VerifyOptions(ResumeOptions, total=False):
    sources: Sequence[Any] | None  # each a file's path, or a Source
    encoding: str | None
    temperature: float | None
    max_tokens: int | None
    seed: int | None


def verify(text: str, *, brief: str = "", **options: Unpack[VerifyOptions]) -> Report:
    """Each statement of fact in the text, with a verdict and citations.

    The facts of `brief` count as a source. With `critic_model="none"`, code checks what it can and
    the rest is unverified. If the model fails, the error's `result` is the report so far.
    """
    task, models, warnings = _prepare(text, brief, options)

    async def work(put: Callable[[Report], None]) -> None:
        put(await _report(text, task, models, warnings))

    (report,) = watched(work)
    return report


async def averify(text: str, *, brief: str = "", **options: Unpack[VerifyOptions]) -> Report:
    return await _report(text, *await asyncio.to_thread(_prepare, text, brief, options))


def _prepare(text: str, brief: str, given: VerifyOptions) -> tuple[Task, RunModels, list[str]]:
    ensure_known(given, VerifyOptions.__annotations__, "verify")
    # Its calls are made here, whatever runs may be handed to.
    named: Any = {**given, "recipe": "verified"}
    options: Options = validated(named, Options) | {"runner": None}
    if not ensure_text(text, Message("api.name.text")).strip():
        raise InputError(Message("claims.error.no_text"))
    brief, setup = ensure_text(brief, Message("api.name.brief")), Setup.of(options)
    if not (setup.sources or brief.strip()):
        raise InputError(Message("claims.error.no_source"))
    task = setup.task_with(brief, language_for(brief, text), ())
    models = _critic(task, options)
    models.ensure_priced(task.budget)
    warnings = [*setup.warnings, *parsed(text).warnings, *models.warnings]
    return task.but(cast=models.cast), models, warnings


def _critic(task: Task, options: Options) -> RunModels:
    """No other role's model is opened, since one may be a download."""
    named: Any = with_default_models(options)
    critic = named.get("critic_model", named["model"])
    if critic == "none":
        return RunModels(Cast(models={}), {})
    models = open_models(task.recipe, named | {"model": critic, "reviser_model": critic})
    return models.without(models.by_role.keys() - {"critic"})


async def _report(text: str, task: Task, models: RunModels, warnings: list[str]) -> Report:
    try:
        claims = await asyncio.to_thread(find, text, task.sources, task.brief)
        if not (critic := models.by_role.get("critic")):
            return _summed_up(claims, warnings, task.language)
        verification = Verification(task, critic, claims)
        try:
            await verification.run()
        except ModelError as error:
            so_far = _summed_up(verification.claims, warnings, task.language)
            raise ModelError(worded(error.message, task.language), so_far) from None
        return _summed_up(verification.claims, warnings + verification.warnings, task.language)
    finally:
        await models.aclose()


def _summed_up(claims: tuple[Claim, ...], warnings: list[str], language: Language) -> Report:
    description = Message("claims.requirement")
    findings = tuple(
        Finding(
            requirement=description,
            requirement_id="claims",
            message=claim.reason,
            quote=claim.text,
            span=claim.span,
        )
        for claim in claims
        if claim.is_at_fault
    )
    verdicts: list[str] = [claim.verdict for claim in claims]
    counts = {name: verdicts.count(name) for name in _VERDICTS}
    requirement = Requirement(
        id="claims",
        description=description,
        by="critic",
        met=False if findings else None if counts["unverified"] else True,
        evidence=Message("claims.tally", n=len(claims), **counts),
        findings=findings,
    )
    report = Report(
        passed=not findings,
        requirements=(requirement,),
        warnings=tuple(dict.fromkeys(warnings)),
        claims=claims,
    )
    return plain(report, language)
