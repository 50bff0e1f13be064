"""The commands that need no model."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from redraft.cli import flags, output
from redraft.cli.flags import BriefFile, Json, Output, taking
from redraft.cli.inputs import brief_from, document_at, options_from
from redraft.cli.output import one_line, put, tell
from redraft.errors import InputError
from redraft.files.atomic import ensure_spared
from redraft.files.documents import Document
from redraft.loop.result import Report


@taking(flags.CHECKS)
def check(
    files: Annotated[list[Path], Argument(help="Texts to check, or - for standard input.")],
    brief: Annotated[str | None, Option(help="What the texts must meet.")] = None,
    brief_file: BriefFile = None,
    as_json: Json = False,
    output_file: Output = None,
    **options: Any,
) -> None:
    """Check texts, with no model and no network. Prints file:line:column findings."""
    from redraft.api.checking import checklist, report

    if output_file:
        for file in files:
            ensure_spared(file, output_file)
    stated = brief_from(brief, brief_file)
    checks = checklist(stated, **options_from(options))
    if not (checks or stated.strip()):
        raise InputError("There is nothing to check. Give --brief, --recipe, --max-words or --ban.")
    reports: dict[str, Report] = {}
    lines: list[str] = []
    unreadable = False
    for file in files:
        try:
            document = document_at(file)
        except InputError as error:  # in a commit hook, the other files still want checking
            tell(f"redraft: {error}")
            unreadable = True
            continue
        reports[str(file)] = found = report(document.text, checks)
        lines += _findings(document, found)
    for warning in dict.fromkeys(w for found in reports.values() for w in found.warnings):
        tell(f"Warning: {warning}")
    passed = all(found.passed for found in reports.values())
    if reports:
        put(_json(reports, passed and not unreadable) if as_json else "\n".join(lines), output_file)
    raise typer.Exit(output.BAD_INPUT if unreadable else int(not passed))


def _findings(document: Document, report: Report) -> Iterator[str]:
    from redraft.text.places import positions

    findings = [finding for r in report.requirements if r.met is False for finding in r.findings]
    findings.sort(key=lambda finding: finding.span.start if finding.span else 0)
    places = positions(document.text, (f.span.start if f.span else 0 for f in findings))
    for finding, (line, column) in zip(findings, places, strict=True):
        said = one_line(f"{finding.message.rstrip('.')}. {finding.fix}", 1000)
        yield f"{document.path}:{line + document.first_line - 1}:{column}: {said}"


def _json(reports: dict[str, Report], passed: bool) -> str:
    """One report, whatever the number of files: each requirement names its file."""
    requirements = [
        requirement.model_dump(mode="json") | {"file": file}
        for file, report in reports.items()
        for requirement in report.requirements
    ]
    warnings = list(dict.fromkeys(w for report in reports.values() for w in report.warnings))
    whole = {"passed": passed, "requirements": requirements, "warnings": warnings}
    return json.dumps(whole, ensure_ascii=False)


@taking(flags.CHECKS | flags.MODELS)
def checklist(
    brief: Annotated[str | None, Argument(help="The brief, or - for standard input.")] = None,
    brief_file: BriefFile = None,
    questions: Annotated[
        bool, Option("--questions", help="Also ask the Critic's model for its yes/no questions.")
    ] = False,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Show how a brief is understood."""
    from redraft.api import checking
    from redraft.checks.contradictions import contradictions
    from redraft.checks.describe import describe

    stated, given = brief_from(brief, brief_file), options_from(options)
    if not stated.strip():
        raise InputError("The brief is empty. Say what to write.")
    checks = checking.checklist(stated, **{k: v for k, v in given.items() if k in flags.CHECKS})
    items: list[dict[str, Any]] = [
        {"description": describe(c), "by": "check", "quote": c.quote}
        | {"check": c.model_dump(mode="json", exclude_defaults=True, exclude={"quote"})}
        for c in checks
    ]
    warnings = contradictions(checks)
    if questions and not warnings:
        items += _questions(stated, given)
    for warning in warnings:
        tell(f"Warning: {warning}")
    if as_json:
        put(json.dumps({"requirements": items, "warnings": warnings}, ensure_ascii=False))
        return
    for number, item in enumerate(items, start=1):
        origin = f"  ← “{one_line(item['quote'], 80)}”" if item["quote"] else ""
        put(f"{number if item['by'] == 'check' else '?'}. {one_line(item['description'])}{origin}")
    if not questions:
        rest = "The rest" if items else "Nothing here can be checked in code. All"
        tell(f"{rest} is left to the Critic; --questions shows what it would ask.")


def _questions(brief: str, options: dict[str, Any]) -> list[dict[str, Any]]:
    from contextlib import closing

    from redraft.api.writing import questions_for
    from redraft.cli.progress import Downloads, error_console

    with closing(Downloads(error_console())) as downloads:
        found = questions_for(brief, on_download=downloads, **options)
    return [{"description": q.text, "by": "critic", "quote": q.quote} for q in found]


def graph(
    recipe: Annotated[str, Option(metavar="NAME|FILE", help="The recipe to draw.")] = "verified",
    output_file: Output = None,
) -> None:
    """Print a recipe's routing as a Mermaid flowchart."""
    from redraft.files.recipes import load_recipe
    from redraft.loop.diagram import mermaid
    from redraft.recipes import flow_of

    put(mermaid(flow_of(load_recipe(recipe))), output_file)
