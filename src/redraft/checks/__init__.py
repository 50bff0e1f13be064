"""What code can decide about a text: checks, checklists, repairs and the fidelity guard."""
