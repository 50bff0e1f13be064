"""Live tokens. They ride on heartbeats, which Temporal keeps out of the history."""

from redraft.hosts.temporal.payloads import Transcript
from redraft.loop.live import Calling, Emit, Reset, StreamEvent, Token


class Recorder:
    """On a worker: takes down what a call emits, with its tokens joined."""

    def __init__(self, position: int, attempt: int) -> None:
        self._position, self._attempt = position, attempt
        self._shown: list[Calling | Token | Reset] = []

    def __call__(self, event: StreamEvent) -> None:
        last = self._shown[-1] if self._shown else None
        if isinstance(event, Token) and isinstance(last, Token):
            self._shown[-1] = last.but(text=last.text + event.text)
        elif isinstance(event, Calling | Token | Reset):
            self._shown.append(event)

    @property
    def transcript(self) -> Transcript:
        return Transcript(position=self._position, attempt=self._attempt, shown=tuple(self._shown))


class Player:
    """On a client: emits what each transcript adds to the last one of its call."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._played: dict[int, Transcript] = {}

    def play(self, transcript: Transcript) -> None:
        if not transcript.shown:
            return
        last = self._played.get(transcript.position)
        played = last.shown if last else ()
        if last and last.attempt != transcript.attempt:
            self._emit(Reset(step=played[0].step, reason="its worker was lost"))
            played = played[:1]  # the call itself is announced once
        for index, event in enumerate(transcript.shown):
            before = played[index] if index < len(played) else None
            if before is None:
                self._emit(event)
            elif isinstance(event, Token) and isinstance(before, Token) and event != before:
                self._emit(event.but(text=event.text[len(before.text) :]))
        self._played[transcript.position] = transcript
