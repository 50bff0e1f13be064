"""House styles: recipe files that are made from a guide, and that learn from feedback and edits."""

import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Unpack

from redraft.api.checking import ensure_text
from redraft.api.model_pool import ModelPool
from redraft.api.models import with_default_models
from redraft.api.options import ModelOptions, validated
from redraft.api.running import watched
from redraft.errors import InputError
from redraft.files.atomic import ensure_spared
from redraft.files.documents import read_document
from redraft.messages import Message, Text, Worded
from redraft.models.protocol import Model
from redraft.runs.journal import open_journal
from redraft.styles.evidence import in_files, in_journal
from redraft.styles.feedback import recurring, rule_from
from redraft.styles.guide import Guide
from redraft.styles.guide_reading import Reading
from redraft.styles.habits import habits
from redraft.styles.house_file import HouseFile
from redraft.styles.importing import Imported, import_into
from redraft.styles.rule import Rule

Paths = str | Path | Iterable[str | Path]

_WRITING = threading.Lock()  # a server's requests may add to one file at the same time


class Learnt(Worded):
    """What `learn_style` found. Nothing has been written."""

    proposals: tuple[Rule, ...]
    edits: int  # how many edited texts were read
    feedback: int  # and how many pieces of feedback
    warnings: tuple[Text, ...] = ()


def import_style(
    guide: str | Path,
    recipe_path: str | Path,
    *,
    encoding: str | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    **options: Unpack[ModelOptions],
) -> Imported:
    """Add a style guide's rules to a recipe file. `on_progress` is told of parts read, of all."""
    path, target = Path(guide).expanduser(), Path(recipe_path).expanduser()
    ensure_spared(path, target)
    HouseFile(target)  # a bad file is refused before anything is paid for
    document = read_document(path, as_source=True, encoding=encoding)
    read, warnings = Guide(document.text), list(document.warnings)
    if not read.statements:
        raise InputError(Message("style.import.empty", name=str(path)))
    pool = ModelPool()
    model = _reader(pool, validated(options, ModelOptions), warnings)
    reading = model and Reading(
        read, model, options.get("context_tokens"), open_journal().path.parent
    )
    if reading:

        async def work(emit: Callable[[int], None]) -> None:
            try:
                await reading.run(emit)
            finally:
                await pool.aclose()

        with closing(watched(work)) as numbers:
            for number in numbers:
                if on_progress:
                    on_progress(number, reading.parts)
        warnings += reading.warnings
    with _WRITING:
        file = HouseFile(target)
        imported = import_into(file, read, reading.replies if reading else {})
        file.save()
    if reading:
        reading.forget()
    return imported.but(model=model.name if model else None, warnings=tuple(warnings))


def _reader(pool: ModelPool, options: ModelOptions, warnings: list[str]) -> Model | None:
    """The Critic's model, if there is one that can be trusted with a guide."""
    named = with_default_models(options)
    spec = named.get("critic_model", named["model"])
    # The default is not downloaded only to be found too small.
    if spec == "none" or (spec == "local" and "local" not in options.values()):
        warnings.append(Message("style.import.no_model"))
        return None
    model = pool.with_fallback(spec, named)
    if model.traits.weighs or not model.traits.judges:
        warnings.append(Message("style.import.small_model", model=model.name))
        return None
    return model


def learn_style(
    recipe_path: str | Path,
    *,
    before: Paths = (),
    after: Paths = (),
    encoding: str | None = None,
) -> Learnt:
    """Propose rules that the recipe lacks, from pairs of files or folders or else the journal."""
    file = HouseFile(Path(recipe_path).expanduser())
    earlier, later = _paths(before), _paths(after)
    found = in_files(earlier, later, encoding) if earlier or later else in_journal(open_journal())
    proposals, warnings = [], found.warnings
    for rule in (*habits(found.edits), *recurring(found.feedback)):
        if (new := file.lacking(rule)) and (conflict := file.conflict(new)):
            warnings.append(conflict)
        elif new:
            file.add(new)  # never saved: this keeps later proposals from repeating or undoing it
            proposals.append(new)
    return Learnt(
        proposals=tuple(proposals),
        edits=len(found.edits),
        feedback=len(found.feedback),
        warnings=tuple(warnings),
    )


def remember(feedback: str, recipe_path: str | Path) -> Rule | None:
    """Make a piece of feedback a rule of the recipe. None means that the recipe had it already."""
    if not ensure_text(feedback, Message("api.name.feedback")).strip():
        raise InputError(Message("api.empty.feedback"))
    return next(iter(add_rules([rule_from(feedback.strip())], recipe_path)), None)


def add_rules(rules: Iterable[Rule], recipe_path: str | Path) -> list[Rule]:
    """Add rules to a recipe file, which is made if need be. Returns those that were new to it."""
    with _WRITING:
        file = HouseFile(Path(recipe_path).expanduser())
        added = [new for rule in rules if (new := file.add(rule))]
        if added:
            file.save()
    return added


def _paths(given: Paths) -> list[Path]:
    listed = [given] if isinstance(given, str | Path) else given
    return [Path(each).expanduser() for each in listed]
