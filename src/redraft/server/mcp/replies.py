"""A tool's answer: the object that `--json` prints, and the same in words for a model to read."""

from collections.abc import Iterator

from mcp.types import CallToolResult, TextContent

from redraft.errors import RedraftError
from redraft.loop.result import Report, Result
from redraft.messages import Language, Message, plain

_MOST_FINDINGS = 20  # of one requirement, in words; the object has them all
_STATUS = {True: "met", False: "failed", None: "unverified"}


def reply(found: Result | Report, language: Language) -> CallToolResult:
    """The text has a block of its own, so that it can be used as it is."""
    verdict = "\n".join(plain(line, language) for line in _verdict(found))
    return _blocks([found.text, verdict] if isinstance(found, Result) else [verdict], found)


def failure(error: RedraftError, language: Language) -> CallToolResult:
    result: Result | None = error.result
    texts = [error.message]
    if result:
        texts.append(_said("saved", run=result.run_id))
    if result and result.text:
        texts.append(_said("best", text=result.text))
    return _blocks(plain(texts, language), result, is_error=True)


def _blocks(
    texts: list[str], found: Result | Report | None, *, is_error: bool = False
) -> CallToolResult:
    answer = CallToolResult(content=[TextContent(text=t) for t in texts if t], is_error=is_error)
    if found:
        answer.structured_content = found.model_dump(mode="json")
    return answer


def _verdict(found: Result | Report) -> Iterator[Message]:
    if isinstance(found, Result):
        about = {"reason": found.stop_reason, "summary": found.summary, "run": found.run_id}
        yield _said("run", verdict=found.headline, **about)
    else:
        yield _said("report", verdict=_said("passed" if found.passed else "not_passed"))
    for each in found.requirements:
        evidence = each.evidence and _said("evidence", evidence=each.evidence)
        status = _said(_STATUS[each.met])
        yield _said("requirement", status=status, description=each.description, evidence=evidence)
        for finding in each.findings[:_MOST_FINDINGS]:
            place = finding.quote and _said("place", quote=finding.quote)
            yield _said(
                "finding", fault=finding.message.rstrip(".。"), fix=finding.fix, place=place
            )
    yield from (_said("warning", warning=warning) for warning in found.warnings)


def _said(code: str, **arguments: str) -> Message:
    return Message(f"server.mcp.reply.{code}", **arguments)
