"""A Critic's choice between two drafts that meet the requirements equally."""

from redraft.calls import reading
from redraft.calls.exchange import TEXT, Exchange, one_of, record
from redraft.calls.prompting import messages
from redraft.calls.reading import UnusableReplyError
from redraft.loop.events import Compared
from redraft.loop.steps import Compare
from redraft.messages import Message
from redraft.text import revisions

_PREFERENCE = record(reason=TEXT, better=one_of("A", "B"))
_REPLY_TOKENS = 200


def compare(step: Compare) -> Exchange:
    new, old = step.candidate, step.best
    if change := revisions.in_part(old, new):
        new, old = revisions.shown(new, change.new), revisions.shown(old, change.old)
    if step.role in step.task.cast.weighing:
        return _by_odds(step, new, old)
    pair = (new, old) if step.candidate_first else (old, new)

    def read(reply: str, _whole: bool) -> Compared:
        better = str(reading.json_object(reply, "better").get("better", reply)).strip(" .").upper()
        if better not in ("A", "B", "TIE"):
            raise UnusableReplyError("no_choice")
        won = better == ("A" if step.candidate_first else "B")
        return Compared(candidate_first=step.candidate_first, candidate_won=won)

    last_resort = Compared(
        candidate_first=step.candidate_first,
        candidate_won=False,
        warnings=(Message("loop.warning.no_comparison"),),
    )
    job, prompt = Message("loop.job.compare"), messages(step, "compare", *pair, bool(change))
    return Exchange(job, prompt, read, _REPLY_TOKENS, _PREFERENCE, last_resort=last_resort)


def _by_odds(step: Compare, new: str, old: str) -> Exchange:
    """Each order alone tells mostly which position a small model favours."""

    def read(reply: str, _whole: bool) -> Compared:
        for_new, for_old = map(float, reply.split())
        return Compared(candidate_first=True, candidate_won=for_new > for_old, both_orders=True)

    probes = tuple(messages(step, "is_better", *pair) for pair in ((new, old), (old, new)))
    return Exchange(Message("loop.job.compare"), (), read, 1, probes=probes)
