"""Reading TOML that users write, and saying plainly what is wrong with it."""

import tomllib
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from redraft.errors import InputError
from redraft.files import limits
from redraft.files.encoding import decode
from redraft.files.opening import read_bytes

NOT_BLANK = r"\S"


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(decode(read_bytes(path, limits.TEXT_SIZE), str(path)), str(path))


def parse_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}. Mend it there.") from None


def suggestion(word: str, choices: Collection[str]) -> str:
    near = get_close_matches(word.lower().replace("-", "_"), choices, n=1)
    return f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(choices)}."


def ensure_known(keys: Iterable[str], known: Collection[str], where: str) -> None:
    for key in keys:
        if key not in known:
            raise InputError(f"{where} has no setting {key!r}. {suggestion(key, known)}")


def invalid(error: ValidationError, where: str = "") -> InputError:
    """The first of pydantic's complaints, in one line."""
    first = error.errors()[0]
    name = ".".join(str(part) for part in first["loc"])
    if first["type"] == "missing":
        return InputError(f"{where}{name} is missing. Add it.")
    if first.get("ctx", {}).get("pattern") == NOT_BLANK:
        return InputError(f"{where}{first['loc'][0]} cannot be blank. Give words, or leave it out.")
    should = first["msg"].replace("Input should", "It should").replace("tuple", "list")
    return InputError(f"{where}{name} cannot be {repr(first['input'])[:60]}. {should}.")
