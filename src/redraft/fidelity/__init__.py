"""The fidelity guard: what a change of a text has to keep, and may not add."""
