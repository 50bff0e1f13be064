"""The loop inside other frameworks. Each host is a thin shell, in an extra of its own."""
