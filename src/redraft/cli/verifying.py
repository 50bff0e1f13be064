"""`redraft verify`."""


def verify() -> None:
    """Check every claim in a text against its sources."""
    raise NotImplementedError
