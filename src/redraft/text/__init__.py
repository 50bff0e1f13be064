"""Counting, sentences, Markdown blocks, spans and diffs. Pure functions of a string."""
