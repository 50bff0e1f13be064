"""How the hosted providers differ, as one table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from redraft.messages import Message


@dataclass(frozen=True, kw_only=True)
class Profile:
    """A server's known quirks. Those that are not known are learnt by `Negotiation`."""

    # The names of the token cap, and the kinds of structured output, in the order they are tried.
    # Several servers ignore `max_completion_tokens` in silence, so it is first only where known.
    cap_fields: tuple[str, ...] = ("max_tokens", "max_completion_tokens")
    output_formats: tuple[str, ...] = ("json_schema", "json_object")
    needs_cap: bool = False
    is_ollama: bool = False
    takes_seed: bool = True
    stream_is_setting: bool = True  # false where the wire itself asks for a stream
    # What its prompt cache needs of a request. With any of these, a schema counts as the start of
    # the prompt. None where the cache needs nothing, or nothing is known of it.
    caching: Literal["prefix", "openai", "openrouter", "marks"] | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    quota_codes: frozenset[str] = frozenset({"insufficient_quota", "billing_hard_limit_reached"})


@dataclass(frozen=True, kw_only=True)
class Provider:
    address: str | None  # None where every customer has their own
    address_variable: str
    key_variable: str
    needs_key: bool = True
    api_path: str = ""  # completes an address that names a host alone
    protocol: Literal["openai", "anthropic"] = "openai"  # unread where a library brings the wire
    profile: Profile = field(default_factory=Profile)
    price_list: str | None = None  # the provider's id in genai-prices
    billing: Literal["listed", "reported", "free"] = "listed"
    context_remedy: str = field(default=Message("models.context.hosted"))

    @property
    def may_cut(self) -> bool:
        """The vendors refuse a prompt that is too long. A server of one's own may cut it."""
        return self.profile.is_ollama or (self.address is None and self.price_list is None)


_NEWER_CAP_FIRST = ("max_completion_tokens", "max_tokens")

PROVIDERS: Mapping[str, Provider] = {
    "openai": Provider(
        address="https://api.openai.com/v1",
        address_variable="OPENAI_BASE_URL",
        key_variable="OPENAI_API_KEY",
        profile=Profile(cap_fields=_NEWER_CAP_FIRST, caching="openai"),
        price_list="openai",
    ),
    "azure": Provider(
        address=None,
        address_variable="AZURE_OPENAI_ENDPOINT",
        key_variable="AZURE_OPENAI_API_KEY",
        api_path="/openai/v1",
        profile=Profile(cap_fields=_NEWER_CAP_FIRST, caching="prefix"),
        price_list="azure",
    ),
    "anthropic": Provider(
        address="https://api.anthropic.com",
        address_variable="ANTHROPIC_BASE_URL",
        key_variable="ANTHROPIC_API_KEY",
        protocol="anthropic",
        profile=Profile(
            cap_fields=("max_tokens",),
            output_formats=("json_schema",),
            needs_cap=True,
            takes_seed=False,
            stream_is_setting=False,
            caching="marks",
            quota_codes=frozenset({"billing_error"}),
        ),
        price_list="anthropic",
    ),
    "deepseek": Provider(
        address="https://api.deepseek.com",
        address_variable="DEEPSEEK_BASE_URL",
        key_variable="DEEPSEEK_API_KEY",
        profile=Profile(cap_fields=("max_tokens",), output_formats=("json_object",)),
        price_list="deepseek",
    ),
    "dashscope": Provider(
        address="https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        address_variable="DASHSCOPE_BASE_URL",
        key_variable="DASHSCOPE_API_KEY",
        api_path="/compatible-mode/v1",
        # Here `insufficient_quota` can be a per-minute throttle:
        # github.com/can1357/oh-my-pi/pull/8476
        profile=Profile(quota_codes=frozenset({"arrearage"})),
    ),
    "gemini": Provider(
        address="https://generativelanguage.googleapis.com/v1beta/openai",
        address_variable="GEMINI_BASE_URL",
        key_variable="GEMINI_API_KEY",
        api_path="/v1beta/openai",
        price_list="google",
    ),
    "openrouter": Provider(
        address="https://openrouter.ai/api/v1",
        address_variable="OPENROUTER_BASE_URL",
        key_variable="OPENROUTER_API_KEY",
        api_path="/api/v1",
        # Left on, this cuts the middle out of a prompt that is too long for a small model:
        # openrouter.ai/docs/guides/features/message-transforms
        profile=Profile(
            extra_body={"plugins": [{"id": "context-compression", "enabled": False}]},
            caching="openrouter",
        ),
        price_list="openrouter",
        billing="reported",
    ),
    "ollama": Provider(
        address="http://localhost:11434/v1",
        address_variable="OLLAMA_BASE_URL",
        key_variable="OLLAMA_API_KEY",
        needs_key=False,
        api_path="/v1",
        profile=Profile(cap_fields=("max_tokens",), is_ollama=True),
        billing="free",
        context_remedy=Message("models.context.ollama"),
    ),
}

# `openai:` at an address that is not OpenAI's: vLLM, llama.cpp, LM Studio, a gateway.
COMPATIBLE = Provider(
    address=None,
    address_variable="OPENAI_BASE_URL",
    key_variable="OPENAI_API_KEY",
    needs_key=False,
    context_remedy=Message("models.context.compatible"),
)
