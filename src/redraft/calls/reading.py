"""Reading what a Critic says, however it is dressed. What is unclear is never guessed."""

import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Any

from redraft.loop.events import Reviewed
from redraft.messages import Message

_NUMBER = r"[-+]?\d+(?:[.,]\d+)?"
_OUT_OF = rf"(?:\s*分?\s*(?:/|out of|\(?满分)\s*({_NUMBER})\s*分?\)?)?"
_SCORE = re.compile(rf"({_NUMBER}){_OUT_OF}\s*分?", re.IGNORECASE)
_LABELLED_SCORE = re.compile(
    rf"""(?:\bscore|\brating|评分|得分|分数|总分)["'*\s]*(?:[:=]|is|为)["'*\s]*"""
    rf"({_NUMBER}{_OUT_OF})(?![.,]?\d|\s*%|\s*(?:-|to|到)\s*\d)",
    re.IGNORECASE,
)
_LABELLED_APPROVAL = re.compile(r"""(?:\bapproved|批准|通过)["'*\s]*[:=]["'*\s]*(\w+)""", re.I)
_YES = {"yes", "y", "true", "approved", "是", "通过", "批准"}
_NO = {"no", "n", "false", "rejected", "否", "不是", "不通过", "不批准"}
_MOST_OPENINGS = 200  # keeps the search linear in a reply that is full of braces


class UnusableReplyError(Exception):
    """A reply that is not what was asked for. The reason is told to the model."""

    def __init__(self, code: str, **arguments: Any) -> None:
        self.reason = Message(f"loop.unusable.{code}", **arguments)
        super().__init__(self.reason)


def json_object(reply: str, *keys: str) -> dict[str, Any]:
    """The object in `reply` that has most of `keys`, with its keys in lower case; else empty."""
    found = [{key.strip().lower(): value for key, value in o.items()} for o in _objects(reply)]
    most = max((len(o.keys() & keys) for o in found), default=0)
    fullest = [o for o in found if most and len(o.keys() & keys) == most]
    # Two verdicts may be the Critic's and one that it quotes from the draft.
    if any(o != fullest[0] for o in fullest):
        raise UnusableReplyError("two_verdicts")
    return fullest[0] if fullest else {}


def _objects(reply: str) -> Iterator[dict[str, Any]]:
    decoder, done = json.JSONDecoder(strict=False), 0
    for opening in islice(re.finditer(r'\{\s*"', reply), _MOST_OPENINGS):
        if opening.start() >= done:
            try:
                value, done = decoder.raw_decode(reply, opening.start())
            except (ValueError, RecursionError):
                continue
            yield value
            yield from (inner for inner in value.values() if isinstance(inner, dict))


def score_of(value: object) -> int | float:
    """The one place where a score becomes a number. One off the scale is refused, not clamped."""
    match = _SCORE.fullmatch(unicodedata.normalize("NFKC", str(value)).strip())
    if match and float((match[2] or "10").replace(",", ".")) == 10:
        score = float(match[1].replace(",", "."))
        if 1 <= score <= 10:
            return int(score) if score.is_integer() else score
    raise UnusableReplyError("bad_score", score=str(value)[:20])


def yes_or_no(value: object) -> bool | None:
    word = str(value).strip(" .!。").lower()
    return True if word in _YES else False if word in _NO else None


def scored(reply: str) -> Reviewed:
    verdict = json_object(reply, "score", "评分", "strengths", "weaknesses", "suggestions")
    if not verdict:
        scores = {score_of(match[1]) for match in _LABELLED_SCORE.finditer(_plain(reply))}
        if len(scores) != 1:
            raise UnusableReplyError("several_scores" if scores else "no_score")
        return Reviewed(score=scores.pop(), feedback=reply)
    if (score := verdict.get("score", verdict.get("评分"))) is None:
        raise UnusableReplyError("no_score")
    return Reviewed(
        score=score_of(score),
        strengths=texts(verdict.get("strengths")),
        weaknesses=texts(verdict.get("weaknesses")),
        suggestions=texts(verdict.get("suggestions")),
        feedback=" ".join(texts(verdict.get("feedback"))),
    )


def approval(reply: str) -> Reviewed:
    verdict = json_object(reply, "approved", "feedback")
    stated = [verdict.get("approved")] if verdict else _LABELLED_APPROVAL.findall(_plain(reply))
    decisions = {yes_or_no(value) for value in stated}
    if len(decisions) != 1 or None in decisions:
        raise UnusableReplyError("no_approval")
    feedback = " ".join(texts(verdict.get("feedback"))) if verdict else reply
    return Reviewed(approved=decisions.pop(), feedback=feedback)


def texts(value: object) -> tuple[str, ...]:
    """A field that should be a string or a list of them, as its distinct non-empty strings."""
    items = value if isinstance(value, list) else [] if value is None else [value]
    written = (i if isinstance(i, str) else json.dumps(i, ensure_ascii=False) for i in items)
    # A JSON escape can spell half a character, which no file or terminal accepts.
    whole = (text.encode(errors="replace").decode().strip() for text in written)
    return tuple(dict.fromkeys(filter(None, whole)))


def _plain(reply: str) -> str:
    return unicodedata.normalize("NFKC", reply)


def records(value: object) -> list[dict[str, Any]]:
    """The objects of a list, whatever else a model put in its place."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
