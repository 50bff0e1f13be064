"""Whether a claim's quotations are word for word, and are given to those who said them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.fuzz import partial_ratio

from redraft.fidelity.facts import letters
from redraft.messages import Message
from redraft.sources.evidence import Evidence, Fault, share
from redraft.sources.names import names, stand_together
from redraft.sources.passages import Excerpt, SourceText
from redraft.sources.retrieval import terms
from redraft.text.places import excerpt
from redraft.text.spans import Span

# A quotation may leave words out, add some in brackets, or change its punctuation.
_JOINT = re.compile(r"\[[^\[\]]*\]|[…，。！？；]|[,.!?;](?!\d)")
_QUOTED = re.compile(r'"[^"]*(?:"|$)|“[^”]*(?:”|$)|「[^」]*(?:」|$)')
_SAYS = r"(?:said|says|told|added|stated|wrote|warned|explained|noted|argued)"
_SAYS_ZH = "(?:说道?|表示|(?<![名简俗号统])称|指出|强调|认为|介绍|透露|坦言)"
_WHO = r"[^,.;:，。；：\0]"
_SPEAKER = re.compile(
    rf"(?:\0\W*{_SAYS}|according to) ({_WHO}{{2,60}})"
    rf"|(?:^|(?<=[,.;:\0]))({_WHO}{{2,60}}?)(?:, {_WHO}{{2,60}},)? {_SAYS}\b"
    rf"|(?:^|(?<=[，。；：\0]))({_WHO}{{2,24}}?){_SAYS_ZH}(?=[，：。,:\0])",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"\b(?:he|she|they|it|who)\b|[他她其该]", re.IGNORECASE)
_ACRONYM = re.compile("[A-Z]{2}")
_NEARLY = 70  # rapidfuzz's score, of 100
_LONGEST_SPEECH = 600  # characters


def faults(claim: str, quotations: list[str], evidence: Evidence) -> Iterator[Fault]:
    for quotation in quotations:
        yield from _altered(claim, quotation, evidence)
    if evidence.cited:
        yield from _misattributed(claim, bool(quotations), evidence)


def _altered(claim: str, quotation: str, evidence: Evidence) -> Iterator[Fault]:
    sources = [_letters(source) for source in evidence.whole.sources]
    pieces = map(letters, _JOINT.split(quotation))
    missing = next((it for it in pieces if not any(it in source for source in sources)), None)
    if not missing:
        return
    said = excerpt(quotation.strip('"“”「」 ,，'), 120)
    scores = {it: partial_ratio(letters(quotation), letters(it.text)) for it in evidence.cited}
    if scores and max(scores.values()) >= _NEARLY:
        reason = Message("claims.reason.misquoted", said=said)
        yield Fault("contradicted", reason, max(scores, key=scores.__getitem__))
    elif _speaker(claim):  # else the marks may hold a title, or a turn of phrase
        yield Fault("unsupported", Message("claims.reason.no_quotation", said=said))


@lru_cache(maxsize=16)
def _letters(source: SourceText) -> str:
    """And then those of its quotations alone, which joins what "she said" had parted."""
    return f"{letters(source.text)} {letters(''.join(_QUOTED.findall(source.text)))}"


def _speaker(sentence: str) -> str:
    found = _SPEAKER.search(_QUOTED.sub("\0", " ".join(sentence.split())))
    return "".join(found.groups("")).strip() if found else ""


def _misattributed(claim: str, is_quoted: bool, evidence: Evidence) -> Iterator[Fault]:
    said = _speaker(claim)
    if not said or _PRONOUN.search(said):
        return
    content = set(terms(claim)) - set(terms(said))
    shares = {it: share(content, set(terms(it.text))) for it in evidence.related}
    passage = max(shares, key=shares.__getitem__)
    speech = _whole_speech(passage, evidence)
    given = _speaker(speech)
    if shares[passage] < 0.7 or not given or _PRONOUN.search(given):
        return
    ours, theirs = _identity(said), _identity(given)
    if bool(_ACRONYM.search(said)) != bool(_ACRONYM.search(given)):  # one may spell out the other
        return
    if not (ours and theirs) or ours & set(terms(speech)) or theirs & set(terms(claim)):
        return
    # A name and a title may be one person, so both have to be named, or to be speakers.
    own = [it for it in evidence.related if ours & set(terms(_speaker(it.text)))]
    are_named = bool(names(said) and names(given))
    is_other = (own or (is_quoted and are_named)) and not stand_together(said, given, evidence)
    if is_other and all(shares[it] < 0.5 for it in own):
        reason = Message("claims.reason.speaker", said=said, given=given)
        yield Fault("contradicted", reason, passage)


def _identity(speaker: str) -> set[str]:
    """The words of a speaker's name, or else of their description."""
    return set(terms(" ".join(names(speaker)) or speaker))


def _whole_speech(passage: Excerpt, evidence: Evidence) -> str:
    """The passage, with the rest of a quotation that it lies in and the words that introduce it."""
    texts = (it.text for it in evidence.whole.sources if it.name == passage.source)
    text = next(it for it in texts if passage.span.of(it) == passage.text)
    start = max(passage.span.start - _LONGEST_SPEECH, text.rfind("\n\n", 0, passage.span.start), 0)
    for match in _QUOTED.finditer(text, start, passage.span.end + _LONGEST_SPEECH):
        if (quoted := Span(*match.span())).overlaps(passage.span):
            touched = [
                it.span
                for it in evidence.related
                if it.source == passage.source and it.span.overlaps(quoted)
            ]
            return text[min(quoted, *touched).start : max(it.end for it in (quoted, *touched))]
    return passage.text
