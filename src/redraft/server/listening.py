"""The socket, and uvicorn on it."""

import errno
import os
import socket

import uvicorn

from redraft.errors import InputError
from redraft.server.app import create_app
from redraft.server.desk import Desk
from redraft.server.guards import is_loopback
from redraft.server.offer import Offer
from redraft.server.settings import Settings

_GRACE_SECONDS = 3  # for clients that have stopped reading, at shutdown


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Done before a model is fetched, so that a wrong address is told at once."""
    if token and not (token.isascii() and token.isprintable() and token == token.strip()):
        raise InputError("The token cannot go in a header. Use letters, digits and punctuation.")
    host = host.strip("[]")
    if not (token or is_loopback(host)):
        raise InputError(
            f"Other machines can reach {host or 'every address'}, so it needs a token. "
            "Set REDRAFT_TOKEN to a long random one."
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            message = f"Port {port} is in use. Stop what has it, or choose another with --port."
        else:
            cause = os.strerror(number) if number > 0 else "there is no such address"
            message = f"Cannot listen on {host}, port {port}: {cause}. Check --host and --port."
        raise InputError(message) from None
    # Connections inherit this. asyncio sets it only on sockets that it made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    def __init__(self, settings: Settings) -> None:
        self.desk = Desk(settings, Offer(settings))
        config = uvicorn.Config(
            create_app(self.desk),
            lifespan="on",
            ws="none",
            log_config=None,
            access_log=False,  # a query can hold the words of a search
            server_header=False,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await self.desk.close()  # first, as uvicorn waits for streams that end with their runs
        await super().shutdown(sockets)
