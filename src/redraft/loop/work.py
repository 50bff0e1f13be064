"""The work of each stage: the steps that the current round still needs, or none."""

from typing import Any

from redraft.loop import remedies, selection, sizes, verdicts
from redraft.loop.events import Planned, Ruled
from redraft.loop.plan import REVISIONS, Piece
from redraft.loop.state import State
from redraft.loop.steps import (
    Ask,
    Compare,
    Decide,
    Examine,
    Inspect,
    Outline,
    PastDraft,
    Review,
    Step,
    Write,
)
from redraft.text.counting import count_words
from redraft.text.spans import spliced

MOST_TRIES = 3  # calls for one job: the first, then asking again or continuing


def _job(state: State, name: str) -> str:
    return f"{len(state.rounds) - 1:03}.{name}" if state.rounds else name


def _may_try(state: State, name: str) -> bool:
    return state.tries.get(_job(state, name), 0) < MOST_TRIES


def _order(state: State, name: str) -> dict[str, Any]:
    job = _job(state, name)
    return {
        "id": f"{job}#{state.tries.get(job, 0)}",
        "round": state.revisions(),
        "elapsed": state.elapsed,
    }


def _call(state: State, name: str, role: str) -> dict[str, Any]:
    job = _job(state, name)
    tries = state.tries.get(job, 0)
    setbacks = sum(bool(round_.ruling and not round_.ruling.kept) for round_ in state.rounds)
    fresh = sum(round_.plan.remedy == "fresh draft" for round_ in state.rounds)
    return _order(state, name) | {
        "task": state.task,
        "role": role,
        "last_try": tries + 1 >= MOST_TRIES,
        "problem": state.problems.get(job, ""),
        "room": state.room,
        "variation": tries + MOST_TRIES * (setbacks + fresh),
    }


def last_problem(state: State) -> str:
    """Why this round's latest unusable reply was no use."""
    prefix = _job(state, "")
    problems = [why for job, why in state.problems.items() if job.startswith(prefix)]
    return problems[-1] if problems else "the reply was cut off or incomplete"


def over_budget(state: State) -> bool:
    budget, usage = state.task.budget, state.usage
    # A cost that has become unknown cannot be shown to be within its limit.
    cost = float("inf") if usage.cost is None else usage.cost
    limits = ((budget.tokens, usage.tokens), (budget.cost, cost), (budget.seconds, state.elapsed))
    return any(limit is not None and spent >= limit for limit, spent in limits)


def ask(state: State) -> list[Step]:
    wanted = state.task.derive_questions and not state.questioned
    return [Ask(**_call(state, "questions", "critic"))] if wanted else []


def begin_round(state: State, stage: str) -> list[Step]:
    if not state.rounds and state.outline is None:
        sections = remedies.sections_wanted(state)
        if sections > 1:
            return [Outline(**_call(state, "outline", "writer"), sections=sections)]
    decision = Planned(plan=remedies.plan(state, stage))
    return [Decide(**_order(state, "next"), decision=decision)]


def write(state: State) -> list[Step]:
    round_ = state.current
    if round_.checked or round_.ruling or _outgrown(state):
        return []
    # With no budget left, what has been paid for is still checked and may be kept.
    if round_.written and over_budget(state):
        return []
    wanted = [
        (index, piece)
        for index, piece in enumerate(round_.plan.pieces)
        if not (index in round_.written and round_.written[index].whole)
        and _may_try(state, f"write.{index:03}")
    ]
    # A section needs those before it; edits are independent.
    together = 1 if wanted and wanted[0][1].ask == "section" else len(wanted)
    return [_write(state, index, piece) for index, piece in wanted[:together]]


def _outgrown(state: State) -> bool:
    """The revision was planned for a context that the model turned out not to have."""
    round_ = state.current
    return round_.plan.base is not None and round_.window != state.task.cast.window


