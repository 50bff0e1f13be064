"""The optional parts of an install."""

from importlib.util import find_spec

from redraft.errors import InputError

# A module that only the extra brings.
_MODULES = {
    "agent-framework": "agent_framework",
    "anthropic": "anthropic",
    "embedded": "xllamacpp",
    "langgraph": "langgraph",
    "mcp": "mcp",
    "otel": "opentelemetry.exporter.otlp.proto.http",
    "pydantic-ai": "pydantic_ai",
    "server": "fastapi",
    "temporal": "temporalio",
}


def require_extra(extra: str) -> None:
    if not is_installed(extra):
        raise InputError(
            f"This needs the extra {extra!r}, which is not installed. In a checkout of Redraft, "
            f'run: pip install ".[{extra}]"'
        )


def is_installed(extra: str) -> bool:
    try:
        return find_spec(_MODULES[extra]) is not None
    except ModuleNotFoundError:  # a package above it is missing
        return False
