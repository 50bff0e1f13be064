"""Writing one reply, token by token: where it starts, where it stops, and when it goes back."""

import re
import threading
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Any

from redraft.calls.request import Steering
from redraft.loop.usage import Usage
from redraft.messages import Message
from redraft.models.embedded.engine import Engine, defused, failure, restored
from redraft.models.embedded.sampling import biases, sampling
from redraft.models.protocol import Reply, Request
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.looping import loop_start
from redraft.text.spans import Span

_STOPS = ".!?。！？"
_SENTENCE_END = re.compile(rf"[{_STOPS}]\W*$")
_MOST_NEW_STARTS = 2  # for one sentence
_ANY_TEXT = "reply ::= .*"


class Generation:
    def __init__(
        self, request: Request, relay: Callable[[str], None], cancelled: threading.Event
    ) -> None:
        self._request, self._relay, self._cancelled = request, relay, cancelled
        self._steering = request.steering or Steering()
        self._text = self._steering.opening
        self._shown = self._gap_left = self._read = self._written = self._written_before = 0
        self._finish: str | None = None
        self._error: dict[str, Any] | None = None
        self._favoured = self._steering.favoured
        self._interrupted = False  # the model has been stopped, to go on under other settings
        self._barred = ""  # the characters that the text may not go on with then
        self._mark_at: int | None = None  # where the model last wanted a mark that is banned
        self._new_starts: Counter[int] = Counter()

    def run(self, engine: Engine) -> Reply:
        prompt, steering = engine.prompt(self._request.messages), self._steering
        while True:
            logit_bias = biases(engine, replace(steering, favoured=self._favoured))
            own = self._text.removeprefix(steering.opening)
            prefill, gap = _prefill(
                engine, steering.after + steering.opening + steering.aside + own
            )
            body = sampling(self._request, steering, gap, self._written_before)
            self._gap_left, self._barred, self._interrupted = len(gap), "", False
            engine.complete(
                body | {"prompt": [prompt, *prefill], "logit_bias": logit_bias}, self._take
            )
            if not self._interrupted or self._cancelled.is_set():
                break
            self._written_before = self._written
            barred = "".join(f"\\U{ord(character):08X}" for character in self._barred)
            steering = replace(
                steering, grammar=f"reply ::= [^{barred}] .*" if barred else _ANY_TEXT
            )
        if self._error or self._finish is None:
            raise failure(self._error or {"message": Message("embedded.no_reason")})
        self._show(len(self._text))
        usage = Usage(calls=1, input_tokens=self._read, output_tokens=self._written)
        return Reply(restored(self._text), "length" if self._finish == "length" else "stop", usage)

    def _take(self, chunk: dict[str, Any]) -> bool:
        if self._interrupted:  # what was on its way when the model was stopped
            return True
        self._error = chunk.get("error")
        self._read = self._read or chunk.get("prompt_progress", {}).get("total", 0)
        if written := chunk.get("timings", {}).get("predicted_n"):
            self._written = self._written_before + written
        for choice in chunk.get("choices", ()):
            self._finish = choice["finish_reason"]
            self._add(choice["text"])
        return bool(self._finish or self._interrupted) or self._cancelled.is_set()

    def _add(self, written: str) -> None:
        token, self._gap_left = written[self._gap_left :], max(0, self._gap_left - len(written))
        if (end := self._end_within(token)) is not None:
            token, self._finish = token[:end], "stop"
        self._interrupted = bool(token) and self._turns_back(token)
        if not token or self._interrupted:
            return
        self._text += token
        # A sentence that may yet be taken back is not shown.
        self._show(self._sentence_start() if self._steering.avoided else len(self._text))
        if loop_start(self._text) is not None:
            self._finish = "length"
        elif self._steering.is_free and not self._finish and self._steering.favoured:
            favoured, self._favoured = self._favoured, self._still_wanted()
            self._interrupted = set(favoured) != set(self._favoured)

    def _still_wanted(self) -> tuple[str, ...]:
        wanted = Counter(self._steering.favoured)
        return tuple(word for word, times in wanted.items() if _uses(word, self._text) < times)

    def _turns_back(self, token: str) -> bool:
        """Keep banned marks out, without leaving half a sentence.

        Where the model wants a comma, it has to go on in some other way. If that is to end the
        sentence, as after "Whether you run or swim", it writes the sentence again from another
        start. When that has not helped, the sentence has to go on.
        """
        marks = self._steering.avoided
        if self._mark_at == len(self._text) and token[0] in _STOPS:
            start = self._sentence_start()
            self._new_starts[start] += 1
            if self._new_starts[start] > _MOST_NEW_STARTS or start == len(self._text):
                self._barred, self._mark_at = f"{marks}{_STOPS}\n", None
            else:
                initial = self._text[start]
                self._text, self._mark_at = self._text[:start], None
                self._barred = f"{marks}{initial.upper()}{initial.lower()} \n"
        elif found := [at for at, character in enumerate(token) if character in marks]:
            self._text += token[: found[0]]
            self._mark_at, self._barred = len(self._text), marks
        return bool(self._barred)

    def _sentence_start(self) -> int:
        last = structure.sentences(self._text)[-1:]
        return max(self._shown, len(self._steering.opening), *(span.start for span in last))

    def _show(self, end: int) -> None:
        if end > self._shown:
            self._relay(self._text[self._shown : end])
            self._shown = end

    def _end_within(self, token: str) -> int | None:
        """Where in `token` another sentence begins, once the wanted length is reached.

        One token may hold a stop, the white space after it and the next word's start.
        """
        enough = self._steering.enough_words
        if not (enough and token.strip() and count_words(self._text) >= enough):
            return None
        *earlier, last = structure.sentences(f"{self._text}{token} on") or [Span(0, 0)]
        end = last.start - len(self._text)
        ended = earlier and _SENTENCE_END.search(earlier[-1].of(self._text + token))
        return end if ended and 0 <= end < len(token) else None


def _uses(word: str, text: str) -> int:
    """The "tea" in "team" is none."""
    whole = rf"\b{re.escape(word)}\b" if word.isascii() and word.isalnum() else re.escape(word)
    return len(re.findall(whole, text, re.IGNORECASE | re.ASCII))


def _prefill(engine: Engine, words: str) -> tuple[list[int], str]:
    """The tokens put in the model's mouth, and the white space that it must write itself.

    Vocabularies join white space to the mark before it or to the word after it. A prompt that is
    cut in another place is unlike any text that the model has seen, and what follows is visibly
    worse. So the words are cut into tokens as they would be if the text went on.
    """
    words = defused(words)
    tokens = engine.tokens(f"{words}The" if words[-1:].isspace() else words)
    ends = list(accumulate(len(token.spelling) for token in tokens))
    whole = bisect_right(ends, len(words.encode()))
    gap = words.encode()[ends[whole - 1] if whole else 0 :].decode(errors="ignore")
    return [token.id for token in tokens[:whole]], gap
