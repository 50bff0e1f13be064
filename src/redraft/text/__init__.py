"""Prose and markup, counting, sentences, spans and diffs. Pure functions of a string."""
