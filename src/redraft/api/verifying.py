"""Claims checked alone."""


def verify() -> None:
    raise NotImplementedError
