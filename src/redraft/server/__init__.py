"""The doors for other programs and for editors: HTTP, the page and MCP."""
