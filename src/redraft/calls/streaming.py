"""Passing a reply's tokens on as they come, less any reasoning that it opens with."""

from redraft.loop.live import Emit, Reset, Token, unheard
from redraft.loop.steps import Call
from redraft.messages import worded

_TAGS = {f"<{name}>": f"</{name}>" for name in ("think", "thinking", "thought", "reasoning")}


class TokenRelay:
    def __init__(self, step: Call, emit: Emit) -> None:
        self._step, self._emit = step, emit
        self._held: str | None = ""  # None once the answer itself has begun
        self._closing = ""

    def write(self, text: str) -> None:
        if self._emit is unheard:
            return
        if self._held is not None:
            text = self._after_reasoning(self._held + text)
        if text:
            self._emit(Token(step=self._step.id, role=self._step.role, text=text))

    def reset(self, reason: str) -> None:
        self._held, self._closing = "", ""
        self._emit(Reset(step=self._step.id, reason=worded(reason, self._step.language)))

    def _after_reasoning(self, text: str) -> str:
        text = text if self._closing else text.lstrip()
        opened = (closing for opening, closing in _TAGS.items() if text.startswith(opening))
        self._closing = self._closing or next(opened, "")
        if self._closing in text and self._closing:
            rest, self._closing = text.partition(self._closing)[2], ""
            return self._after_reasoning(rest)
        if self._closing:
            self._held = text[-len(self._closing) :]  # the tag may be split between tokens
        else:
            self._held = text if any(opening.startswith(text) for opening in _TAGS) else None
        return text if self._held is None else ""
