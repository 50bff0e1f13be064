"""A Critic's part in checking claims: those that code left unverified.

A hosted Critic gives verdicts with quotations, which are looked up in the sources. A small embedded
one is asked for the odds of "yes", which are weighed together with the words that the claim shares
with its passages.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from redraft.calls.exchange import TEXT, list_of, one_of, record
from redraft.calls.prompting import bare_messages, wording
from redraft.calls.reading import texts
from redraft.calls.request import ChatMessage
from redraft.messages import Language, Message, worded
from redraft.requirements import Citation, Claim
from redraft.sources.evidence import language_of
from redraft.sources.passages import Material, SourceText, source_texts
from redraft.text.places import locate
from redraft.text.spans import Span
from redraft.text.stems import stems

# A model writes fields in the schema's order, so the verdict comes after its evidence.
SCHEMA = list_of(
    record(
        id={"type": "integer"},
        quotes=list_of(TEXT),
        verdict=one_of("supported", "unsupported", "contradicted", "no_claim"),
        reason=TEXT,
    )
)
REPLY_TOKENS = 120  # for each claim

_CONTROLS = ("stated", "unstated")
_MODEL, _OVERLAP, _BIAS, _DOUBT = 2.0, 6.0, -4.0, 0.1


def undecided(claims: Sequence[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim.verdict == "unverified"]


def asking(claims: Sequence[Claim], language: Language, whole: bool = False) -> str:
    """The part of a prompt that asks for `SCHEMA` under the key "claims"; empty if none is open.

    `whole` says that the prompt has the sources whole, so that no passage need be repeated.
    """
    open_ = undecided(claims)
    cited = () if whole else (each for claim in open_ for each in claim.citations)
    passages = sorted(set(cited), key=lambda it: (it.source, it.span))
    lines = [_one_line(claim.text) for claim in open_]
    shown = "\n".join(_one_line(each.quote) for each in passages)
    return wording(language, "claims_asked", lines, shown) if open_ else ""


def judged(
    given: object,
    claims: Sequence[Claim],
    sources: Sequence[Material],
    brief: str = "",
    whole: bool = True,
) -> tuple[Claim, ...]:
    """The claims that `asking` was given, after the reply's "claims" value."""
    answers: dict[str, list[dict[str, Any]]] = {}
    for answer in given if isinstance(given, list) else ():
        if isinstance(answer, dict):
            answers.setdefault(str(answer.get("id")).lower().lstrip("c"), []).append(answer)
    known, after = source_texts(sources, brief), {}
    for number, claim in enumerate(undecided(claims), start=1):
        found = answers.get(str(number), [])
        if found and all(each == found[0] for each in found):
            after[claim.span] = _answered(claim, found[0], known, whole)
    return tuple(filter(None, (after.get(claim.span, claim) for claim in claims)))


def _answered(
    claim: Claim, answer: dict[str, Any], sources: Sequence[SourceText], whole: bool
) -> Claim | None:
    verdict = str(answer.get("verdict")).strip().lower().replace(" ", "_")
    quotes = texts(answer.get("quotes", answer.get("quote")))
    found = (next(_places(quote, claim, sources), None) for quote in quotes if stems(quote))
    citations = tuple(dict.fromkeys(filter(None, found)))
    reason = " ".join(texts(answer.get("reason")))
    if verdict == "no_claim":
        return None
    if verdict == "supported" and citations:
        return claim.but(verdict=verdict, citations=citations)
    if verdict == "contradicted" and citations:
        reason = reason or Message("claims.reason.contradicted")
        return claim.but(verdict=verdict, citations=citations, reason=reason)
    # Words find no passage in another language, so the Critic may not have seen the right one.
    if verdict in ("unsupported", "contradicted") and (whole or not _is_translated(claim)):
        return claim.but(verdict="unsupported", reason=reason or Message("claims.reason.unstated"))
    return claim


def _places(quote: str, claim: Claim, sources: Sequence[SourceText]) -> Iterator[Citation]:
    """Words may occur many times, so the passages nearest to the claim are searched first."""
    for near in claim.citations:
        if span := locate(near.quote, quote):
            start = near.span.start
            place = Span(start + span.start, start + span.end)
            yield near.but(quote=span.of(near.quote), span=place)
    for source in sources:
        if span := locate(source.text, quote):
            yield source.excerpt(span).cited()


def probes(claims: Sequence[Claim], language: Language) -> tuple[tuple[ChatMessage, ...], ...]:
    """A question for each open claim, after two whose answers are known. None if none is open."""
    asked = [(_passages(claim), _one_line(claim.text)) for claim in undecided(claims)]
    source = worded(Message("claims.control.source"), language)
    controls = [(source, worded(Message(f"claims.control.{it}"), language)) for it in _CONTROLS]
    return tuple(
        bare_messages(language, "claim_stated", passages, claim)
        for passages, claim in ([*controls, *asked] if asked else [])
    )


def weighed(claims: Sequence[Claim], odds: Sequence[float]) -> tuple[Claim, ...]:
    """The claims that `probes` was given, after the log-odds of "yes" to each probe."""
    controls, after = odds[: len(_CONTROLS)], {}
    for claim, each in zip(undecided(claims), odds[len(_CONTROLS) :], strict=False):
        believed = belief(claim, each, controls)
        if believed > _DOUBT and claim.citations:
            after[claim.span] = claim.but(verdict="supported")
        elif believed < -_DOUBT and not _is_translated(claim):
            reason = Message("claims.reason.unstated")
            after[claim.span] = claim.but(verdict="unsupported", reason=reason)
    return tuple(after.get(claim.span, claim) for claim in claims)


def belief(claim: Claim, odds: float, controls: Sequence[float]) -> float:
    """Log-odds that the claim is supported."""
    model = (odds - fmean(controls)) / max(controls[0] - controls[1], 1)
    wanted = stems(claim.text)
    shared = len(wanted & stems(_passages(claim))) / max(len(wanted), 1)
    return _MODEL * model + _OVERLAP * shared + _BIAS


def _passages(claim: Claim) -> str:
    in_order = sorted(claim.citations, key=lambda it: (it.source, it.span))
    return " ".join(_one_line(each.quote) for each in in_order)


def _is_translated(claim: Claim) -> bool:
    return bool(claim.citations) and language_of(claim.text) != language_of(_passages(claim))


def _one_line(text: str) -> str:
    return " ".join(text.split())
