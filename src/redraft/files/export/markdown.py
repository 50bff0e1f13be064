"""The final text, then a short report."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from redraft.files.export.wording import Wording, status
from redraft.loop.result import Result


def markdown_report(result: Result) -> str:
    say = Wording(result)
    blocks = [_with_fence_closed(result.text.rstrip()), "---"] if result.text.strip() else []
    blocks += [
        f"## {say('report')}",
        say("outcome", verdict=say.verdict(), why=say.why_it_stopped()),
        _literal(result.error or ""),
        _literal(result.summary),
        result.brief and say("labelled", label=say("brief"), text=_literal(result.brief)),
        "\n".join(_requirement_lines(result, say)),
        *(say("labelled", label=say("warning"), text=_literal(each)) for each in result.warnings),
        _literal(_footer(result, say)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _requirement_lines(result: Result, say: Wording) -> Iterator[str]:
    for requirement in result.requirements:
        text = _literal(requirement.description)
        if requirement.evidence:
            text = say("with_evidence", text=text, evidence=_literal(requirement.evidence))
        yield "- " + say(
            "requirement", status=say(f"status.{status(requirement)}"), description=text
        )


def _footer(result: Result, say: Wording) -> str:
    facts = {say("run"): result.run_id, say("recipe"): result.recipe, **say.usage()}
    return " · ".join(
        say("labelled", label=name, text=fact) for name, fact in facts.items() if fact
    )


def _literal(text: str) -> str:
    """One line, in which nothing is markup."""
    return re.sub(r"[\\`*_\[\]<~]|^[#>+-]", r"\\\g<0>", " ".join(text.split()))


def _with_fence_closed(text: str) -> str:
    """A code block that the text leaves open would swallow the report."""
    last = MarkdownIt().parse(f"{text}\n\nreport")[-1]
    return f"{text}\n{last.markup}" if last.type == "fence" else text
