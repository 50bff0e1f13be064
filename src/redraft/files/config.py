"""The user's config file, which names default models."""

import os
from pathlib import Path

from platformdirs import user_config_path

from redraft.errors import InputError
from redraft.files.settings import ensure_known, read_toml

_KEYS = ("model", "critic_model", "reviser_model", "summary_model", "fallback_model", "base_url")


def config_path() -> Path:
    named = os.environ.get("REDRAFT_CONFIG")
    return Path(named).expanduser() if named else user_config_path("redraft") / "config.toml"


def read_config() -> dict[str, str]:
    path = config_path()
    if not (os.environ.get("REDRAFT_CONFIG") or path.exists()):
        return {}
    config = read_toml(path)
    ensure_known(config, _KEYS, f"The config file {path}")
    for key, value in config.items():
        if not isinstance(value, str):
            raise InputError(f"{path}: {key} should be text. Put it in quotation marks.")
    return config
