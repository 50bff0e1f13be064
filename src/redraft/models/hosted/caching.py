"""Keeping the prefix that a run's calls share in a provider's cache."""

import re
from hashlib import sha256
from typing import Any

from redraft.calls.request import ChatMessage
from redraft.text.counting import estimate_tokens

CACHE_CONTROL = {"cache_control": {"type": "ephemeral"}}
BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}

_SMALLEST_PREFIX = 1024  # tokens; most providers cache nothing shorter
_GPT_VERSION = re.compile(r"gpt-(\d)(?:\.(\d+))?(?!\d)")


def shared_prefix(messages: tuple[ChatMessage, ...]) -> str:
    """The start of a prompt that other calls repeat, if it is long enough to be cached."""
    for index, message in enumerate(messages):
        if message.shared:
            earlier = "".join(each.content for each in messages[:index])
            prefix = earlier + message.content[: message.shared]
            return prefix if estimate_tokens(prefix) >= _SMALLEST_PREFIX else ""
    return ""


def cache_key(messages: tuple[ChatMessage, ...]) -> str:
    """The same for all calls with this prefix, so that OpenAI sends them to the same cache."""
    return sha256(shared_prefix(messages).encode(errors="replace")).hexdigest()[:32]


def text_blocks(message: ChatMessage, mark: dict[str, Any] | None) -> list[dict[str, Any]]:
    """The message as content blocks, with `mark` on one that ends where its shared part does."""
    shared, rest = message.content[: message.shared], message.content[message.shared :]
    if not (mark and shared.strip()):
        return [{"type": "text", "text": message.content}]
    marked = {"type": "text", "text": shared, **mark}
    return [marked, {"type": "text", "text": rest}] if rest.strip() else [marked]


def takes_breakpoints(model: str) -> bool:
    """From GPT-5.6 on, OpenAI's models take a mark at the end of the prefix."""
    version = _GPT_VERSION.match(model)
    return version is not None and (int(version[1]), int(version[2] or 0)) >= (5, 6)
