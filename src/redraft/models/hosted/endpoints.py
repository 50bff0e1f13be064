"""Where a provider is reached and with what credentials, which are kept out of every message."""

import logging
import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, quote, quote_plus, unquote, urlencode, urlsplit

from redraft.errors import InputError
from redraft.messages import Message
from redraft.models.hosted.providers import PROVIDERS, Provider

_KEY_LIKE = re.compile(r"key|token|secret|pass|pwd|auth|sig|credential|^code$", re.IGNORECASE)
# Anything shorter is a placeholder such as "x" or "none", and hiding it would garble messages.
_SHORTEST_SECRET = 5
_IN_USE: set["Endpoint"] = set()


@dataclass(frozen=True)
class Endpoint:
    url: str  # free of credentials and query, and so fit to be shown
    key: str = field(default="", repr=False)
    login: str = field(default="", repr=False)  # the address's user:password
    query: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @property
    def authorization(self) -> str | None:
        if self.login:
            return f"Basic {b64encode(self.login.encode()).decode()}"
        return f"Bearer {self.key}" if self.key else None

    @property
    def is_openai(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        return f".{host}".endswith(".api.openai.com")  # regions are eu.api.openai.com and the like

    def hide_secrets(self, text: str) -> str:
        """`text` without this endpoint's credentials, in any form that a server may echo."""
        user, _, password = self.login.partition(":")
        secrets = {self.key, self.login, password or user, b64encode(self.login.encode()).decode()}
        secrets.update(value for name, value in self.query if _KEY_LIKE.search(name))
        forms = {
            form
            for secret in secrets
            if len(secret) >= _SHORTEST_SECRET
            for form in (secret, quote(secret, safe=""), quote_plus(secret))
        }
        for form in sorted(forms, key=len, reverse=True):
            text = text.replace(form, "[hidden]")
        return text


def find_endpoint(provider: Provider, base_url: str | None = None) -> Endpoint:
    """The endpoint that `base_url`, else the provider's variables, else its defaults name."""
    address = base_url or _variable(provider.address_variable) or provider.address
    if not address:
        variables = {"address": provider.address_variable, "key": provider.key_variable}
        raise InputError(Message("models.setup.no_address", **variables))
    origin = Message("models.setting.base_url") if base_url else provider.address_variable
    parts = _split(address, origin)
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    if provider.protocol == "anthropic":
        path = path.removesuffix("/messages").removesuffix("/v1")  # the request's path has both
    login = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}"
    return Endpoint(
        url=f"{parts.scheme}://{_host(parts)}{path or provider.api_path}",
        key=_variable(provider.key_variable),
        login="" if login == ":" else login,
        query=tuple(parse_qsl(parts.query, keep_blank_values=True)),
    )


def recorded_address(base_url: str | None) -> str | None:
    """The address of `openai:` that a run should remember, without any credentials."""
    variable = PROVIDERS["openai"].address_variable
    address = base_url or _variable(variable)
    if not address:
        return None
    try:
        parts = _split(address, variable)
    except InputError:
        return None  # opening an `openai:` model reports it; other models have no use for it
    query = parse_qsl(parts.query, keep_blank_values=True)
    harmless = [(name, value) for name, value in query if not _KEY_LIKE.search(name)]
    return parts._replace(netloc=_host(parts), query=urlencode(harmless), fragment="").geturl()


def hide_from_logs(endpoint: Endpoint) -> None:
    """httpx2 logs each request's query, and Anthropic's SDK its headers as well."""
    _IN_USE.add(endpoint)
    for logger in ("httpx2", "anthropic._base_client"):
        logging.getLogger(logger).addFilter(_hide_in_record)


def _hide_in_record(record: logging.LogRecord) -> bool:
    message = record.getMessage()
    for endpoint in tuple(_IN_USE):
        message = endpoint.hide_secrets(message)
    if message != record.getMessage():
        record.msg, record.args = message, ()
    return True


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _host(parts: SplitResult) -> str:
    return parts.netloc.rpartition("@")[2]


def _split(address: str, origin: str) -> SplitResult:
    address = address.strip()
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        sound = False
    if not sound or " " in address or not address.isprintable():
        # The address is not quoted: in a malformed one, a password cannot be told from the rest.
        raise InputError(Message("models.setup.bad_address", origin=origin))
    return parts
