"""One file for each kind of rule that a brief can state."""
