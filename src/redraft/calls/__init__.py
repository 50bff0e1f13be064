"""What every call to a model needs: its prompt, the reading of its reply, and its live tokens."""
