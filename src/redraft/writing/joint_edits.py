"""Many edits in one call. An edit that is missing or faulty is asked for again by itself."""

from contextlib import suppress

from redraft.calls import reading
from redraft.calls.exchange import TEXT, Exchange, record
from redraft.calls.prompting import instruction, messages
from redraft.calls.reading import UnusableReplyError
from redraft.loop.events import Wrote
from redraft.loop.steps import Write
from redraft.messages import Message
from redraft.text.counting import estimate_tokens
from redraft.writing import replies, values

_AROUND = 60  # characters of the draft on each side of a passage
_WHOLE_DRAFT = 1500  # characters; a draft as short as this is shown once instead


def edit_together(step: Write) -> Exchange:
    pieces = {step.index: step.piece, **step.also}
    alone = {
        f"p{number}": step.but(index=index, piece=piece, also={})
        for number, (index, piece) in enumerate(pieces.items(), start=1)
    }

    def read(reply: str, _whole: bool) -> Wrote:
        given = reading.json_object(reply, *alone)
        wrote = []
        for key, each in alone.items():
            with suppress(UnusableReplyError):
                if isinstance(text := given.get(key), str):
                    text = text.encode(errors="replace").decode() or replies.CUT
                    wrote.append(replies.read(text, each, whole=True, seamless=False))
        if not wrote:
            raise UnusableReplyError("no_edits")
        warnings = tuple(warning for each in wrote for warning in each.warnings)
        return wrote[0].but(also=tuple(wrote[1:]), warnings=warnings)

    draft = step.base if len(step.base) <= _WHOLE_DRAFT else ""
    shown = [(key, each.piece, *_in_place(each, draft)) for key, each in alone.items()]
    prompt = messages(step, "replace_all", instruction(step.task, "reviser"), step, draft, shown)
    tokens = sum(60 + 2 * estimate_tokens(values.passage(each)) for each in alone.values())
    schema = record(**dict.fromkeys(alone, TEXT))
    return Exchange(Message("loop.job.replace"), prompt, read, tokens, schema)


def _in_place(step: Write, draft: str) -> tuple[str, str, str]:
    """The passage, between the words of its paragraph that come just before and after it."""
    (start, end), reach = step.piece.span, 0 if draft else _AROUND
    before = step.base[max(0, start - reach) : start].rpartition("\n")[2]
    return before, values.passage(step), step.base[end : end + reach].partition("\n")[0]
