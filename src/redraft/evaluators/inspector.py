"""The step that needs no model: repair a candidate in code, then measure it."""

from redraft.checks.repairs import repair
from redraft.checks.run import run_checks
from redraft.fidelity.guard import fidelity_faults
from redraft.loop import sizes
from redraft.loop.events import Checked
from redraft.loop.steps import Inspect
from redraft.requirements import Finding, Verdict
from redraft.text import structure
from redraft.text.spans import Span


def inspect(step: Inspect) -> Checked:
    task = step.task
    text, repairs = repair(step.text, task.checks) if step.repair else (step.text, ())
    size = sizes.section_tokens(task)
    sections = structure.sections(text, size) if size else []
    return Checked(
        text=text,
        repairs=repairs,
        outcomes=(*run_checks(task.checks, text), *_own_outcomes(step, text)),
        lapses=_lapses(step),
        sections=tuple(sections) or (Span(0, len(text)),),
        window=task.cast.window,
    )


def _lapses(step: Inspect) -> tuple[Finding, ...]:
    """Of the text as the model wrote it: a repair changes only what a check asked for."""
    if step.before is None:
        return ()
    # A polish may add nothing, even where the Writer was free to invent.
    polish = step.task.recipe.flow == "writer-critic"
    allowed = step.task.known_facts or (step.task.brief if polish else None)
    return fidelity_faults(
        step.before, step.text, asked=step.asked, shortening=step.may_drop, allowed=allowed
    )


def _own_outcomes(step: Inspect, text: str) -> list[Verdict]:
    """What the loop requires of any draft. A first draft has no earlier one to be rejected for."""
    outcomes = []
    if step.task.sources and step.task.recipe.flow == "verified":
        wanted = "Has no figure or link that the brief and sources lack"
        found = fidelity_faults("", text, asked=(), shortening=False, allowed=step.task.known_facts)
        outcomes.append(_outcome(wanted, [fault.but(requirement=wanted) for fault in found]))
    if not step.whole:
        wanted = "Is complete"
        fix = "Write a whole text that comes to an end."
        cut = Finding(requirement=wanted, message="The text was cut off", fix=fix)
        outcomes.append(_outcome(wanted, [cut]))
    return outcomes


def _outcome(description: str, findings: list[Finding]) -> Verdict:
    return Verdict(
        description=description,
        met=not findings,
        evidence="; ".join(finding.message for finding in findings[:3]),
        count=len(findings),
        gap=len(findings),
        findings=tuple(findings),
    )
