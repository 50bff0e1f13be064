"""The optional parts of an install."""

from importlib.util import find_spec

from redraft.errors import InputError

# A module that only the extra brings.
_MODULES = {
    "agent-framework": "agent_framework",
    "anthropic": "anthropic",
    "langgraph": "langgraph",
    "mcp": "mcp",
    "pydantic-ai": "pydantic_ai",
    "server": "fastapi",
    "temporal": "temporalio",
}


def require_extra(extra: str) -> None:
    if find_spec(_MODULES[extra]) is None:
        raise InputError(
            f"This needs the extra {extra!r}, which is not installed. In a checkout of Redraft, "
            f'run: pip install ".[{extra}]"'
        )
