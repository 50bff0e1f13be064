"""Which sentences of a text state facts. In doubt one does, since leaving it out would pass it."""

import re

from redraft.fidelity.figures import quantities
from redraft.fidelity.moments import moments
from redraft.text.document import Document
from redraft.text.letters import GREETING, SIGNATURE
from redraft.text.spans import Span, covers
from redraft.text.stems import stems

# A sentence that opens so thanks, wishes, invites or gives the writer's own view.
_COURTESY = re.compile(
    r"(?:(?:for|if|to) [^,]{1,50}, )?"
    r"(?:well done|have an? (?:good|great|lovely|happy|wonderful)|what an?|drop (?:me|us)"
    r"|please|thanks?|sorry|welcome|congratulations|let['’]s|let (?:us|me)|feel free|do not miss"
    r"|don['’]t (?:miss|hesitate|forget|wait)|(?:join|contact|call|email|visit|follow|tell) (?:us|"
    r"me|our|the)|sign up|(?:read|learn|find out) more|get in touch|reach out|click|subscribe"
    r"|(?:book|order|buy|shop|register|apply|donate|try it) (?:now|today|your|here)|stay tuned"
    r"|see you|in (?:my|our) (?:view|opinion)|if you have any"
    r"|(?:I|we)(?:['’](?:m|re|d)| am| are| would)?"
    r"(?: \w+ly| so| very)? (?:think|believe|feel|hope|wish|love|thank|appreciate|apologi[sz]e|look"
    r" forward|can['’]t wait|excited|thrilled|delighted|proud|grateful|pleased|happy|sorry))\b"
    r"|请|敬请|欢迎|感谢|谢谢|衷心|祝|让我们|期待|快来|赶快|立即|如有|特此|大家好|[你您]好"
    r"|(?:我们?|笔者|个人)(?:认为|觉得|相信|希望|期待|深感|很高兴|非常)",
    re.IGNORECASE,
)
# But it may go on to a fact: "We are proud to announce that the plant has reopened."
_GOES_ON = re.compile(
    r"\b(?:announce|report|share|confirm|note|inform|that|because|which)\b|^thanks to\b"
    r"|宣布|注意|由于|因为|已经?",
    re.IGNORECASE,
)
_ABOUT_THE_TEXT = re.compile(
    r"(?:sure\W+)?(?:here(?:['’]s| is| are)|below (?:is|are)|the following)\b.*:$|sure\W*$"
    r"|(?:以下|下面)是.*[:：]$|\(?(?:word count|\d+ words\W*$)",
    re.IGNORECASE,
)
_TO_THE_READER = re.compile(r"\b(?:you|your|I)\b|[你您]|大家|[!！]\W*$|^(?:You|Subject:)")
_LONGEST_LABEL = 4  # stems
_LONGEST_SIGNATURE = 200  # characters


def statements(document: Document) -> list[Span]:
    headings, end = document.headings, _signature(document)
    headers = [Span(rows[0][0].start, rows[0][-1].end) for rows in document.tables if rows[0]]
    return [
        span
        for span in document.sentences
        if span.start < end
        and not covers(headers, (span.start + span.end) // 2)
        and _states_a_fact(document.shown(span), is_heading=covers(headings, span.start))
    ]


def may_be_a_remark(sentence: str) -> bool:
    """Whether it exclaims or speaks to the reader, and has no figure or date to check."""
    return bool(_TO_THE_READER.search(sentence)) and not (quantities(sentence) or moments(sentence))


def _signature(document: Document) -> int:
    """Where a letter's closing lines start, or else the text's end."""
    text = document.text
    starts = (line.content.start for line in document.prose_lines)
    near_the_end = (at for at in starts if len(text) - at < _LONGEST_SIGNATURE)
    closings = (at for at in near_the_end if SIGNATURE.match(text, at))
    # What follows may be a postscript, and not only a name.
    return next((at for at in closings if not re.search(r"\w{3}[.。]\s*$", text[at:])), len(text))


def _states_a_fact(sentence: str, *, is_heading: bool) -> bool:
    words = stems(sentence)
    if not words or _ABOUT_THE_TEXT.match(sentence):
        return False
    amounts = [it for found in quantities(sentence).values() for it in found]
    if is_heading:
        return any(it.is_amount for it in amounts)
    if amounts or moments(sentence):
        return True
    is_greeting = GREETING.fullmatch(sentence) and len(words) <= 2 * _LONGEST_LABEL
    is_banner = sentence.isascii() and sentence.isupper() and sentence[-1].isalpha()
    is_label = (sentence[-1] in ":：" or is_banner) and len(words) <= _LONGEST_LABEL
    is_courtesy = _COURTESY.match(sentence) and not _GOES_ON.search(sentence)
    is_closing = SIGNATURE.fullmatch(sentence + "\n")
    return not (is_greeting or is_label or is_courtesy or is_closing or sentence[-1] in "?？")
