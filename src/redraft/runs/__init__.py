"""Running the loop: the runner, the journal and batches."""
