"""Each file decides requirements of one kind, by code or by asking a Critic."""
