"""A tool's answer: the object that `--json` prints, and the same in words for a model to read."""

import json
from collections.abc import Iterable, Iterator, Sequence

from mcp.types import CallToolResult, TextContent

from redraft.errors import RedraftError
from redraft.files.export.wording import grounds
from redraft.loop.result import Report, Result
from redraft.messages import Language, Message, plain
from redraft.requirements import Claim, Finding

_MOST_FINDINGS = 20  # of one requirement, in words; the object has them all
_MOST_CLAIMS = 40
_STATUS = {True: "met", False: "failed", None: "unverified"}
_WORST_FIRST = ("contradicted", "unsupported", "unverified", "supported")


def reply(found: Result | Report, language: Language) -> CallToolResult:
    if isinstance(found, Result):
        about = {"reason": found.stop_reason, "summary": found.summary, "run": found.run_id}
        verdict = _said("run", verdict=found.headline, **about)
    else:
        verdict = _said("report", verdict=_said("passed" if found.passed else "not_passed"))
    return _told(found, [verdict, *_details(found)], language)


def unfinished(
    so_far: Result | Report, run_id: str, doing: str, language: Language
) -> CallToolResult:
    lines = [_said("running", run=run_id, doing=doing)]
    more: dict[str, object] = {"passed": False, "status": "running", "run_id": run_id}
    if isinstance(so_far, Result):
        lines += [_said("provisional"), *_details(so_far)] if so_far.text else [_said("no_draft")]
        more |= {"stop_reason": None, "headline": "", "summary": ""}
    answer = _told(so_far, lines, language)
    answer.structured_content |= more
    return answer


def failure(error: RedraftError, language: Language) -> CallToolResult:
    result: Result | Report | None = error.result
    texts = [error.message]
    if isinstance(result, Report):
        texts.append(_in_words(_details(result), language))
    elif result:
        texts.append(_said("saved", run=result.run_id))
        texts += [_said("best", text=result.text)] if result.text else []
    return _blocks(plain(texts, language), result, is_error=True)


def _told(found: Result | Report, lines: Iterable[str], language: Language) -> CallToolResult:
    """The text has a block of its own, so that it can be used as it is."""
    words = _in_words(lines, language)
    return _blocks([found.text, words] if isinstance(found, Result) else [words], found)


def _in_words(lines: Iterable[str], language: Language) -> str:
    return "\n".join(plain(line, language) for line in lines)


def _blocks(
    texts: list[str], found: Result | Report | None, *, is_error: bool = False
) -> CallToolResult:
    answer = CallToolResult(content=[TextContent(text=t) for t in texts if t], is_error=is_error)
    if found:
        answer.structured_content = found.model_dump(mode="json")
    return answer


def _details(found: Result | Report) -> Iterator[Message]:
    told_below = {(claim.text, claim.reason) for claim in found.claims}
    for each in found.requirements:
        evidence = each.evidence and _said("evidence", evidence=each.evidence)
        status = _said(_STATUS[each.met])
        yield _said("requirement", status=status, description=each.description, evidence=evidence)
        yield from _findings([f for f in each.findings if (f.quote, f.message) not in told_below])
    yield from _claims(found.claims)
    if isinstance(found, Result):
        if found.notes:
            yield _said("notes")
            yield from _findings(found.notes)
        if found.output is not None:
            yield _said("output")
        elif found.fields:
            yield _said("fields", fields=json.dumps(found.fields, ensure_ascii=False))
        if found.usage.cached_tokens:
            yield _said("cached", n=found.usage.cached_tokens)
    yield from (_said("warning", warning=warning) for warning in found.warnings)


def _findings(findings: Sequence[Finding]) -> Iterator[Message]:
    for finding in findings[:_MOST_FINDINGS]:
        place = finding.quote and _said("place", quote=finding.quote)
        yield _said("finding", fault=finding.message.rstrip(".。"), fix=finding.fix, place=place)


def _claims(claims: Sequence[Claim]) -> Iterator[Message]:
    room = _MOST_CLAIMS
    for verdict in _WORST_FIRST:
        if alike := [claim for claim in claims if claim.verdict == verdict]:
            yield _said(f"claims.{verdict}", n=len(alike))
        for claim in alike[:room]:
            yield _said("claim", text=claim.text)
            yield from (_said("ground", ground=ground) for ground in grounds(claim))
        if left_out := alike[room:]:
            yield _said("more_claims", n=len(left_out))
        room = max(0, room - len(alike))


def _said(code: str, **arguments: object) -> Message:
    return Message(f"server.mcp.reply.{code}", **arguments)
