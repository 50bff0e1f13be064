"""Showing a run on standard error while it works."""

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from redraft.cli.output import LANGUAGE, MARKS, closing_lines, inert, one_line, said
from redraft.loop import events as e
from redraft.loop.live import Calling, Finished, Opened, Reset, StreamEvent, Token
from redraft.messages import Message

_STYLES = {"✓": "green", "✗": "red", "?": "yellow", "─": "bold"}


def error_console() -> Console:
    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Downloads:
    """A progress bar for each step of fetching a model."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._bar: Progress | None = None
        self._label = ""

    def __call__(self, label: str, done: int, total: int | None) -> None:
        if label != self._label:
            self.close()
            self._label = label
            if self._console.is_terminal:
                columns = (
                    BarColumn(),
                    DownloadColumn(),
                    TimeRemainingColumn(elapsed_when_finished=True),
                )
                title = TextColumn("{task.description}", markup=False)
                self._bar = Progress(title, *columns, console=self._console)
                self._bar.add_task(inert(label), total=total)
                self._bar.start()
            else:
                self._console.print(inert(label))
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


class RunView:
    """Tokens go only to a terminal. Calls that overlap are shown one after another."""

    def __init__(self, *, quiet: bool) -> None:
        self._console = error_console()
        self._quiet = quiet
        self.downloads = Downloads(self._console)
        self._calls: dict[str, list[StreamEvent]] = {}  # in flight; the first is on show
        self._mid_line = False
        self._warned: set[str] = set()

    def show(self, event: StreamEvent) -> None:
        self.downloads.close()
        if isinstance(event, Opened):
            LANGUAGE.set(event.language)
        if isinstance(event, Calling):
            self._calls[event.step] = []
        step = getattr(event, "step", "")
        if step not in self._calls:
            self._draw(event)
            return
        self._calls[step].append(event)
        for step, waiting in list(self._calls.items()):
            ended = any(isinstance(each, e.Record) for each in waiting)
            while waiting:
                self._draw(waiting.pop(0))
            if not ended:
                break
            del self._calls[step]

    def _draw(self, event: StreamEvent) -> None:
        if isinstance(event, Token | Reset):
            if self._console.is_terminal and not self._quiet:
                self._draw_live(event)
            return
        warnings = (
            event.result.warnings if isinstance(event, Finished) else getattr(event, "warnings", ())
        )
        for warning in map(said, warnings):
            if warning not in self._warned:
                self._warned.add(warning)
                self._line(one_line(Message("cli.warning", warning=warning), 1000), "yellow")
        if self._quiet:
            return
        if isinstance(event, Finished):
            headline, *lines = closing_lines(event.result)
            self._line(f"\n{headline}", "bold")
            lines.append("")
        else:
            lines = [one_line(line) for line in _news(event)]
        for line in lines:
            self._line(line, _STYLES.get(line[:1], ""))

    def _draw_live(self, event: Token | Reset) -> None:
        if isinstance(event, Reset):
            self._line(one_line(Message("cli.progress.retry", why=event.reason)), "yellow")
        else:
            self._console.print(inert(event.text), end="", style="dim")
            self._mid_line = True

    def _line(self, text: str, style: str) -> None:
        if self._mid_line:
            self._console.print()
            self._mid_line = False
        self._console.print(text, style=style)


def _news(event: StreamEvent) -> list[str]:
    match event:
        case Opened():
            models = list(dict.fromkeys(event.models.values()))
            return [Message("cli.progress.opened", run=event.run_id, models=models), *event.notices]
        case Calling():
            role = _role_name(event.role)
            return [
                "",
                Message("cli.progress.calling", role=role, round=event.round, job=event.job),
            ]
        case e.Unusable():
            return [Message("cli.progress.unusable", why=event.reason)]
        case e.Questioned():
            return [
                Message("cli.progress.listed", point=it.quote) if it.point else f"? {it.text}"
                for it in event.questions
            ]
        case e.Checked():
            found = [f"{MARKS[o.met]} {o.description} · {o.evidence}" for o in event.outcomes]
            return [
                *(Message("cli.progress.repaired", note=note) for note in event.repairs),
                *(f.rstrip(" ·") for f in found),
            ]
        case e.Reviewed(score=None):
            code = "cli.progress.approved" if event.approved else "cli.progress.rejected"
            return [Message(code, feedback=event.feedback)]
        case e.Reviewed():
            score = Message("cli.progress.score", score=event.score)
            return [score, *(f"- {fault}" for fault in event.weaknesses)]
        case e.Answered():
            return [
                f"{MARKS[None if a.in_doubt else a.yes]} {a.question} {a.fix}"
                for a in event.answers
            ]
        case e.Ruled() if getattr(event.reason, "code", "") != "loop.ruling.first":
            code = "cli.progress.kept" if event.kept else "cli.progress.not_kept"
            return [Message(code, why=event.reason)]
    return []


def _role_name(role: str) -> str:
    kind, _, name = role.partition(":")
    title = Message(f"cli.role.{kind}")
    return Message("cli.role.named", role=title, name=name.lower()) if name else title
