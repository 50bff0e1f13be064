"""Make a language model's writing meet its brief, with the evidence.

The names here, and those of `redraft.events`, are the public API. They are imported on first use,
so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from redraft import events
    from redraft.api.checking import check, checklist
    from redraft.api.history import delete, fork, list_runs, resume, show
    from redraft.api.verifying import averify, verify
    from redraft.api.writing import aimprove, awrite, improve, stream, write
    from redraft.checks.check import Check, Part
    from redraft.errors import InputError, ModelError, RedraftError, StorageError
    from redraft.loop.result import Report, Result
    from redraft.loop.task import Source
    from redraft.models.scripted import CutOff, ScriptedModel
    from redraft.requirements import Finding

__all__ = [
    "Check",
    "CutOff",
    "Finding",
    "InputError",
    "ModelError",
    "Part",
    "RedraftError",
    "Report",
    "Result",
    "ScriptedModel",
    "Source",
    "StorageError",
    "aimprove",
    "averify",
    "awrite",
    "check",
    "checklist",
    "delete",
    "events",
    "fork",
    "improve",
    "list_runs",
    "resume",
    "show",
    "stream",
    "verify",
    "write",
]

_HOMES = {
    "api.checking": ("check", "checklist"),
    "api.history": ("delete", "fork", "list_runs", "resume", "show"),
    "api.verifying": ("averify", "verify"),
    "api.writing": ("aimprove", "awrite", "improve", "stream", "write"),
    "checks.check": ("Check", "Part"),
    "errors": ("InputError", "ModelError", "RedraftError", "StorageError"),
    "loop.result": ("Report", "Result"),
    "loop.task": ("Source",),
    "requirements": ("Finding",),
    "models.scripted": ("CutOff", "ScriptedModel"),
}


def __getattr__(name: str) -> Any:
    if name == "events":
        return import_module("redraft.events")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"redraft.{home}"), name)
    raise AttributeError(f"module 'redraft' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
