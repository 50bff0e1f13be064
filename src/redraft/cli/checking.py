"""The commands that change no text. They call a model only if they are asked to."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from redraft.cli import flags, output
from redraft.cli.delivery import Output, ensure_output
from redraft.cli.flags import BriefFile, Json, taking
from redraft.cli.inputs import brief_from, document_at, files_named, options_from
from redraft.cli.output import LANGUAGE, one_line, put, said, tell, warn
from redraft.errors import InputError
from redraft.files.documents import Document
from redraft.files.folders import contents_of
from redraft.loop.result import Report
from redraft.messages import Message

if TYPE_CHECKING:
    from redraft.api.reading import Reader

_SKIPPED_NAMED = 20


@taking(flags.CHECKS | flags.MODELS)
def check(
    files: Annotated[list[Path], Argument(help="Files, folders, or - for standard input.")],
    brief: Annotated[str | None, Option(help="What the texts must meet.")] = None,
    brief_file: BriefFile = None,
    as_json: Json = False,
    output_file: Output = None,
    **options: Any,
) -> None:
    """Check texts, offline unless --critic-model is given. Prints file:line:column findings."""
    from redraft.api.checking import language_for

    stated, warnings = brief_from(brief, brief_file, options["encoding"])
    files, skipped = _documents(files)
    ensure_output(output_file, files_named(options, brief_file, *files))
    reports: dict[str, Report] = {}
    lines: list[str] = []
    unreadable = False
    notes = [*warnings, *skipped]
    with ExitStack() as stack:
        report = _reporting(stated, options_from(options), stack)
        for file in files:
            try:
                document = document_at(file, options["encoding"])
            except InputError as error:  # in a commit hook, the other files still want checking
                tell(Message("cli.error", error=error.message))
                unreadable = True
                continue
            LANGUAGE.set(language_for(stated, document.text))
            reports[str(file)] = found = report(document)
            lines += _findings(document, found)
            notes += document.warnings
    notes = [said(note) for note in (*notes, *_warnings(reports))]
    warn(notes)
    passed = all(found.passed for found in reports.values())
    if reports:
        product = _json(reports, passed and not unreadable, notes) if as_json else "\n".join(lines)
        put(product, output_file)
    raise typer.Exit(output.BAD_INPUT if unreadable else int(not passed))


def _reporting(
    brief: str, options: dict[str, Any], stack: ExitStack
) -> Callable[[Document], Report]:
    from redraft.api import checking

    checks = checking.checklist(brief, **{k: v for k, v in options.items() if k in flags.CHECKS})
    if options.get("critic_model") in (None, "none"):
        if not (checks or brief.strip()):
            raise InputError(Message("cli.check.nothing"))
        return lambda it: checking.report(it.text, checks, brief=brief, suffix=it.suffix)
    readers: list[Reader] = []

    def report(document: Document) -> Report:
        if not readers:
            readers.append(stack.enter_context(_reader(brief, options, document.text)))
        return readers[0].report(document.text, document.suffix)

    return report


@contextmanager
def _reader(brief: str, options: dict[str, Any], sample: str | None = None) -> Iterator["Reader"]:
    from redraft.api.reading import reader
    from redraft.cli.progress import Downloads, error_console

    with (
        closing(Downloads(error_console())) as downloads,
        reader(brief, sample=sample, on_download=downloads, **options) as opened,
    ):
        yield opened


def _documents(named: list[Path]) -> tuple[list[Path], list[str]]:
    """The files, with each folder's documents in its place, and a note of what each leaves out."""
    files: list[Path] = []
    notes: list[str] = []
    for path in named:
        if str(path) == "-" or not os.path.isdir(path):  # noqa: PTH112 (it never raises)
            files.append(path)
            continue
        documents, skipped = contents_of(path)
        if not documents:
            raise InputError(Message("cli.check.no_documents", name=str(path)))
        files += documents
        if skipped:
            kinds = sorted({f"*{each.suffix}" if each.suffix else each.name for each in skipped})
            names = [each.relative_to(path).as_posix() for each in skipped]
            examples = names if len(names) <= _SKIPPED_NAMED else kinds
            notes.append(
                Message("cli.check.skipped", name=str(path), n=len(skipped), examples=examples)
            )
    return list(dict.fromkeys(files)), notes


