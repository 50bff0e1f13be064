"""What every door calls: the Python API, of which the command is one user."""
