"""The `redraft` command. It parses, calls `redraft.api` and prints."""
