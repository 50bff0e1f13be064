"""Other formats as Markdown. Each module loads a large library, so is imported on first use."""
