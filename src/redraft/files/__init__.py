"""Reading and writing users' documents and tables."""
