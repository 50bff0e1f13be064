"""Runs in the journal: list, read, compare, delete, resume and fork them."""

from typing import Unpack

from redraft.api.checking import ensure_text
from redraft.api.models import RunModels, open_models, reopen_models
from redraft.api.options import Options, ResumeOptions, validated
from redraft.api.remote import RemoteMarker, RemoteRunner, runner_for
from redraft.api.running import Run, Stream, new_run_id
from redraft.api.tasks import Setup, budget_of, started, with_feedback
from redraft.errors import InputError
from redraft.evaluators.questions import about_feedback
from redraft.loop import report
from redraft.loop.events import Event, Heard, Resumed
from redraft.loop.result import Result
from redraft.loop.state import State, fold
from redraft.messages import Message
from redraft.recipes import flow_of
from redraft.runs.journal import RunEntry, open_journal
from redraft.runs.originals import begin_with_original, original_of
from redraft.runs.runner import ensure_waiting

_UNFINISHED = ("cancelled", "model_failed", "critic_failed")


def list_runs(limit: int = 20) -> list[RunEntry]:
    """The latest runs, newest first."""
    return open_journal().latest(limit)


def show(run_id: str) -> Result:
    """A run's result, as far as it has come."""
    return report.result(run_id, state_of(run_id))


def delete(run_id: str) -> None:
    open_journal().delete(ensure_text(run_id, Message("runs.id")))
    RemoteMarker(run_id).forget()


def resume(
    run_id: str,
    *,
    feedback: str | None = None,
    text: str | None = None,
    accept: bool = False,
    **options: Unpack[ResumeOptions],
) -> Result:
    """Go on with a run. One that waits for a person takes feedback, an edited text, or `accept`."""
    return resuming(run_id, feedback=feedback, text=text, accept=accept, **options).result()


def fork(
    parent_id: str,
    /,
    *,
    draft: int | None = None,
    feedback: str | None = None,
    **options: Unpack[Options],
) -> Result:
    """A new run from a draft of another (its best, unless named), which stays as it is."""
    return forking(parent_id, draft=draft, feedback=feedback, **options).result()


def resuming(
    run_id: str,
    *,
    feedback: str | None = None,
    text: str | None = None,
    accept: bool = False,
    **options: Unpack[ResumeOptions],
) -> Stream:
    def prepare() -> Run:
        given = validated(options, ResumeOptions)
        runner = runner_for(ensure_text(run_id, Message("runs.id")), given)
        if isinstance(runner, RemoteRunner):
            runner.catch_up(run_id)
        state = state_of(run_id)
        opening: tuple[Event, ...] = answer_of(run_id, state, feedback, text, accept)
        budget, models = budget_of(given, state.task.budget), RunModels(state.task.cast, {})
        if (opening and not accept) or can_go_on(state, new_budget=budget != state.task.budget):
            models = reopen_models(state.task.cast, given)
            models.ensure_priced(budget)
            opening += (Resumed(cast=models.cast, budget=budget),)
        return Run(run_id, opening, models, runner)

    return Stream(prepare)


def forking(
    parent_id: str,
    /,
    *,
    draft: int | None = None,
    feedback: str | None = None,
    **options: Unpack[Options],
) -> Stream:
    def prepare() -> Run:
        given, state = validated(options, Options), state_of(parent_id)
        run_id, parent = new_run_id(given.get("run_id")), state.task
        setup = Setup.of(given, parent)
        flow = flow_of(setup.recipe)
        same_flow = flow is flow_of(parent.recipe)
        inherited = [check for check in parent.checks if flow.reader or not check.quote]
        found = [*inherited, *(() if same_flow else flow.checks_in(parent.brief))]
        task, text = (
            setup.task_with(parent.brief, parent.language, found),
            _text_to_fork(state, parent_id, draft),
        )
        task = task.but(
            original=text,
            own_text=parent.own_text,
            markup=parent.markup,
            forked_from=parent_id,
            dropped=tuple(dict.fromkeys(parent.dropped + task.dropped)),
            withdrawn=tuple(dict.fromkeys(parent.withdrawn + task.withdrawn)),
            feedback=parent.feedback,
            answered=len(parent.feedback),
        )
        if feedback is not None:
            task = task.with_checks(with_feedback(task, feedback, text))
            task = task.but(feedback=(*task.feedback, feedback.strip()))
        if same_flow and setup.recipe.critics == parent.recipe.critics:
            models = reopen_models(parent.cast, given)
        else:  # other roles are to be played
            remembered: Options = {"model": parent.cast.models["writer"]}
            remembered["base_url"] = parent.cast.base_url
            models = open_models(setup.recipe, remembered | given)
        opening = started(task, models, setup.warnings)
        run = Run(run_id, (opening,), models, runner_for(run_id, given), given.get("output"))
        begin_with_original(run_id, original_of(parent_id))
        return run

    return Stream(prepare)


def _text_to_fork(state: State, run_id: str, draft: int | None) -> str:
    """A run that stopped before its first draft still has the text that it was given."""
    result = report.result(run_id, state)
    given = (state.rounds and state.current.plan.given) or state.task.original
    return given if given and draft is None and not result.drafts else draft_text(result, draft)


def state_of(run_id: str) -> State:
    return fold(open_journal().events(ensure_text(run_id, Message("runs.id"))).values())


def can_go_on(state: State, *, new_budget: bool) -> bool:
    reason = state.stopped.reason if state.stopped else "cancelled"
    return reason in _UNFINISHED or (reason == "budget" and new_budget)


def draft_text(result: Result, number: int | None) -> str:
    """The text of a numbered draft or, without a number, the run's final text."""
    if not result.drafts:
        raise InputError(Message("runs.no_draft", run=result.run_id))
    if number is None:
        return result.text
    if not 0 <= number < len(result.drafts):
        last = len(result.drafts) - 1
        raise InputError(Message("runs.no_such_draft", run=result.run_id, number=number, last=last))
    return result.drafts[number].text


def answer_of(
    run_id: str, state: State, feedback: str | None, text: str | None, accept: bool
) -> tuple[Heard, ...]:
    said = [Heard(action="accept")] if accept else []
    if feedback is not None:
        checks = with_feedback(state.task, feedback, report.shown_text(state))
        questions = about_feedback(state.task.but(checks=checks), feedback.strip())
        said.append(
            Heard(action="feedback", text=feedback.strip(), checks=checks, questions=questions)
        )
    if text is not None:
        if not ensure_text(text, Message("runs.edited_text")).strip():
            raise InputError(Message("runs.empty_edit"))
        said.append(Heard(action="edit", text=text))
    if len(said) > 1:
        raise InputError(Message("runs.one_answer"))
    if said:
        ensure_waiting(run_id, state)
    return tuple(said)
