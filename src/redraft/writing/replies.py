"""From a reply to the prose in it, or the reason why it has none."""

import re

from redraft.calls.reading import UnusableReplyError
from redraft.checks.check import field_names
from redraft.checks.describe import describe
from redraft.checks.junk import junk
from redraft.checks.run import run_checks
from redraft.fidelity.guard import fidelity_faults
from redraft.loop import sizes
from redraft.loop.events import Wrote
from redraft.loop.flow import flow_of
from redraft.loop.steps import Write
from redraft.loop.verdicts import CLAIMS, NOTE
from redraft.messages import Message
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.language import is_chinese
from redraft.text.looping import loop_start
from redraft.text.places import excerpt
from redraft.text.stems import stems
from redraft.writing import values
from redraft.writing.non_answers import ensure_answered
from redraft.writing.unwrapping import around, split_at_tags, unwrapped

CUT = "[cut]"  # the reply that removes a passage

_SHORTEST_OVERLAP = 8  # characters; less may be chance
_LONGEST_OVERLAP = 400
_OPENING = 24
_FEWEST_STEMS = 5  # a shorter passage can be reworded with none of its words
_ASKS_FOR_MORE = re.compile(
    r"(?:Could|Can) you (?:please )?(?:tell me more|provide|clarify)|请问您"
)
# Made to open with "Here is the first one", a model announces the second as well.
_LEAD_IN_AGAIN = re.compile(
    r"\A\**(?:Text|正文)\**[:：]\**\s*(?=\S)"
    r"|(?<=\n)(?:And h|H)ere is the second one\b[^\n:]*[:.](?: \*+)?\s+(?=\S)"
)
_LABEL = re.compile(r"\A(?:(?:new|revised|rewritten) )?(?:passage|sentence): +", re.IGNORECASE)


def _joined(so_far: str, reply: str, *, seamless: bool) -> str:
    """A cut-off text and its continuation. Asked to go on, models often back up or start over."""
    if seamless:
        return so_far + reply
    more = reply.lstrip()
    if not more:
        raise UnusableReplyError("not_continued")
    if more.startswith(so_far[:_OPENING]):
        return more
    head = so_far.rstrip()
    for size in range(min(len(head), _LONGEST_OVERLAP), _SHORTEST_OVERLAP - 1, -1):
        if more.startswith(head[-size:]):
            return head + more[size:]
    # Servers trim the space that a continuation starts with.
    spaced = so_far[-1].isspace() or reply[0].isspace() or not more[0].isalnum()
    return so_far + ("" if spaced or is_chinese(so_far[-40:]) else " ") + reply


def may_cut(step: Write) -> bool:
    """Only a claim with no support, or a passage that an editor finds fault with, may go whole."""
    ids = {finding.requirement_id for finding in step.piece.findings}
    is_part = step.piece.ask == "replace" and step.piece.span.of(step.base) != step.base.strip()
    return is_part and bool(ids & {CLAIMS, NOTE}) and not values.edited_field(step)


def read(reply: str, step: Write, *, whole: bool, seamless: bool) -> Wrote:
    """`seamless` says that the reply goes on from a cut-off text at its very next character."""
    # A fence or quotation marks may be asked for by a check as well as by the brief.
    brief = "\n".join([step.task.brief, *map(describe, step.task.checks)])
    old, field = values.passage(step), values.edited_field(step)
    if may_cut(step) and split_at_tags(reply, brief)[1].strip().lower() == CUT:
        return Wrote(piece=step.index, text="")
    ends: tuple[str, ...] = ()
    if step.so_far:
        before, reply, after = split_at_tags(reply, f"{brief}\n{step.base}")
        reply, ends = _joined(step.so_far, reply, seamless=seamless), around("", "", before, after)
    found = unwrapped(reply, brief=brief, previous=old)
    ensure_answered(found, brief=brief, previous=old)
    if whole:
        text = values.bare_value(found.text, field, step) if field else found.text
        text = _fitted(text, old, step)
        _ensure_no_junk(text, "" if field and field.is_one_line else old, step)
        # A length is cheaper to ask for again now than in another revision.
        if field and not step.last_try and (miss := values.wrong_size(text, field, step)):
            raise UnusableReplyError("wrong_size", fault=miss.message, value=excerpt(text))
    else:  # the continuation needs the last white space
        text = _worth_continuing(found.text + reply[len(reply.rstrip()) :], step)
    remarks = (*found.removed, *ends)
    return Wrote(
        piece=step.index,
        text=field.written(text) if field and whole else text,
        whole=whole,
        removed=(*remarks, *(around(text, found.text) if text in found.text else ())),
        warnings=[Message("loop.warning.removed", words=excerpt(each, 200)) for each in remarks],
    )


