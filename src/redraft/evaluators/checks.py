"""The task's checks, and that the text is whole."""

from collections.abc import Iterator

from redraft.checks.run import requirement_of, run_checks
from redraft.loop.evaluator import CodeEvaluator
from redraft.loop.state import State
from redraft.loop.steps import Inspect
from redraft.messages import Message
from redraft.requirements import Finding, Requirement, Verdict


class Checks(CodeEvaluator):
    name = "checks"

    def requirements(self, state: State) -> Iterator[Requirement]:
        chinese = state.task.language == "zh"
        return (requirement_of(check, chinese=chinese) for check in state.task.checks)

    def measure(self, step: Inspect) -> Iterator[Verdict]:
        yield from run_checks(step.task.checks, step.text)
        if not step.whole:
            complete = Requirement(id="complete", description=Message("loop.complete.wanted"))
            message, fix = Message("loop.complete.fault"), Message("loop.complete.fix")
            yield complete.unless([Finding(requirement="", message=message, fix=fix)])
