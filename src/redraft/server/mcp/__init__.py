"""The door for agents. It needs only the extra `mcp`, so nothing here may import FastAPI."""

from redraft.server.mcp.serving import create_server, serve

__all__ = ["create_server", "serve"]
