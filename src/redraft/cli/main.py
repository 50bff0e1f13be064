"""The entry point. Commands import what they need as they run, so that each starts quickly."""

import sys
from typing import Annotated

import typer

from redraft.cli import (
    agents,
    batch,
    checking,
    doctor,
    evaluation,
    flags,
    history,
    output,
    serving,
    style,
    telemetry,
    verifying,
    worker,
    writing,
)
from redraft.errors import RedraftError
from redraft.messages import Message

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

for command in (
    writing.write,
    writing.improve,
    checking.check,
    checking.checklist,
    verifying.verify,
    batch.batch,
    history.runs,
    history.show,
    history.diff,
    history.resume,
    history.fork,
    history.export,
    history.delete,
    serving.serve,
    agents.mcp,
    worker.worker,
    checking.graph,
    doctor.doctor,
):
    app.command()(command)
app.command("eval")(evaluation.evaluate)
app.add_typer(style.app, name="style")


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


def _with_flags(message: str) -> str:
    """A message that opens with a Python option's name, with the flag in its place."""
    name, _, rest = message.partition(" cannot be ")
    return f"--{name.replace('_', '-')} cannot be {rest}" if name in flags.ALL else message


def main() -> None:
    output.set_up_streams()
    telemetry.export_traces()
    try:
        app(prog_name="redraft")
    except RedraftError as error:
        output.tell(Message("cli.error", error=_with_flags(error.message)))
        sys.exit(output.status_of_error(error))
