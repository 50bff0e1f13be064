"""Host names, and the socket that the server listens on."""

import errno
import os
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from redraft.errors import InputError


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


def host_name(host: str) -> str:
    """A Host header or an address, without its port and brackets. Empty if it is malformed."""
    if host.count(":") > 1 and "[" not in host:
        return host.lower()
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return ""
    return (parts.hostname or "") if parts.netloc == host and "@" not in host else ""


def is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"
