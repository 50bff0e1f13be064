"""Outside programs that some tests need."""

import os
import shutil

import pytest


def program(name):
    """Its path. A developer's machine may lack it; CI may not."""
    path = shutil.which(name)
    if path is None:
        missing(f"{name} is not on PATH")
    return path


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