def _fitted(text: str, old: str, step: Write) -> str:
    """The text as it is to stand in its place."""
    if step.task.cast.steered and not (step.base or field_names(step.task.checks)):
        text = _LEAD_IN_AGAIN.sub("", text)
    if step.piece.ask in ("replace", "insert"):
        text = _without_surroundings(text, step)
    if step.piece.ask == "replace":
        text = text if _LABEL.match(old) else _LABEL.sub("", text)
        text = _keeping_the_sense(text, old, step)
        _ensure_faithful(text, old, step)
    needed = run_checks(step.piece.needs, text)
    if needed and not any(outcome.met for outcome in needed):
        raise UnusableReplyError("not_done", fault=needed[0].findings[0].fix)
    return text


def _worth_continuing(text: str, step: Write) -> str:
    """A reply that has run away is asked for anew. At the last try it is better than nothing."""
    stuck_at, (_, most) = loop_start(text), sizes.word_range(step.task.checks, text)
    if step.last_try:
        return text if stuck_at is None else _whole_sentences(text, stuck_at)
    if stuck_at is not None:
        raise UnusableReplyError("loops")
    if most is not None and count_words(text) > 2 * most:
        raise UnusableReplyError("runs_on", most=most)
    return text


def _whole_sentences(text: str, end: int) -> str:
    ends = (sentence.end for sentence in structure.sentences(text) if sentence.end <= end)
    return text[: max(ends, default=end)]


def _without_surroundings(text: str, step: Write) -> str:
    """Drop the sentences around the place, where the model has copied them out as well."""
    start, end = step.piece.span
    reach = len(text) + 1
    before, after = step.base[max(0, start - reach) : start].rstrip(), step.base[end : end + reach]
    sentences = structure.sentences(text)
    echoed = [s.end for s in sentences if before and before.endswith(text[: s.end])]
    first = max(echoed, default=0)
    ahead = (s.start for s in sentences if s.start >= first)
    last = next((n for n in ahead if after.lstrip().startswith(text[n:])), len(text))
    if own := text[first:last].strip():
        return own
    raise UnusableReplyError("surroundings")


def _ensure_no_junk(text: str, old: str, step: Write) -> None:
    """A first draft's last try is kept, though it cannot pass. It is better than no text."""
    task = step.task
    if not flow_of(task.recipe).remedies.targeted or (step.last_try and not step.base):
        return
    if found := junk(text, brief=task.instructions, checks=task.checks, known=task.material):
        raise UnusableReplyError("junk", fault=found[0].message)
    if _only_asks(text, old) and not re.search(r"question|\bask|问", task.instructions, re.I):
        raise UnusableReplyError("question")


def _only_asks(text: str, old: str) -> bool:
    if (
        not text.endswith(("?", "？"))
        or old.endswith(("?", "？"))
        or len(structure.sentences(text)) > 2
    ):
        return False
    return count_words(old) > 2 * count_words(text) if old else bool(_ASKS_FOR_MORE.match(text))


def _keeping_the_sense(text: str, old: str, step: Write) -> str:
    """An edit for a check keeps what its passage said. One for a Critic may have to change that."""
    had, for_checks = (
        stems(old),
        {check.id for check in step.task.checks if check.count != "language"},
    )
    kept = len(had & stems(text))
    if step.piece.needs and kept * 3 < len(had):
        # Asked to work a word in, a model may write about that word and drop what was there.
        if step.task.own_text:
            raise UnusableReplyError("drops_sense")
        return f"{old}{'' if is_chinese(old) else ' '}{text}"
    is_for_form = all(finding.requirement_id in for_checks for finding in step.piece.findings)
    if step.piece.findings and is_for_form and not kept and len(had) >= _FEWEST_STEMS:
        raise UnusableReplyError("drops_sense")
    return text


def _ensure_faithful(text: str, old: str, step: Write) -> None:
    """Judged one by one, a bad edit costs a call and not the whole revision."""
    if text == old:
        raise UnusableReplyError("unchanged")
    wanted = max(step.piece.words or 0, count_words(old))
    if count_words(text) > 2 * wanted + 40:
        raise UnusableReplyError("too_much")
    known = step.task.known_facts
    lapses = fidelity_faults(
        old,
        text,
        asked=step.piece.findings,
        shortening=step.may_drop,
        allowed=None if known is None else f"{known}\n\n{step.base}",
        own_text=step.task.own_text,
        brief=step.task.instructions,
    )
    if lapses:
        raise UnusableReplyError("unfaithful", lapses=[lapse.message for lapse in lapses[:3]])
