"""A tool's answer: the object that `--json` prints, and the same in words for a model to read."""

from collections.abc import Iterator

from mcp.types import CallToolResult, TextContent

from redraft.errors import RedraftError
from redraft.files.export.wording import status
from redraft.loop.result import Report, Result

_MOST_FINDINGS = 20  # of one requirement, in words; the object has them all


def reply(found: Result | Report) -> CallToolResult:
    """The text has a block of its own, so that it can be used as it is."""
    verdict = "\n".join(_verdict(found))
    return _blocks([found.text, verdict] if isinstance(found, Result) else [verdict], found)


def failure(error: RedraftError) -> CallToolResult:
    result: Result | None = error.result
    texts = [str(error)]
    if result:
        texts.append(f"What was finished is saved. To go on: redraft resume {result.run_id}")
    if result and result.text:
        texts.append(f"The best draft so far:\n\n{result.text}")
    return _blocks(texts, result, is_error=True)


def _blocks(
    texts: list[str], found: Result | Report | None, *, is_error: bool = False
) -> CallToolResult:
    answer = CallToolResult(content=[TextContent(text=t) for t in texts if t], is_error=is_error)
    if found:
        answer.structured_content = found.model_dump(mode="json")
    return answer


def _verdict(found: Result | Report) -> Iterator[str]:
    verdict = "Passed" if found.passed else "Not passed"
    if isinstance(found, Result):
        yield f"{verdict} ({found.stop_reason}). {found.summary} Run {found.run_id}."
    else:
        yield f"{verdict}."
    for each in found.requirements:
        evidence = f" ({each.evidence})" if each.evidence else ""
        yield f"- {status(each).capitalize()}: {each.description}{evidence}"
        for finding in each.findings[:_MOST_FINDINGS]:
            quote = f" At: “{finding.quote}”" if finding.quote else ""
            yield f"  - {finding.message.rstrip('.')}. {finding.fix}{quote}"
    yield from (f"Warning: {warning}" for warning in found.warnings)
