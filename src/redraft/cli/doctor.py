"""`redraft doctor`."""

from contextlib import closing
from typing import Any

import typer

from redraft.cli import flags, output
from redraft.cli.flags import taking
from redraft.cli.inputs import options_from
from redraft.cli.output import MARKS, put


@taking(flags.MODELS)
def doctor(**options: Any) -> None:
    """Test the configured model with one small call, and say what to mend."""
    from redraft.api.doctor import diagnose
    from redraft.cli.progress import Downloads, error_console
    from redraft.files.config import config_path
    from redraft.runs.journal import open_journal

    config = config_path()
    put(f"Config:  {config}{'' if config.exists() else ' (absent)'}")
    put(f"Journal: {open_journal().path}")
    status = output.PASSED
    with closing(Downloads(error_console())) as downloads:
        for diagnosis in diagnose(on_download=downloads, **options_from(options)):
            downloads.close()
            put(f"{MARKS[diagnosis.works]} {diagnosis.model} ({', '.join(diagnosis.roles)})")
            put("\n".join(f"  {note}" for note in diagnosis.notes))
            status = status if diagnosis.works else output.MODEL_FAILED
    raise typer.Exit(status)
