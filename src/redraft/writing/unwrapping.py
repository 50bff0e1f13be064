"""The text in a model's reply, and whatever stood around it."""

import re
from typing import NamedTuple

from redraft.checks.phrases import folded
from redraft.text.blocks import TEXT_LANGUAGES
from redraft.text.document import parsed
from redraft.text.remarks import preamble_end, sign_off_start

_I = re.IGNORECASE
# The tag that we ask for, and those of our prompts, which a model may take up.
_OPENING_TAG = re.compile(r"<((?:revised_|final_)?(?:text|draft|passage)(?:-\d+)?|revision)>", _I)
_CLOSING_TAG = re.compile(r"</(?:text|draft|passage)(?:-\d+)?>\s*\Z", _I)
_FENCE = re.compile(r"(`{3,}+|~{3,}+)[ \t]*([\w-]*)[ \t\r]*\n(.*)\n\1", re.DOTALL)
_ASKS_FOR_FENCE = re.compile(r"code[ -]?(?:block|fence)|fenced|backticks|代码块", _I)
_ASKS_FOR_CODE = re.compile(r"\b(?:function|snippet|sql|regex|python|bash|shell)\b|代码|函数", _I)
_OPENING_RULE = re.compile(r"(?:-{3,}|\*{3,}|_{3,}|\"{3})[ \t\r]*\n")
_CLOSING_RULE = re.compile(r"\n(?:-{3,}|\*{3,}|_{3,}|\"{3})\Z")


class Unwrapped(NamedTuple):
    text: str
    removed: tuple[str, ...]  # the words that stood before and after it
    tagged: bool  # the model itself marked where the text is


def unwrapped(reply: str, *, brief: str, previous: str = "") -> Unwrapped:
    """`previous` is the text that the reply revises. What it or the brief has is no wrapper."""
    before, text, after = split_at_tags(reply, f"{brief}\n{previous}")
    inner, tagged = text.strip(), text != reply
    text = inner if tagged else _without_remarks(inner, brief, previous.strip())
    text = _without_fence(text, brief, previous.strip()).strip()
    if text != inner or previous or "\n" in text or re.search(r"[.!?] [A-Z]", text):
        text = text if tagged else _without_quotation_marks(text, brief, previous)
    return Unwrapped(text, around(text, inner, before, after), tagged)


def split_at_tags(reply: str, known: str) -> tuple[str, str, str]:
    """What stands before, between and after the tags. A cut-off reply has only one of them."""
    for opening in _OPENING_TAG.finditer(reply):
        before, closing = reply[: opening.start()], f"</{opening[1]}>"
        # Tags that the user's own words have, or that stand within a sentence, are text.
        if opening[0] in known or not re.search(r"(?:\A|[\n:：.!。！])\s*\Z", before[-20:]):
            continue
        text, closed, after = reply[opening.end() :].rpartition(closing)
        if closed or not before.strip():
            return (before, text, after) if closed else (before, after, "")
        break
    last = _CLOSING_TAG.search(reply, max(0, len(reply) - 40))
    is_ours = (
        last and last[0].strip() not in known and last[0].strip().replace("/", "") not in reply
    )
    return "", reply[: last.start()] if last and is_ours else reply, ""


def around(text: str, whole: str, before: str = "", after: str = "") -> tuple[str, ...]:
    """The words of `whole` on each side of `text`. Mere marks, such as a fence, are not words."""
    head, _, tail = whole.partition(text) if text else (whole, "", "")
    sides = (
        re.sub(r"(?m)^\W*$|^`{3}\w*$", "", side).strip() for side in (before, head, tail, after)
    )
    return tuple(filter(None, sides))


def _without_remarks(text: str, brief: str, previous: str) -> str:
    """Where the user's own text opens or closes like a remark, so may its revision."""
    lead_in, start = "", 0 if preamble_end(previous, brief) else preamble_end(text, brief)
    if start and text[start:].strip() and folded(text[:start]) not in folded(brief):
        lead_in, text = text[:start], text[start:].strip()
    end = sign_off_start(text, brief, lead_in=lead_in)
    closes_alike = sign_off_start(previous, brief, lead_in=lead_in) < len(previous)
    first_line = folded(text[end:].strip().partition("\n")[0])
    if end and not closes_alike and first_line not in folded(f"{brief}\n{previous}"):
        text = text[:end].rstrip()
    return _without_rules(text, brief, previous).strip()


def _without_rules(text: str, brief: str, previous: str) -> str:
    opening, closing = _OPENING_RULE.match(text), _CLOSING_RULE.search(text)
    if closing and closing[0].strip() not in brief and not _CLOSING_RULE.search(previous):
        text = text[: closing.start()]
    if opening and opening[0].strip() not in brief and not _OPENING_RULE.match(previous):
        return text if parsed(text).front_matter.end else text[opening.end() :]
    return text


def _without_fence(text: str, brief: str, previous: str) -> str:
    fenced = _FENCE.fullmatch(text)
    if not fenced or _ASKS_FOR_FENCE.search(brief) or _FENCE.fullmatch(previous):
        return text
    fence, language, inner = fenced[1], fenced[2].lower(), fenced[3]
    is_code = language not in TEXT_LANGUAGES or (not language and _ASKS_FOR_CODE.search(brief))
    # Two code blocks with prose between them also start and end with a fence.
    is_two_blocks = f"\n{fence}" in inner and language not in ("markdown", "md")
    return text if is_code or is_two_blocks else inner


def _without_quotation_marks(text: str, brief: str, previous: str) -> str:
    """Around a revision or a whole letter, the marks are the model's way of showing it."""
    is_wanted = re.search("quot|引号|slogan|dialog", brief, _I) or previous.lstrip()[:1] in (
        '"',
        "“",
    )
    quoted = re.fullmatch('["“]([^"“”]+)["”]', text)
    return quoted[1] if quoted and not is_wanted else text
