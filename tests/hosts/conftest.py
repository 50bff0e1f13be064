import logging

import pytest


@pytest.fixture(autouse=True)
def no_framework_complains(caplog):
    """Both frameworks only log it when a checkpoint cannot be saved, or holds a foreign type."""
    yield
    assert not [
        record.getMessage()
        for record in caplog.get_records("call")
        if record.levelno >= logging.WARNING
        and record.name.startswith(("langgraph", "langchain", "agent_framework"))
    ]
