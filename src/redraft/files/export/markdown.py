"""The final text, then a short report."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from redraft.files.export import wording
from redraft.loop.result import Result


def markdown_report(result: Result) -> str:
    blocks = [_with_fence_closed(result.text.rstrip()), "---"] if result.text.strip() else []
    blocks += [
        "## Report",
        f"**{wording.verdict(result)}.** {wording.why_it_stopped(result)}",
        _literal(result.error or ""),
        _literal(result.summary),
        result.brief and f"Brief: {_literal(result.brief)}",
        "\n".join(_requirement_lines(result)),
        *(f"Warning: {_literal(warning)}" for warning in result.warnings),
        _literal(_footer(result)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _requirement_lines(result: Result) -> Iterator[str]:
    for requirement in result.requirements:
        evidence = f" ({_literal(requirement.evidence)})" if requirement.evidence else ""
        status = wording.status(requirement).capitalize()
        yield f"- **{status}:** {_literal(requirement.description)}{evidence}"


def _footer(result: Result) -> str:
    facts = {"Run": result.run_id, "Recipe": result.recipe, **wording.usage_figures(result.usage)}
    return " · ".join(f"{name}: {value}" for name, value in facts.items() if value)


def _literal(text: str) -> str:
    """One line, in which nothing is markup."""
    return re.sub(r"[\\`*_\[\]<~]|^[#>+-]", r"\\\g<0>", " ".join(text.split()))


def _with_fence_closed(text: str) -> str:
    """A code block that the text leaves open would swallow the report."""
    last = MarkdownIt().parse(f"{text}\n\nreport")[-1]
    return f"{text}\n{last.markup}" if last.type == "fence" else text
