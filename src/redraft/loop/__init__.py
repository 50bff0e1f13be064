"""The loop as a state machine with no I/O, clock or randomness."""
