"""What every request passes before it reaches a route, and the headers of every response."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from redraft import messages
from redraft.server.addresses import host_name, is_loopback
from redraft.server.refusals import RefusalError
from redraft.server.settings import Settings

_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._names = {host_name(host) for host in settings.allowed_hosts} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_SECURITY_HEADERS)
                headers.setdefault("Cache-Control", "no-cache" if _is_open(scope) else "no-store")
            await send(message)

        headers = Headers(scope=scope)
        try:
            self._check_host(headers, scope)
            self._check_origin(headers, scope)
            self._check_token(headers, scope)
            unread = [await self._whole_body(headers, receive)]
        except RefusalError as refusal:
            return await refusal.response()(scope, receive, send_secured)

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, receive_again, send_secured)

    def _check_host(self, headers: Headers, scope: Scope) -> None:
        """A site that points its own name at this address must not pass for the page."""
        name = host_name(headers.get("host", ""))
        address = (scope.get("server") or (None,))[0]
        if not (is_loopback(name) or name == address or name in self._names):
            message = messages.Message("server.guard.foreign_host", name=repr(name))
            raise RefusalError(403, "foreign_host", message)

    def _check_origin(self, headers: Headers, scope: Scope) -> None:
        if (origin := headers.get("origin")) is None:
            foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
            foreign = foreign and not _is_open(scope)  # a link to the page is harmless
        else:
            site = origin.partition("://")[2].lower()
            # Behind a proxy, Host may be the inner address while Origin has the public name.
            proxied = host_name(site) in self._names - {host_name(headers["host"])}
            foreign = site != headers["host"].lower() and not proxied
        if foreign:
            message = messages.Message("server.guard.foreign_origin")
            raise RefusalError(403, "foreign_origin", message)

    def _check_token(self, headers: Headers, scope: Scope) -> None:
        if not (token := self._settings.token) or _is_open(scope):
            return
        scheme, _, given = headers.get("authorization", "").partition(" ")
        right = secrets.compare_digest(given.strip().encode("latin-1"), token.encode())
        if not (right and scheme.lower() == "bearer"):
            message = messages.Message("server.guard.token")
            raise RefusalError(401, "invalid_api_key", message)

    async def _whole_body(self, headers: Headers, receive: Receive) -> Message:
        """Counted as it comes, since a chunked body declares no length."""
        most, body = self._settings.max_body_bytes, bytearray()
        declared = int(headers.get("content-length", 0))
        while max(declared, len(body)) <= most:
            message = await receive()
            body += message.get("body", b"")
            if message["type"] != "http.request":
                return message
            if not message.get("more_body") and len(body) <= most:
                return {**message, "body": bytes(body)}
        raise RefusalError(
            413, "body_too_large", messages.Message("server.guard.too_large", most=most)
        )


def _is_open(scope: Scope) -> bool:
    """The page's shell and the health check hold nothing of anyone's, and need no token."""
    path: str = scope["path"]
    return path in ("/", "/healthz") or path.startswith("/assets/")
