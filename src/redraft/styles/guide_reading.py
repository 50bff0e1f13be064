"""A model's reading of a guide. Nothing in it is trusted yet."""

import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from redraft.calls import reading
from redraft.calls.exchange import TEXT, list_of, record
from redraft.calls.prompting import wording
from redraft.calls.reading import UnusableReplyError
from redraft.evaluators.rules import ITEM
from redraft.files.atomic import write_atomically
from redraft.messages import Message
from redraft.models.protocol import Model
from redraft.runs.asking import ask
from redraft.styles.guide import Guide
from redraft.text.sections import sections
from redraft.text.spans import Span

Reply = dict[str, Any]

_PART, _REPLY = 2000, 6000  # tokens; a reply quotes most of its part
_READING = record(
    glossary=list_of(record(quote=TEXT, avoid=list_of(TEXT), use=TEXT)),
    checks=list_of(ITEM),
    questions=list_of(record(quotes=list_of(TEXT), question=TEXT)),
    instruction=record(quotes=list_of(TEXT), text=TEXT),
    unexpressed=list_of(record(quote=TEXT, reason=TEXT)),
    good_examples=list_of(TEXT),
)


class Reading:
    """Replies stay on disk until `forget`, so that a failure loses none that was paid for."""

    def __init__(self, guide: Guide, model: Model, window: int | None, home: Path) -> None:
        self.replies: dict[Span, Reply] = {}  # by the part of the guide
        self.warnings: list[str] = []
        self._language, self._model, self._folder = guide.language, model, home / "guides"
        self._prompts = dict(_prompts(guide, window or model.traits.window))
        self.parts = len(self._prompts)

    async def run(self, emit: Callable[[int], None]) -> None:
        """Emits how many parts have been read."""
        self._folder.mkdir(exist_ok=True)
        for number, (part, prompt) in enumerate(self._prompts.items(), start=1):
            copy = self._copy_of(prompt)
            if copy.exists():
                self.replies[part] = json.loads(copy.read_bytes())
            elif reply := await ask(self._model, self._language, prompt, _READING, _read, _REPLY):
                write_atomically(copy, json.dumps(reply).encode())
                self.replies[part] = reply
            else:
                self.warnings.append(Message("style.import.unread", number=number))
            emit(number)

    def forget(self) -> None:
        for prompt in self._prompts.values():
            self._copy_of(prompt).unlink(missing_ok=True)

    def _copy_of(self, prompt: str) -> Path:
        asked = f"{self._model.name}\n{prompt}".encode(errors="replace")
        return self._folder / hashlib.sha256(asked).hexdigest()


def _prompts(guide: Guide, window: int | None) -> Iterator[tuple[Span, str]]:
    for part in sections(guide.text, min(_PART, window // 5) if window else _PART):
        if statements := guide.touched_by(part):
            headings = statements[0].headings if part.start else ()
            yield part, wording(guide.language, "style_guide", part.of(guide.text), headings)


def items(reply: Reply, key: str) -> list[dict[str, Any]]:
    listed = reply.get(key)
    return [e for e in (listed if isinstance(listed, list) else [listed]) if isinstance(e, dict)]


def _read(reply: str) -> Reply:
    found = reading.json_object(reply, *_READING["required"])
    if not found:
        raise UnusableReplyError("no_questions")
    return found
