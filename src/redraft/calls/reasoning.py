"""The reasoning that a model writes ahead of its answer."""

import re

NAMES = ("think", "thinking", "thought", "reasoning")

_ANY = "|".join(NAMES)
_OPENED = re.compile(rf"(?:\s*<({_ANY})>.*?(?:</\1>|\Z))++\s*", re.IGNORECASE | re.DOTALL)
# Some chat templates write the opening tag themselves. Within a sentence, the tag is only a word.
_CLOSED = re.compile(rf"(?:^|(?<=[.!?。！？}}]))</(?:{_ANY})>\s*", re.IGNORECASE | re.MULTILINE)


def split_reasoning(reply: str, prompt: str) -> tuple[str, str]:
    """The reasoning and the answer. A closing tag that the prompt has too may be a user's text."""
    if opened := _OPENED.match(reply):
        return opened[0], reply[opened.end() :]
    closed = _CLOSED.search(reply)
    if closed is None or closed[0].strip() in prompt:
        return "", reply
    before = reply[: closed.start()]
    is_shown = before.count("```") % 2 or closed[0].strip().replace("/", "") in before
    return ("", reply) if is_shown else (reply[: closed.end()], reply[closed.end() :])
