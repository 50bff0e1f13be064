"""The loop as a LangGraph `StateGraph`."""

from redraft.extras import require_extra

require_extra("langgraph")

from redraft.hosts.langgraph.graph import build_graph  # noqa: E402
from redraft.hosts.langgraph.state import WritingState  # noqa: E402

__all__ = ["WritingState", "build_graph"]
