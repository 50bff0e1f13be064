"""Where feedback and edits are found: in the journal, and in pairs of files."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from redraft.errors import InputError, RedraftError
from redraft.files.documents import read_document
from redraft.files.folders import contents_of
from redraft.loop.events import Heard, Started
from redraft.loop.state import apply, start
from redraft.messages import Message
from redraft.runs.journal import Journal
from redraft.styles.edits import Edit
from redraft.styles.feedback import Feedback

_LATEST_RUNS = 5000
_LATEST_EDITS = 200


class Evidence(NamedTuple):
    feedback: list[Feedback]
    edits: list[Edit]
    warnings: list[str]


def in_journal(journal: Journal) -> Evidence:
    found = Evidence([], [], [])
    for entry in journal.latest(_LATEST_RUNS):
        try:
            started, *events = journal.events(entry.run_id).values()
        except RedraftError as error:  # one damaged run is no reason to learn nothing
            found.warnings.append(error.message)
            continue
        assert isinstance(started, Started)
        task, heard = started.task, [event for event in events if isinstance(event, Heard)]
        said = [*task.feedback, *(each.text for each in heard if each.action == "feedback")]
        if said:
            first = next(iter(journal.runs_of_work(entry.run_id)), entry)
            found.feedback.extend(Feedback(text, entry.run_id, first.run_id) for text in said)
        if any(each.action == "edit" for each in heard) and len(found.edits) < _LATEST_EDITS:
            state, drafts = start(started), []
            for event in events:
                if isinstance(event, Heard) and event.action == "edit" and state.best_round:
                    drafts.append((state.best_round, event.text))
                state = apply(state, event)
            for number, (draft, edited) in enumerate(drafts):
                if number and draft.plan.remedy == "person":  # they went on with their own edit
                    earlier = found.edits.pop().before.text
                    found.edits.append(Edit(entry.run_id, earlier, edited))
                else:
                    found.edits.append(Edit(entry.run_id, draft.text, edited))
    return found


def in_files(before: list[Path], after: list[Path], encoding: str | None) -> Evidence:
    """Files are paired in their order, and those of two folders by their names."""
    if len(before) != len(after):
        raise InputError(Message("style.learn.unpaired", before=len(before), after=len(after)))
    found = Evidence([], [], [])
    for earlier, later in zip(before, after, strict=True):
        for pair in _pairs(earlier, later, found.warnings):
            old, new = (read_document(path, as_source=True, encoding=encoding) for path in pair)
            found.warnings.extend((*old.warnings, *new.warnings))
            if not (old.text.strip() and new.text.strip()):
                empty = pair[1] if old.text.strip() else pair[0]
                found.warnings.append(Message("style.learn.empty", name=str(empty)))
            elif old.text != new.text:
                found.edits.append(Edit(pair[1].name, old.text, new.text))
    return found


def _pairs(before: Path, after: Path, warnings: list[str]) -> Iterator[tuple[Path, Path]]:
    if not (before.is_dir() or after.is_dir()):
        yield before, after
        return
    names = {"before": str(before), "after": str(after)}
    if not (before.is_dir() and after.is_dir()):
        raise InputError(Message("style.learn.file_and_folder", **names))
    old, new = (
        {path.relative_to(folder): path for path in contents_of(folder).documents}
        for folder in (before, after)
    )
    if not old.keys() & new.keys():
        raise InputError(Message("style.learn.no_pairs", **names))
    for name in sorted(old.keys() | new.keys()):
        if name in old and name in new:
            yield old[name], new[name]
        else:
            warnings.append(Message("style.learn.alone", name=str(old.get(name) or new[name])))
