"""A Critic's choice between two drafts that meet the requirements equally."""

from redraft.calls import reading
from redraft.calls.exchange import TEXT, Exchange, one_of, record
from redraft.calls.prompting import messages
from redraft.calls.reading import UnusableReplyError
from redraft.loop.events import Compared
from redraft.loop.steps import Compare
from redraft.messages import Message

_PREFERENCE = record(reason=TEXT, better=one_of("A", "B"))
_REPLY_TOKENS = 200


def compare(step: Compare) -> Exchange:
    pair = (step.candidate, step.best) if step.candidate_first else (step.best, step.candidate)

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
    job, prompt = Message("loop.job.compare"), messages(step, "compare", *pair)
    return Exchange(job, prompt, read, _REPLY_TOKENS, _PREFERENCE, last_resort=last_resort)
