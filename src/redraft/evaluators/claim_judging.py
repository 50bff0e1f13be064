"""A Critic's part in checking claims: those that code left unverified.

A hosted Critic gives verdicts with quotations, which are looked up in the sources. A small embedded
one is asked for the odds of "yes", which are weighed together with the words that the claim shares
with its passages.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from redraft.calls.exchange import TEXT, list_of, one_of, record
from redraft.calls.prompting import bare_messages, wording
from redraft.calls.reading import texts
from redraft.calls.request import ChatMessage
from redraft.messages import Language, Message, worded
from redraft.requirements import Citation, Claim
from redraft.sources.amounts import figures_agree, takes_arithmetic
from redraft.sources.evidence import language_of
from redraft.sources.passages import Material, SourceText, source_texts
from redraft.sources.statements import may_be_a_remark
from redraft.text.language import is_chinese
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


class _Weights(NamedTuple):
    model: float
    overlap: float
    even: float  # the overlap that is as usual in a true claim as in a false one
    bias: float


# Fitted by `benchmarks/claims.py fit`. Chinese overlap is of character pairs, and runs lower. The
# Chinese bias is under its fit of 1.6, at which shared words would outweigh a firm "no".
_WEIGHTS = {"en": _Weights(2.7, 2.5, 0.72, -0.65), "zh": _Weights(3.1, 10.1, 0.54, 1.2)}
_MOST_FOR_WORDS = 1.5
_SHORT = 20  # stems; a longer sentence is more than a remark, and says more than its figures
_DOUBT = 0.25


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
    by_id: dict[str, list[dict[str, Any]]] = {}
    for answer in given if isinstance(given, list) else ():
        if isinstance(answer, dict):
            by_id.setdefault(str(answer.get("id")).lower().lstrip("c"), []).append(answer)
    known, after = source_texts(sources, brief), {}
    for number, claim in enumerate(undecided(claims), start=1):
        found = by_id.get(str(number), [])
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
    """Two questions whose answers are known, and then the claims'. None if no claim is open."""
    asked = [(_passages(claim), _one_line(claim.text)) for claim in _worth_asking(claims)]
    source = worded(Message("claims.control.source"), language)
    controls = [(source, worded(Message(f"claims.control.{it}"), language)) for it in _CONTROLS]
    # Asked in Chinese, a small model says yes to much that is false, so the question is in English.
    return tuple(
        bare_messages("en", "claim_stated", passages, claim)
        for passages, claim in ([*controls, *asked] if undecided(claims) else [])
    )


def weighed(claims: Sequence[Claim], odds: Sequence[float]) -> tuple[Claim, ...]:
    """The claims that `probes` was given, after the log-odds of "yes" to each probe."""
    after = {}
    for claim, answer in answers(claims, odds):
        believed = belief(claim, answer)
        if believed > _DOUBT and claim.citations:
            after[claim.span] = claim.but(verdict="supported")
        elif believed < -_DOUBT and _can_be_faulted(claim):
            reason = Message("claims.reason.unstated")
            after[claim.span] = claim.but(verdict="unsupported", reason=reason)
    return tuple(after.get(claim.span, claim) for claim in claims)


def answers(claims: Sequence[Claim], odds: Sequence[float]) -> list[tuple[Claim, float]]:
    """Each open claim, with its odds on a scale from the false control at -0.5 to the true at 0.5.

    The scale takes out how far a model leans to one answer, and how boldly it gives either.
    """
    if len(odds) < len(_CONTROLS):
        return []
    stated, unstated, *rest = odds
    scaled = ((each - (stated + unstated) / 2) / max(stated - unstated, 1) for each in rest)
    unasked = [(claim, -1.0) for claim in undecided(claims) if _is_hopeless(claim)]
    return [*zip(_worth_asking(claims), scaled, strict=False), *unasked]


def belief(claim: Claim, answer: float) -> float:
    """Log-odds that the claim is supported."""
    weights = _WEIGHTS["zh" if is_chinese(claim.text) else "en"]
    shared = overlap(claim)
    # Figures that agree make up for words that do not: "8:30" has nothing of "half past eight".
    if shared < weights.even and _is_short(claim) and figures_agree(claim.text, _passages(claim)):
        shared = weights.even
    # Shared words never outweigh a firm "no", since "did not open" has all the words of "opened".
    words = min(weights.overlap * (shared - weights.even), _MOST_FOR_WORDS)
    return weights.model * max(-1, min(answer, 1)) + words + weights.bias


def overlap(claim: Claim) -> float:
    """The share of the claim's words that its passages have."""
    wanted = stems(claim.text)
    return len(wanted & stems(_passages(claim))) / max(len(wanted), 1)


def _worth_asking(claims: Sequence[Claim]) -> list[Claim]:
    return [claim for claim in undecided(claims) if not _is_hopeless(claim)]


def _is_hopeless(claim: Claim) -> bool:
    """Whether not even the firmest "yes" could save it, so that asking would only take time."""
    return not claim.citations or (belief(claim, 1) < -_DOUBT and not _is_translated(claim))


def _can_be_faulted(claim: Claim) -> bool:
    """A small model takes a sum for false, and "We could not have done it without you" too."""
    is_beyond_it = _is_short(claim) and (
        may_be_a_remark(claim.text) or takes_arithmetic(claim.text, _passages(claim))
    )
    return not (is_beyond_it or _is_translated(claim))


def _is_short(claim: Claim) -> bool:
    return len(stems(claim.text)) <= _SHORT


def _passages(claim: Claim) -> str:
    in_order = sorted(claim.citations, key=lambda it: (it.source, it.span))
    return " ".join(_one_line(each.quote) for each in in_order)


def _is_translated(claim: Claim) -> bool:
    return bool(claim.citations) and language_of(claim.text) != language_of(_passages(claim))


def _one_line(text: str) -> str:
    return " ".join(text.split())
