import os
import signal
from contextlib import ExitStack

import pytest
import support.untraced  # noqa: F401
from hypothesis import HealthCheck, settings
from support.fake_server import FakeServer

from redraft.models.hosted.providers import PROVIDERS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path_factory):
    """Keeps a developer's keys, addresses, config and runs out of the tests."""
    for name in list(os.environ):
        if name.partition("_")[0].lower() in PROVIDERS or name == "REDRAFT_MODEL":
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("home")
    (home / "config.toml").touch()
    monkeypatch.setenv("REDRAFT_HOME", str(home))
    monkeypatch.setenv("REDRAFT_CONFIG", str(home / "config.toml"))
    return home


@pytest.fixture
def fake_server():
    """Starts scripted servers: `fake_server(writer=[...], critic=[...])`."""
    with ExitStack() as stack:
        yield lambda **scripts: stack.enter_context(FakeServer(**scripts))


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
