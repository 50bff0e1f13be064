"""The loop as a Microsoft Agent Framework workflow."""

from redraft.extras import require_extra

require_extra("agent-framework")

from redraft.hosts.agent_framework.messages import Answer, Decision, Draft, Question  # noqa: E402
from redraft.hosts.agent_framework.workflow import build_workflow  # noqa: E402

__all__ = ["Answer", "Decision", "Draft", "Question", "build_workflow"]
