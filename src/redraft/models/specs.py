"""From a spec such as `openai:gpt-4o` to a model. Opening one touches no network and no SDK."""

import sys
from collections.abc import Callable
from difflib import get_close_matches
from inspect import getattr_static
from typing import cast

from redraft.errors import InputError
from redraft.extras import require_extra
from redraft.messages import Message
from redraft.models import function
from redraft.models.hosted.anthropic_wire import AnthropicWire
from redraft.models.hosted.endpoints import Endpoint, find_endpoint, recorded_address
from redraft.models.hosted.model import HostedModel
from redraft.models.hosted.openai_wire import OpenAIWire
from redraft.models.hosted.providers import COMPATIBLE, PROVIDERS
from redraft.models.hosted.pydantic_ai_wire import PydanticAIWire, describe_provider
from redraft.models.hosted.usage import Pricing
from redraft.models.pacing import Pacer
from redraft.models.protocol import CALL_SECONDS, Model

__all__ = ["OnProgress", "as_model", "open_model", "recorded_address"]

OnProgress = Callable[[str, int, int | None], None]  # label, done, total

_PREFIXES = (*PROVIDERS, "local", "pydantic-ai")
_WIRES: dict[str, type[OpenAIWire | AnthropicWire]] = {
    "openai": OpenAIWire,
    "anthropic": AnthropicWire,
}
_MODEL_MEMBERS = ("name", "traits", "complete", "aclose")
_OTHER_NAMES = {"claude": "anthropic", "google": "gemini", "qwen": "dashscope", "gpt": "openai"}


def open_model(
    spec: str,
    *,
    base_url: str | None = None,
    timeout: float = CALL_SECONDS,
    pacer: Pacer | None = None,
    on_progress: OnProgress | None = None,
) -> Model:
    """The model that `spec` names.

    `base_url` is for `openai:` alone. `timeout` is the seconds that one hosted call may take,
    retries included. `on_progress` follows the download of a `local` model.
    """
    prefix, _, name = (part.strip() for part in spec.partition(":"))
    if prefix == function.PREFIX:  # as a stored run names it
        raise InputError(Message("models.function.needed", model=spec))
    if prefix not in _PREFIXES:
        raise InputError(_unknown_provider(prefix, name))
    if prefix == "local":
        from redraft.models.embedded import open_embedded

        return open_embedded(name, on_progress)
    if not name:
        raise InputError(Message("models.spec.no_name", spec=repr(spec), prefix=prefix))
    if prefix == "pydantic-ai":
        return _open_pydantic_ai(name, timeout, pacer)

    provider = PROVIDERS[prefix]
    endpoint = find_endpoint(provider, base_url if prefix == "openai" else None)
    if prefix == "openai" and not endpoint.is_openai:
        provider = COMPATIBLE
    if provider.protocol == "anthropic":
        require_extra("anthropic")
    wire = _WIRES[provider.protocol](provider, endpoint, name)
    return HostedModel(
        f"{prefix}:{name}", wire, provider, endpoint, Pricing(provider, name), timeout, pacer
    )


def as_model(
    value: object,
    *,
    base_url: str | None = None,
    timeout: float = CALL_SECONDS,
    pacer: Pacer | None = None,
    on_progress: OnProgress | None = None,
) -> Model:
    """A model from a spec, a pydantic-ai model or a function. A `Model` is returned as it is."""
    if isinstance(value, str):
        return open_model(
            value, base_url=base_url, timeout=timeout, pacer=pacer, on_progress=on_progress
        )
    # Nobody can hold a pydantic-ai model without having imported its base class.
    if (models := sys.modules.get("pydantic_ai.models")) and isinstance(value, models.Model):
        provider = describe_provider(value.system, value.base_url)
        wire, pricing = PydanticAIWire(value), Pricing(provider, value.model_name)
        name = f"pydantic-ai:{value.model_id}"
        return HostedModel(name, wire, provider, Endpoint(""), pricing, timeout, pacer)
    # `isinstance` would run the `traits` property, which loads the price list.
    if all(getattr_static(value, member, None) is not None for member in _MODEL_MEMBERS):
        return cast(Model, value)
    if callable(value) and not isinstance(value, type):
        return function.FunctionModel(value)
    raise InputError(Message("models.spec.not_a_model", kind=type(value).__name__))


def _open_pydantic_ai(model_id: str, timeout: float, pacer: Pacer | None) -> Model:
    system, _, name = model_id.partition(":")
    if not (system and name):
        raise InputError(Message("models.spec.lacks_part", model=model_id))
    require_extra("pydantic-ai")
    provider = describe_provider(system, recorded_address(None))
    wire, pricing = PydanticAIWire(model_id), Pricing(provider, name)
    return HostedModel(
        f"pydantic-ai:{model_id}", wire, provider, Endpoint(""), pricing, timeout, pacer
    )


def _unknown_provider(prefix: str, name: str) -> Message:
    word = prefix.lower()
    family = next((to for other, to in _OTHER_NAMES.items() if word.startswith(other)), None)
    near = next(iter(get_close_matches(word, _PREFIXES, n=1)), family)
    if name:
        problem, guess = Message("models.spec.no_such", prefix=repr(prefix)), f"{near}:{name}"
    else:
        problem = Message("models.spec.no_provider", spec=repr(prefix))
        guess = near if near == "local" else f"{near}:{prefix}"
    hint = Message("models.spec.guess", guess=guess) if near else ""
    return Message("models.spec.unknown", problems=[problem, hint], providers=_PREFIXES)
