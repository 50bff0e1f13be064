"""The work of each stage: the steps that the current round still needs, or none."""

from redraft.loop import edits, sizes, tries, verdicts
from redraft.loop.events import Planned, Ruled
from redraft.loop.flow import flow_of
from redraft.loop.plan import REVISIONS, Piece
from redraft.loop.state import State
from redraft.loop.steps import Decide, Inspect, Outline, PastDraft, Step, Write
from redraft.messages import Message
from redraft.text.counting import count_words, estimate_tokens

_MOST_TOGETHER = 40  # edits in one call
_TOKENS_FOR_A_FAULT = 80


def over_budget(state: State) -> bool:
    budget, usage = state.task.budget, state.usage
    # A cost that has become unknown cannot be shown to be within its limit.
    cost = float("inf") if usage.cost is None else usage.cost
    limits = ((budget.tokens, usage.tokens), (budget.cost, cost), (budget.seconds, state.elapsed))
    return any(limit is not None and spent >= limit for limit, spent in limits)


def read_brief(state: State) -> list[Step]:
    evaluators = flow_of(state.task.recipe).by_model
    return [step for evaluator in evaluators for step in evaluator.opening_steps(state)]


def begin_round(state: State, stage: str) -> list[Step]:
    remedies = flow_of(state.task.recipe).remedies
    if not state.rounds and state.outline is None:
        sections = remedies.sections_wanted(state)
        if sections > 1:
            return [Outline(**tries.call(state, "outline", "writer"), sections=sections)]
    decision = Planned(plan=remedies.plan(state, stage))
    return [Decide(**tries.order(state, "next"), decision=decision)]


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
        and tries.may_try(state, f"write.{index:03}")
    ]
    if joint := _write_together(state, dict(wanted)):
        return joint
    # A section needs those before it; edits are independent.
    together = 1 if wanted and wanted[0][1].ask == "section" else len(wanted)
    return [_write(state, index, piece) for index, piece in wanted[:together]]


def _write_together(state: State, wanted: dict[int, Piece]) -> list[Step]:
    """One try at the plan's edits in a few calls. What that leaves is asked for piece by piece."""
    plan = state.current.plan
    if not plan.together:
        return []
    room, groups = sizes.section_tokens(state.task), [dict[int, Piece]()]
    used, base = 0, _base_text(state)
    for index, piece in enumerate(plan.pieces):
        if piece.ask == "replace":
            size = _TOKENS_FOR_A_FAULT + estimate_tokens(piece.span.of(base))
            if len(groups[-1]) == _MOST_TOGETHER or (room and used + size > room):
                groups.append({})
                used = 0
            groups[-1][index] = piece
            used += size
    steps: list[Step] = []
    for (first, piece), *others in (group.items() for group in groups if len(group) > 1):
        if first in wanted and not tries.made(state, name := f"edits.{first:03}"):
            order = tries.order(state, name)
            steps.append(_write(state, first, piece).but(**order, also=dict(others)))
    return steps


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
        total, count = sizes.word_target(task.checks, task.brief) or 0, len(plan.pieces)
        share = (total - count_words(base)) // (count - index)
        piece = piece.but(words=min(max(share, total // count // 2), sizes.reply_words(task)))
    review = None if plan.base is None else state.rounds[plan.base].review
    earlier = [r for n, r in enumerate(state.rounds[:-1]) if r.checked and n != plan.base]
    return Write(
        **tries.call(state, f"write.{index:03}", "writer" if plan.base is None else plan.stage),
        index=index,
        piece=piece,
        base=base,
        may_drop=plan.may_drop,
        so_far=round_.written[index].text if index in round_.written else "",
        outline=state.outline or (),
        strengths=review.strengths if review else (),
        setback=_setback(state),
        edits=len(plan.pieces),
        history=tuple(
            PastDraft(text=r.text, findings=verdicts.findings(state, r))
            for r in earlier
            if task.recipe.history
        ),
    )


def _setback(state: State) -> str:
    """Why a model's last attempt at the same job was rejected, if there was one."""
    attempts = state.rounds[state.heard_at :][-2:]
    if len(attempts) < 2 or not all(it.plan.remedy in (*REVISIONS, "editing") for it in attempts):
        return ""
    ruling = attempts[0].ruling
    return ruling.reason if ruling and not ruling.kept else ""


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
        reason = Message("loop.outgrown") if _outgrown(state) else tries.last_problem(state)
        rejected = Ruled(kept=False, reason=reason)
        return [] if first else [Decide(**tries.order(state, "rule"), decision=rejected)]
    changes = [(plan.pieces[n].span, plan.pieces[n].lead + w.text) for n, w in usable.items()]
    step = Inspect(
        **tries.order(state, "inspect"),
        task=task,
        text=edits.applied(base, changes),
        whole=whole,
        repair=flow_of(task.recipe).remedies.targeted and not (plan.given or task.markup),
        remedy=plan.remedy,
        base=base,
        asked=tuple(finding for piece in plan.pieces for finding in piece.findings),
        may_drop=plan.may_drop,
    )
    return [step]


def rule(state: State) -> list[Step]:
    undecided = state.current.checked and not state.current.ruling
    decision = flow_of(state.task.recipe).selection.ruling(state) if undecided else None
    return [Decide(**tries.order(state, "rule"), decision=decision)] if decision else []


def evaluate(state: State) -> list[Step]:
    evaluators = flow_of(state.task.recipe).by_model if state.current.checked else ()
    return [step for evaluator in evaluators for step in evaluator.steps(state)]


def compare(state: State) -> list[Step]:
    return flow_of(state.task.recipe).selection.steps(state)
