"""`redraft batch`."""

import signal
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from redraft.cli import flags, output
from redraft.cli.flags import Concurrency, Quiet, Template, taking
from redraft.cli.inputs import brief_from, files_named, options_from
from redraft.cli.output import AGAIN, money, one_line, tell, warn
from redraft.errors import ModelError
from redraft.files.atomic import ensure_spared
from redraft.messages import Message

if TYPE_CHECKING:
    from redraft.api.batch import RowDone

_MOST_WARNINGS = 20


@taking(flags.ALL | flags.HOSTS)
def batch(
    table: Annotated[Path, Argument(help="CSV, TSV, xlsx or JSON Lines, with a column `brief`.")],
    out: Annotated[Path, Option("--output", "-o", help="The table to write.")],
    template: Template = None,
    template_file: Annotated[Path | None, Option(help="Read the template from a file.")] = None,
    concurrency: Concurrency = 4,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Run every row of a table. The same command again finishes only what is missing."""
    from redraft.api.batch import open_batch

    for each in files_named(options, template_file):
        ensure_spared(each, out)
    if template or template_file:
        template, warnings = brief_from(template, template_file, options["encoding"])
        warn(warnings)
    # A scheduler ends a job with SIGTERM. As after Ctrl-C, the finished rows are written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(_Tally(quiet)) as tally:
        given: dict[str, Any] = options_from(options) | {"on_download": tally.downloads}
        try:
            with (
                open_batch(table, out, template, concurrency, **given) as work,
                closing(iter(work)) as rows,
            ):
                tally.follow(rows, work.count)
        except KeyboardInterrupt:
            tell(f"Interrupted. {AGAIN}")
            raise
        except ModelError as error:
            raise ModelError(f"{error} {AGAIN}") from None
    counts = ", ".join(f"{count} {outcome}" for outcome, count in tally.outcomes.most_common())
    if not quiet:
        tell(f"{tally.outcomes.total()} rows: {counts}; {money(tally.cost)}. Wrote {out}.")
    if tally.status == output.MODEL_FAILED:
        tell(AGAIN)
    raise typer.Exit(tally.status)


class _Tally:
    def __init__(self, quiet: bool) -> None:
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

        from redraft.cli.progress import Downloads, error_console

        self._console = error_console()
        self.downloads = Downloads(self._console)
        columns = (BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}"))
        hidden = quiet or not self._console.is_terminal
        self._bar = Progress(*columns, console=self._console, disable=hidden)
        self.outcomes: Counter[str] = Counter()
        self.cost: float | None = 0.0
        self._statuses: set[int] = {output.PASSED}
        self._warned: set[str] = set()

    @property
    def status(self) -> int:
        return output.MODEL_FAILED if output.MODEL_FAILED in self._statuses else max(self._statuses)

    def follow(self, rows: Iterable["RowDone"], total: int) -> None:
        self.downloads.close()
        task, began, worked = self._bar.add_task("", total=total), monotonic(), 0
        self._bar.start()
        for done, row in enumerate(rows, start=1):
            self._count(row)
            worked += not row.earlier
            seconds = round((monotonic() - began) / max(1, worked) * (total - done))
            left = f"{timedelta(seconds=seconds)} left" if worked else ""
            self._bar.update(task, completed=done, description=f"{money(self.cost)}  {left}")

    def close(self) -> None:
        self.downloads.close()
        if self._bar.live.is_started:
            self._bar.stop()

    def _count(self, row: "RowDone") -> None:
        self.outcomes[row.stop_reason or "could not run"] += 1
        self._statuses.add(output.status_for(row.passed, row.stop_reason))
        self.cost = None if self.cost is None or row.cost is None else self.cost + row.cost
        if row.error:
            self._console.print(
                one_line(Message("cli.batch.row", number=row.number, error=row.error), 1000),
                style="red",
            )
        for warning in set(row.warnings) - self._warned:
            if len(self._warned) < _MOST_WARNINGS:
                self._warned.add(warning)
                self._console.print(
                    one_line(Message("cli.warning", warning=warning), 1000), style="yellow"
                )
