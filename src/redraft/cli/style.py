"""`redraft style`."""

import typer

app = typer.Typer(help="Make a house style.", no_args_is_help=True)
