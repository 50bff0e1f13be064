"""Agent Framework checkpoints name `Finding` by this module, where it used to be."""

from redraft.requirements import Finding

__all__ = ["Finding"]
