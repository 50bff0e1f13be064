"""That a draft is text, and not junk that fits the counts."""

from collections.abc import Iterator

from redraft.checks.junk import junk
from redraft.loop.evaluator import CodeEvaluator
from redraft.loop.plan import REVISIONS
from redraft.loop.steps import Inspect
from redraft.messages import Message
from redraft.requirements import Finding, Requirement, Verdict


class Junk(CodeEvaluator):
    """A first draft with junk cannot pass. A revision that adds some is rejected."""

    name = "junk"

    def measure(self, step: Inspect) -> Iterator[Verdict]:
        if step.remedy != "person" and (found := _found(step)):
            yield Requirement(id=self.name, description=Message("checks.junk.wanted")).unless(found)

    def lapses(self, step: Inspect) -> list[Finding]:
        found = _found(step) if step.remedy in (*REVISIONS, "editing") else []
        return [finding for finding in found if finding.quote not in step.base]


def _found(step: Inspect) -> list[Finding]:
    task = step.task
    return junk(step.text, brief=task.instructions, checks=task.checks, known=task.material)
