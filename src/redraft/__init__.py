"""Make a language model's writing meet its brief, with the evidence."""
