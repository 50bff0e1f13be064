"""`redraft style`."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from redraft.cli import flags
from redraft.cli.flags import Json, Quiet, taking
from redraft.cli.inputs import options_from
from redraft.cli.output import LANGUAGE, one_line, put, said, tell, warn
from redraft.errors import InputError
from redraft.messages import Message, plain

if TYPE_CHECKING:
    from redraft.styles.rule import Rule

app = typer.Typer(help="Make a house style from a guide, or from your edits.", no_args_is_help=True)

RecipeFile = Annotated[
    Path, Option("--output", "-o", help="The recipe file. What it has already is kept.")
]
_ENCODING = {"encoding": flags.CHECKS["encoding"]}
_READER = {n: f for n, f in flags.MODELS.items() if n not in ("reviser_model", "summary_model")}


@app.command("import")
@taking(_ENCODING | _READER)
def import_guide(
    guide: Annotated[Path, Argument(help="A style guide: Markdown, text, HTML, Word or PDF.")],
    recipe: RecipeFile,
    as_json: Json = False,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Turn a style guide into a recipe file that you can read and correct."""
    from redraft.api.styles import import_style
    from redraft.cli.progress import Downloads, error_console

    def on_progress(done: int, parts: int) -> None:
        if parts > 1 and not quiet:
            tell(Message("style.import.progress", done=done, parts=parts))

    with closing(Downloads(error_console())) as downloads:
        given: dict[str, Any] = options_from(options) | {"on_download": downloads}
        found = import_style(guide, recipe, on_progress=on_progress, **given)
    LANGUAGE.set(found.language)
    warn(found.warnings)
    if as_json:
        report = plain(found, found.language).model_dump(mode="json", exclude={"rules"})
        _put_json({"rules": list(map(_as_data, found.rules))} | report)
        return
    checks = [check for rule in found.rules for check in rule.checks]
    terms = sum(bool(check.prefer) for check in checks)
    counts = {"terms": terms, "checks": len(checks) - terms}
    counts["questions"] = sum(bool(rule.question) for rule in found.rules)
    lines = [said(Message("style.import.done", name=str(recipe), **counts))]
    if found.unexpressed:
        lines += ["", said(Message("style.import.unexpressed"))]
        lines += [f"- {one_line(each.description)}" for each in found.unexpressed]
    put("\n".join(lines))


@app.command()
@taking(_ENCODING)
def learn(
    recipe: RecipeFile,
    before: Annotated[
        list[Path] | None, Option(help="A text before you edited it, or a folder. Repeatable.")
    ] = None,
    after: Annotated[
        list[Path] | None, Option(help="The same text or folder after. Repeatable.")
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Add every proposal without asking.")] = False,
    accept: Annotated[
        list[int] | None, Option(metavar="N", help="Add the proposal of this number. Repeatable.")
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Propose rules from your recurring feedback and edits. None is added without your consent."""
    from redraft.api.styles import add_rules, learn_style

    found = learn_style(recipe, before=before or (), after=after or (), **options)
    rules = found.proposals
    LANGUAGE.set(rules[0].language if rules else "en")
    warn(found.warnings)
    for number in accept or ():
        if not 1 <= number <= len(rules):
            raise InputError(Message("style.learn.no_such", number=number, n=len(rules)))
    at_terminal = sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()
    asks = at_terminal and not (yes or accept or as_json)
    chosen = rules if yes else [rules[number - 1] for number in accept or ()]
    added = add_rules(list(_consented(rules)) if asks else chosen, recipe)
    if as_json:
        report = plain(found, LANGUAGE.get()).model_dump(mode="json", exclude={"proposals"})
        _put_json(report | {"proposals": [_as_data(r) | {"added": r in added} for r in rules]})
    elif not asks:
        put("\n\n".join(_proposal(number, rule) for number, rule in enumerate(rules, start=1)))
    if not rules:
        tell(Message("style.learn.nothing", edits=found.edits, feedback=found.feedback))
    elif added or asks:
        tell(Message("style.learn.added", n=len(added), name=str(recipe)))
    else:
        tell(Message("style.learn.listed"))


def _consented(rules: Sequence["Rule"]) -> Iterator["Rule"]:
    for number, rule in enumerate(rules, start=1):
        tell(f"\n{_proposal(number, rule)}")
        print(said(Message("style.learn.ask")), end="", file=sys.stderr, flush=True)
        try:
            choice = input().strip()[:1].lower()
        except EOFError:
            choice = "q"
        if choice in ("y", "a"):
            yield from rules[number - 1 : number if choice == "y" else None]
        if choice in ("a", "q"):
            return


def _proposal(number: int, rule: "Rule") -> str:
    title = Message("style.learn.proposal", number=number, rule=rule.description)
    return "\n   ".join(one_line(line) for line in (title, *rule.evidence))


def _as_data(rule: "Rule") -> dict[str, Any]:
    return {
        "description": said(rule.description),
        "checks": [check.model_dump(mode="json", exclude_defaults=True) for check in rule.checks],
        "question": rule.question,
        "evidence": [said(each) for each in rule.evidence],
    }


def _put_json(data: dict[str, Any]) -> None:
    put(json.dumps(data, ensure_ascii=False))
