"""What a worker's operator lets clients use. Whoever can reach Temporal can be a client."""

import os
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from redraft.checks.check import Check
from redraft.checks.validation import OUTSIDE_CODE
from redraft.errors import InputError
from redraft.frozen import Frozen
from redraft.models.hosted.endpoints import find_endpoint
from redraft.models.hosted.providers import PROVIDERS
from redraft.models.protocol import Model
from redraft.models.specs import open_model

_OPENAI = PROVIDERS["openai"]


@dataclass(frozen=True)
class Allowlist:
    model: str = "local"  # for clients that name none, and the only embedded model on offer
    base_url: str | None = field(default=None, repr=False)  # else OPENAI_BASE_URL
    other_urls: tuple[str, ...] = field(default=(), repr=False)
    checks: tuple[Check, ...] = ()  # the commands and functions that may be run
    ready: Mapping[str, Model] = field(default_factory=dict)  # models given as objects, by name
    rate_limit: float | None = None  # calls a minute, of all workers together
    concurrency: int = 16  # calls at once, on this worker

    def ensure_sound(self) -> None:
        """An operator hears of a mistake when the worker starts, and not from a client."""
        for url in (self.base_url, *self.other_urls):
            find_endpoint(_OPENAI, url)
        if not self.model.startswith("local"):
            open_model(self.model, base_url=self.base_url)

    def address_for(self, wanted: str | None) -> str | None:
        """Where `openai:` goes. An operator's spelling is used, since it may hold a password."""
        if wanted is None:
            return self.base_url
        url = find_endpoint(_OPENAI, wanted).url
        for allowed in (self.base_url, *self.other_urls):
            if find_endpoint(_OPENAI, allowed).url == url:
                return allowed
        if os.environ.get(_OPENAI.key_variable, "").strip():
            raise InputError(
                f"The worker will not send its key to {url}. Leave out --base-url and "
                f"{_OPENAI.address_variable}, or start the workers with --allow-base-url {url}"
            )
        return wanted

    def ensure_runnable(self, value: Frozen) -> None:
        allowed = {(check.count, check.of) for check in self.checks}
        for check in _checks_in(value):
            if check.count in OUTSIDE_CODE and (check.count, check.of) not in allowed:
                raise InputError(
                    f"The worker will not run the {check.count} {shlex.join(check.of)}. Start "
                    "the workers with --allow-recipe FILE, naming a recipe that has this check."
                )


def _checks_in(value: object) -> Iterator[Check]:
    """Wherever they are, so that a step which gains a field for them opens no way round."""
    if isinstance(value, Check):
        yield value
    elif isinstance(value, Frozen):
        yield from _checks_in(vars(value))
    elif isinstance(value, dict | tuple | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _checks_in(each)
