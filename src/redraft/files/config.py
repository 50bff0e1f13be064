"""The user's config file, which names default models and a default recipe."""

import os
from pathlib import Path

from platformdirs import user_config_path

from redraft.errors import InputError
from redraft.files.settings import ensure_known, read_toml
from redraft.messages import Message

_KEYS = ("model", "critic_model", "reviser_model", "summary_model", "fallback_model", "base_url")


def config_path() -> Path:
    named = os.environ.get("REDRAFT_CONFIG")
    return Path(named).expanduser() if named else user_config_path("redraft") / "config.toml"


def read_config() -> dict[str, str]:
    """The settings that choose models."""
    return {key: value for key, value in _settings().items() if key in _KEYS}


def configured_recipe() -> str | None:
    """The `recipe` setting, as it is written."""
    return _settings().get("recipe")


def _settings() -> dict[str, str]:
    path = config_path()
    if not (os.environ.get("REDRAFT_CONFIG") or path.exists()):
        return {}
    config = read_toml(path)
    ensure_known(config, (*_KEYS, "recipe"), f"The config file {path}")
    for key, value in config.items():
        if not isinstance(value, str):
            raise InputError(Message("style.config.not_text", name=str(path), key=key))
    return config
