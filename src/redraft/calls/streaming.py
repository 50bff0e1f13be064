"""Passing a reply's tokens on as they come, less its reasoning and the tags around its text."""

import re

from redraft.calls import reasoning
from redraft.loop.live import Emit, Reset, Token, unheard
from redraft.loop.steps import Call
from redraft.messages import worded

_THOUGHTS = {f"<{name}>": f"</{name}>" for name in reasoning.NAMES}


class TokenRelay:
    def __init__(self, step: Call, emit: Emit, tag: str = "") -> None:
        self._step, self._emit = step, emit
        self._tags = [f"<{tag}>\n", f"<{tag}>", f"\n</{tag}>", f"</{tag}>"] if tag else []
        self._held: str | None = ""  # None once the answer itself has begun
        self._closing = self._unsure = ""

    def write(self, text: str) -> None:
        if self._emit is unheard:
            return
        if self._held is not None:
            text = self._after_reasoning(self._held + text)
        self._show(self._without_tags(self._unsure + text) if self._tags else text)

    def finish(self) -> None:
        self._show("" if self._unsure in self._tags else self._unsure)

    def reset(self, reason: str) -> None:
        self._held, self._closing, self._unsure = "", "", ""
        self._emit(Reset(step=self._step.id, reason=worded(reason, self._step.language)))

    def _show(self, text: str) -> None:
        if text:
            self._emit(Token(step=self._step.id, role=self._step.role, text=text))

    def _without_tags(self, text: str) -> str:
        """A tag may be split between tokens, so what could be the start of one is held back."""
        ends = (tag[:n] for tag in self._tags for n in range(len(tag)) if text.endswith(tag[:n]))
        self._unsure = max(ends, key=len)
        if text.endswith(self._tags[0]):
            self._unsure = ""
        return re.sub("|".join(self._tags), "", text.removesuffix(self._unsure))

    def _after_reasoning(self, text: str) -> str:
        text = text if self._closing else text.lstrip()
        opened = (closing for opening, closing in _THOUGHTS.items() if text.startswith(opening))
        self._closing = self._closing or next(opened, "")
        if self._closing in text and self._closing:
            rest, self._closing = text.partition(self._closing)[2], ""
            return self._after_reasoning(rest)
        if self._closing:
            self._held = text[-len(self._closing) :]  # the tag may be split between tokens
        else:
            self._held = text if any(opening.startswith(text) for opening in _THOUGHTS) else None
        return text if self._held is None else ""
