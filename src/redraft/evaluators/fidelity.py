"""The fidelity guard in the loop: what a change must keep, and where figures must come from."""

from collections.abc import Iterable, Iterator

from redraft.fidelity.given import altered, invented_contacts
from redraft.fidelity.guard import fidelity_faults
from redraft.loop.evaluator import CodeEvaluator
from redraft.loop.plan import Remedy
from redraft.loop.steps import Inspect
from redraft.messages import Message
from redraft.requirements import Finding, Requirement, Verdict
from redraft.text.counting import count_words

_LONGEST_BRIEF = 200  # words; a longer one holds material, most of which a text leaves out


class Fidelity(CodeEvaluator):
    """Rejects a candidate of these remedies if it loses or alters what its base had."""

    name = "fidelity"

    def __init__(self, *remedies: Remedy) -> None:
        self._remedies = remedies

    def lapses(self, step: Inspect) -> Iterable[Finding]:
        if step.remedy not in self._remedies:
            return ()
        task = step.task
        # A polish may add nothing, even where the Writer was free to invent.
        allowed = task.known_facts or (task.brief if step.remedy in ("polish", "editing") else None)
        return fidelity_faults(
            step.base,
            step.text,
            asked=step.asked,
            shortening=step.may_drop,
            allowed=allowed,
            own_text=task.own_text,
            brief=task.instructions,
        )


class GivenFacts(CodeEvaluator):
    """A draft that alters one of the brief's dates, times or amounts cannot pass.

    Nor can a small model's draft that sends the reader to an address or a number of its own making.
    """

    name = "given"

    def measure(self, step: Inspect) -> Iterator[Verdict]:
        task = step.task
        # A brief for a user's own text, feedback and sources may all overrule a figure.
        if (
            task.material
            or task.feedback
            or step.remedy == "person"
            or count_words(task.brief) > _LONGEST_BRIEF
        ):
            return
        found = [
            Finding(
                requirement="",
                message=Message("loop.given.fault", given=given, written=span.of(step.text)),
                fix=Message("loop.given.fix", given=given),
                quote=span.of(step.text),
                span=span,
            )
            for given, span in altered(task.brief, step.text)
        ]
        if task.cast.steered and task.has_its_content:
            found += [
                Finding(
                    requirement="",
                    message=Message("loop.given.contact", written=span.of(step.text)),
                    fix=Message("loop.given.no_contact"),
                    quote=span.of(step.text),
                    span=span,
                )
                for span in invented_contacts(task.brief, step.text)
            ]
        if found:
            yield Requirement(id=self.name, description=Message("loop.given.wanted")).unless(found)


class SourcedFigures(CodeEvaluator):
    """A first draft has no earlier one to be rejected for, so an invented figure fails it."""

    name = "sourced"

    def measure(self, step: Inspect) -> Iterator[Verdict]:
        if step.task.sources:
            known = step.task.known_facts
            found = fidelity_faults("", step.text, asked=(), shortening=False, allowed=known)
            wanted = Requirement(id=self.name, description=Message("loop.sourced"))
            yield wanted.unless([fault.but(requirement="") for fault in found])
