"""Taking a run to its end in the terminal."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NoReturn

import typer

from redraft.api import history
from redraft.api.options import ResumeOptions
from redraft.api.running import Stream
from redraft.cli import output, review
from redraft.cli.delivery import deliver
from redraft.cli.inputs import options_from
from redraft.cli.progress import RunView
from redraft.errors import RedraftError
from redraft.loop.live import Finished, Opened
from redraft.loop.result import Result
from redraft.messages import Message


def run_to_end(
    start: Callable[..., Stream], flags: dict[str, Any], *, quiet: bool
) -> tuple[Result, int]:
    """The result and the exit status. A failure that left a result is told here, not raised."""
    view = RunView(quiet=quiet)
    options: dict[str, Any] = options_from(flags) | {"on_download": view.downloads}
    result, status = _watch(start(**options), view)
    while status == output.WAITING and (answer := review.ask(result)):
        again = {
            name: value for name, value in options.items() if name in ResumeOptions.__annotations__
        }
        result, status = _watch(history.resuming(result.run_id, **answer, **again), view)
    resume = f"redraft resume {result.run_id}"
    if status == output.WAITING:
        output.tell(Message("cli.run.waiting", resume=resume))
    elif status in (output.MODEL_FAILED, output.INTERRUPTED):
        output.tell(Message("cli.run.saved", resume=resume))
    return result, status


def _watch(stream: Stream, view: RunView) -> tuple[Result, int]:
    run_id = None
    try:
        with closing(iter(stream)) as events:
            for event in events:
                view.show(event)
                if isinstance(event, Opened):
                    run_id = event.run_id
                elif isinstance(event, Finished):
                    result = event.result
    except KeyboardInterrupt:
        if run_id is None:
            raise
        output.tell("")
        output.tell(Message("cli.run.interrupted"))
        return history.show(run_id), output.INTERRUPTED
    except RedraftError as error:
        if error.result is None:
            raise
        output.tell(Message("cli.error", error=error.message))
        return error.result, output.status_of_error(error)
    finally:
        view.downloads.close()
    return result, output.status_for(result.passed, result.stop_reason)


def run(
    start: Callable[..., Stream],
    flags: dict[str, Any],
    as_json: bool,
    file: Path | None,
    quiet: bool,
) -> NoReturn:
    result, status = run_to_end(start, flags, quiet=quiet)
    deliver(result, result.text, as_json=as_json, file=file)
    raise typer.Exit(status)
