"""A recipe by name, or from a TOML file that extends a built-in one."""

from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError

from redraft.checks.given import as_check, glossary
from redraft.errors import InputError
from redraft.evaluators.questions import Questions
from redraft.files.config import config_path, configured_recipe
from redraft.files.documents import read_document
from redraft.files.settings import ensure_known, invalid, read_toml, suggestion
from redraft.loop.recipe import Critic, Recipe, Role
from redraft.messages import Language, Message
from redraft.recipes import FLOWS

_KEYS = (*(key for key in Recipe.model_fields if key != "flow"), "extends", "glossary")
_LANGUAGES, _ROLES = get_args(Language), get_args(Role)


def default_recipe() -> str:
    """What `load_recipe` is given where nobody names a recipe: the config file's, or `verified`."""
    name = configured_recipe() or "verified"
    if name in FLOWS:
        return name
    path = config_path().absolute().parent / Path(name).expanduser()
    if not path.is_file():
        config = str(config_path())
        raise InputError(Message("style.config.no_recipe", name=config, recipe=str(path)))
    return str(path)


def load_recipe(name: str | Path) -> Recipe:
    if name in FLOWS:
        return FLOWS[str(name)].recipe
    path = Path(name).expanduser()
    if not path.suffix and not path.is_file():
        raise InputError(
            f"There is no recipe {str(name)!r}. {suggestion(str(name), FLOWS)} "
            "A recipe of your own is a .toml file."
        )
    return recipe_from(read_toml(path), path)


def recipe_from(table: dict[str, Any], path: Path) -> Recipe:
    """The recipe that a file at `path` with this content would be."""
    try:
        return _recipe(table, path)
    except ValidationError as error:
        raise invalid(error, f"{path}: ") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def with_limits(recipe: Recipe, **limits: Any) -> Recipe:
    """The recipe with some stop rules changed. A lower maximum lowers the minimum too."""
    recipe = Recipe.model_validate(dict(recipe) | limits)
    if recipe.min_revisions <= recipe.max_revisions:
        return recipe
    if "max_revisions" in limits:
        return recipe.but(min_revisions=recipe.max_revisions)
    return recipe.but(max_revisions=recipe.min_revisions)


def _recipe(table: dict[str, Any], path: Path) -> Recipe:
    ensure_known(table, _KEYS, "A recipe")
    extends = str(table.pop("extends", "verified"))
    if extends not in FLOWS:
        raise InputError(f"There is no recipe {extends!r} to extend. {suggestion(extends, FLOWS)}")
    checks = [as_check(check) for check in _shaped(table, "checks", list)]
    table["checks"] = (*checks, *glossary(_shaped(table, "glossary", dict)))
    table["prompts"] = _prompts(_shaped(table, "prompts", dict), path.parent)
    table.pop("glossary", None)
    for critic in _shaped(table, "critics", list):
        ensure_known(critic if isinstance(critic, dict) else (), Critic.model_fields, "A critic")
    recipe = with_limits(FLOWS[extends].recipe, **{"name": path.stem} | table)
    if recipe.critics and not any(
        isinstance(each, Questions) for each in FLOWS[extends].evaluators
    ):
        raise InputError('Only a recipe with extends = "verified" can have [[critics]].')
    if len({critic.name for critic in recipe.critics}) < len(recipe.critics):
        raise InputError("Two critics have the same name. Rename one.")
    return recipe


def _shaped(table: dict[str, Any], key: str, shape: type) -> Any:
    value = table.get(key, shape())
    if not isinstance(value, shape):
        header = f"[[{key}]]" if shape is list else f"[{key}]"
        raise InputError(f"{key} has the wrong shape. Write it under the header {header}.")
    return value


def _prompts(table: dict[str, Any], folder: Path) -> dict[str, dict[str, Any]]:
    """`[prompts]` is for briefs in any language; `[prompts.zh]` and `[prompts.en]` override it."""
    ensure_known(table, (*_ROLES, *_LANGUAGES), "[prompts]")
    common = {role: value for role, value in table.items() if role in _ROLES}
    prompts = {}
    for language in _LANGUAGES:
        own = _shaped(table, language, dict)
        ensure_known(own, _ROLES, f"[prompts.{language}]")
        prompts[language] = {role: _text(value, folder) for role, value in (common | own).items()}
    return prompts


def _text(value: Any, folder: Path) -> Any:
    if not isinstance(value, dict):
        return value
    ensure_known(value, ("file",), "A prompt")
    return read_document(folder / str(value.get("file", ""))).text
