"""The API for programs: runs, and their events as a stream."""
