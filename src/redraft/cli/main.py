"""The entry point. Commands import what they need as they run, so that each starts quickly."""

import sys
from typing import Annotated

import typer

from redraft.cli import batch, checking, doctor, history, output, writing
from redraft.errors import RedraftError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

for command in (
    writing.write,
    writing.improve,
    checking.check,
    checking.checklist,
    batch.batch,
    history.runs,
    history.show,
    history.diff,
    history.resume,
    history.fork,
    history.export,
    history.delete,
    checking.graph,
    doctor.doctor,
):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        output.put(f"redraft {version('redraft')}")
        raise typer.Exit


@app.callback()
def _redraft(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Make a language model's writing meet its brief, with the evidence."""


def main() -> None:
    output.set_up_streams()
    try:
        app(prog_name="redraft")
    except RedraftError as error:
        output.tell(f"redraft: {error}")
        sys.exit(output.status_of_error(error))