def _warnings(reports: dict[str, Report]) -> list[str]:
    """One that holds for every file is said once; the others name their file."""
    counts = Counter(warning for report in reports.values() for warning in set(report.warnings))
    worded = (
        warning
        if counts[warning] == len(reports)
        else Message("cli.check.in_file", name=file, warning=warning)
        for file, report in reports.items()
        for warning in report.warnings
    )
    return list(dict.fromkeys(worded))


def _findings(document: Document, report: Report) -> Iterator[str]:
    from redraft.text.places import positions

    findings = [finding for r in report.requirements if r.met is False for finding in r.findings]
    findings.sort(key=lambda finding: finding.span.start if finding.span else 0)
    places = positions(document.text, (f.span.start if f.span else 0 for f in findings))
    for finding, (line, column) in zip(findings, places, strict=True):
        fault = finding.message.rstrip(".。")
        words = one_line(Message("cli.check.finding", fault=fault, fix=finding.fix), 1000)
        yield f"{document.path}:{line + document.first_line - 1}:{column}: {words}"


def _json(reports: dict[str, Report], passed: bool, warnings: list[str]) -> str:
    """One report, whatever the number of files: each requirement names its file."""
    requirements = [
        requirement.model_dump(mode="json") | {"file": file}
        for file, report in reports.items()
        for requirement in report.requirements
    ]
    whole = {"passed": passed, "requirements": requirements, "warnings": warnings}
    return json.dumps(whole, ensure_ascii=False)


@taking(flags.CHECKS | flags.MODELS)
def checklist(
    brief: Annotated[str | None, Argument(help="The brief, or - for standard input.")] = None,
    brief_file: BriefFile = None,
    questions: Annotated[
        bool, Option("--questions", help="Have the Critic's model read the brief too.")
    ] = False,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Show how a brief is understood."""
    from redraft.api import checking
    from redraft.checks.contradictions import contradictions
    from redraft.checks.describe import describe

    stated, read = brief_from(brief, brief_file, options["encoding"])
    given, chinese = options_from(options), LANGUAGE.get() == "zh"
    if not stated.strip():
        raise InputError("The brief is empty. Say what to write.")
    checks = checking.checklist(stated, **{k: v for k, v in given.items() if k in flags.CHECKS})
    conflicts, unread = contradictions(checks), checking.unread_rules(stated)
    rest: list[dict[str, Any]] = [
        {"description": said(it.description), "by": "critic", "quote": it.quote} for it in unread
    ]
    if questions and not conflicts:
        with _reader(stated, given) as reader:
            checks, read = reader.state.task.checks, (*read, *reader.state.warnings)
            rest = [
                {"description": q.text, "by": "critic", "quote": q.quote}
                | {"read_by": ("model" if q.role else None) if q.quote else "recipe"}
                for q in reader.state.questions
            ]
    items: list[dict[str, Any]] = [
        {"description": said(describe(c, chinese=chinese)), "by": "check", "quote": c.quote}
        | {"check": c.model_dump(mode="json", exclude_defaults=True, exclude={"quote", "by_model"})}
        | {"read_by": "model" if c.by_model else "grammar" if c.quote else "user"}
        for c in checks
    ]
    items += ({"read_by": None} | item for item in rest)
    warnings = [said(warning) for warning in (*read, *conflicts)]
    warn(warnings)
    if as_json:
        put(json.dumps({"requirements": items, "warnings": warnings}, ensure_ascii=False))
        return
    numbers = count(1)
    for item in items:
        origin = f"  ← “{one_line(item['quote'], 80)}”" if item["quote"] else ""
        who = said(Message(f"cli.checklist.by.{item['read_by'] or 'nobody'}")) if origin else ""
        # --drop counts the items that are known before a model is called.
        mark = (
            "?" if item["by"] == "critic" else "+" if item["read_by"] == "model" else next(numbers)
        )
        put(f"{mark}. {one_line(item['description'])}{origin}{who}")
    if not questions:
        tell(Message("cli.checklist.rest") if items else Message("cli.checklist.all"))


def graph(
    recipe: Annotated[str | None, Option(metavar="NAME|FILE", help="The recipe to draw.")] = None,
    output_file: Output = None,
) -> None:
    """Print a recipe's routing as a Mermaid flowchart."""
    from redraft.files.recipes import default_recipe, load_recipe
    from redraft.loop.diagram import mermaid
    from redraft.recipes import flow_of

    recipe = recipe or default_recipe()
    ensure_output(output_file, files_named({"recipe": recipe}))
    put(mermaid(flow_of(load_recipe(recipe))), output_file)
