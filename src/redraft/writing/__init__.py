"""The calls whose reply is prose: their prompts, their steering, and the text in a reply."""
