"""The command that serves agents."""

import signal
import sys
from contextlib import redirect_stdout
from typing import Annotated, Any, cast

from typer import Option

from redraft.cli import flags
from redraft.cli.flags import taking
from redraft.cli.inputs import options_from
from redraft.extras import require_extra
from redraft.server.settings import MCP_WAIT_SECONDS

# Nobody is there to review, and only a brief's author knows what to drop from its checklist.
_FLAGS = {name: flag for name, flag in flags.ALL.items() if name not in ("review", "drop")}
_WAIT = Option(
    min=0,
    max=86_400,
    metavar="SECONDS",
    help="Then a call returns the text so far, and its run goes on. 0 waits to the end.",
)


@taking(_FLAGS)
def mcp(wait: Annotated[float, _WAIT] = MCP_WAIT_SECONDS, **options: Any) -> None:
    """Offer write, improve, check and verify to agents: MCP on standard input and output."""
    require_extra("mcp")
    import asyncio

    from redraft.api.options import Options
    from redraft.server.mcp import create_server, serve

    with redirect_stdout(sys.stderr):  # a recipe's checks are imported here, and may print
        server = create_server(cast(Options, options_from(options)), wait)
    # A thread that waits for input cannot be interrupted, and the journal is safe at any moment.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    asyncio.run(serve(server))
