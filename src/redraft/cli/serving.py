"""`redraft serve`."""

from contextlib import closing
from typing import Annotated, Any

from typer import Option

from redraft.cli import flags
from redraft.cli.inputs import options_from
from redraft.cli.output import tell
from redraft.extras import require_extra
from redraft.server.settings import Settings


def _limit(text: str, least: float, metavar: str = "N") -> Any:
    return Option(min=least, max=100_000, metavar=metavar, help=text, rich_help_panel="Limits")


def _allow(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=f"{text} Repeatable.", rich_help_panel="Limits")


@flags.taking(flags.SERVE | flags.HOSTS)
def serve(
    host: Annotated[str, Option(help="Any but a loopback address needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    token: Annotated[
        str | None, Option(envvar="REDRAFT_TOKEN", help="What clients send as a Bearer token.")
    ] = None,
    allow_model: Annotated[
        list[str] | None, _allow("SPEC", "A model that requests may name.")
    ] = None,
    allow_recipe: Annotated[
        list[str] | None, _allow("FILE", "A recipe that requests may name.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, _allow("NAME", "A name that the server is reached by.")
    ] = None,
    max_runs: Annotated[int, _limit("Runs at work at once.", 1)] = Settings.max_runs,
    max_queue: Annotated[int, _limit("Runs that wait their turn.", 0)] = Settings.max_queue,
    max_body_mb: Annotated[float, _limit("A request's size.", 0.001, "MB")] = (
        Settings.max_body_bytes / 1e6
    ),
    **options: Any,
) -> None:
    """Serve the page, the API and an OpenAI-compatible endpoint."""
    require_extra("server")
    from redraft.server.addresses import address_of, listen

    with listen(host, port, token) as listener:
        from redraft.cli.progress import Downloads, error_console
        from redraft.server.app import Server

        with closing(Downloads(error_console())) as downloads:
            settings = Settings(
                options=options_from(options) | {"on_download": downloads},
                allowed_models=allow_model or (),
                allowed_recipes=allow_recipe or (),
                allowed_hosts=(host, *(allow_host or ())),
                token=token,
                max_runs=max_runs,
                max_queue=max_queue,
                max_body_bytes=round(max_body_mb * 1e6),
            )
            server = Server(settings)
        model = next(iter(server.queue.allowlist.models))
        tell(f"Serving {address_of(listener)} with {model}. Ctrl-C stops it.")
        server.run([listener])