def _write(state: State, index: int, piece: Piece) -> Write:
    round_, task = state.current, state.task
    plan, base = round_.plan, _base_text(state)
    if piece.ask == "section":
        base = "\n\n".join(wrote.text for n, wrote in round_.written.items() if n < index)
        # Each section makes up for the length of those before it.
        total, count = sizes.word_target(task.checks) or 0, len(plan.pieces)
        share = (total - count_words(base)) // (count - index)
        piece = piece.but(words=min(max(share, total // count // 2), sizes.reply_words(task)))
    review = None if plan.base is None else state.rounds[plan.base].review
    last = state.rounds[-2].ruling if len(state.rounds) > 1 else None
    earlier = [r for n, r in enumerate(state.rounds[:-1]) if r.checked and n != plan.base]
    return Write(
        **_call(state, f"write.{index:03}", "writer" if plan.base is None else plan.stage),
        index=index,
        piece=piece,
        base=base,
        guarded=task.recipe.flow == "verified",
        may_drop=plan.may_drop,
        so_far=round_.written[index].text if index in round_.written else "",
        outline=state.outline or (),
        strengths=review.strengths if review else (),
        setback=last.reason if last and not last.kept and plan.remedy in REVISIONS else "",
        history=tuple(
            PastDraft(text=r.text, findings=verdicts.findings(state, r))
            for r in earlier
            if task.recipe.history
        ),
    )


def _base_text(state: State) -> str:
    plan = state.current.plan
    return plan.given if plan.base is None else state.rounds[plan.base].text


def inspect(state: State) -> list[Step]:
    round_, task = state.current, state.task
    plan, base = round_.plan, _base_text(state)
    measured = round_.checked and round_.checked.window == task.cast.window
    if measured or (round_.ruling and not round_.ruling.kept):
        return []
    first = state.best in (None, len(state.rounds) - 1)
    done = {index: wrote for index, wrote in sorted(round_.written.items()) if wrote.whole}
    whole = plan.base is not None or len(done) == len(plan.pieces)
    # Part of a text is better than nothing, but it never replaces a draft.
    usable = dict(sorted(round_.written.items())) if first and plan.base is None else done
    if plan.pieces and not (usable and (whole or first)):
        reason = "it did not fit the model's context" if _outgrown(state) else last_problem(state)
        rejected = Ruled(kept=False, reason=reason)
        return [] if first else [Decide(**_order(state, "rule"), decision=rejected)]
    edits = [(plan.pieces[n].span, plan.pieces[n].lead + w.text) for n, w in usable.items()]
    verified = task.recipe.flow == "verified"
    guarded = plan.remedy == "polish" or (verified and plan.remedy in REVISIONS)
    step = Inspect(
        **_order(state, "inspect"),
        task=task,
        text=spliced(base, edits),
        whole=whole,
        repair=verified and not plan.given,
        before=base if guarded else None,
        asked=tuple(finding for piece in plan.pieces for finding in piece.findings),
        may_drop=plan.may_drop,
    )
    return [step]


def rule(state: State) -> list[Step]:
    undecided = state.current.checked and not state.current.ruling
    decision = selection.ruling(state) if undecided else None
    return [Decide(**_order(state, "rule"), decision=decision)] if decision else []


def review_owed(state: State) -> bool:
    round_ = state.current
    if not (round_.checked and verdicts.has_critic(state)):
        return False
    if state.task.recipe.flow != "verified":
        return round_.review is None
    return any(answer.met is None for answer in verdicts.answers(state, round_))


def review(state: State) -> list[Step]:
    if not (review_owed(state) and _may_try(state, "review")):
        return []
    step = Review(
        **_call(state, "review", "critic"),
        text=state.current.text,
        findings=verdicts.findings(state, state.current),
        revisions_owed=verdicts.revisions_owed(state),
    )
    return [step]


def examine(state: State) -> list[Step]:
    checked = state.current.checked
    assert checked, "only a draft reaches the Critic"
    steps: list[Step] = []
    for role in state.task.critics:
        for index, section in enumerate(checked.sections):
            known = state.answers.get(section.of(checked.text), {})
            unanswered = tuple(q for q in state.questions if q.role == role and q.text not in known)
            name = f"{role}.{index:03}"
            if unanswered and _may_try(state, name):
                call = _call(state, name, role)
                parts = {"text": checked.text, "section": index, "sections": checked.sections}
                steps.append(Examine(**call, **parts, questions=unanswered))
    return steps


def compare(state: State) -> list[Step]:
    """Judges favour what they read first, so the candidate must win in both places."""
    round_, best = state.current, state.best_round
    if round_.ruling or best is None or review_owed(state):
        return []
    names = {first: f"compare.{'ab' if first else 'ba'}" for first in (True, False)}
    return [
        Compare(
            **_call(state, name, state.task.critics[0]),
            best=best.text,
            candidate=round_.text,
            candidate_first=first,
        )
        for first, name in names.items()
        if first not in round_.wins and _may_try(state, name)
    ]
