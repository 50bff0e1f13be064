"""What the LangGraph and Agent Framework hosts share. It imports neither framework."""
