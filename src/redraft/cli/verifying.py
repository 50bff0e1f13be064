"""`redraft verify`."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from redraft.cli import flags, output
from redraft.cli.delivery import Output, ensure_output, is_word
from redraft.cli.flags import BriefFile, Json, taking
from redraft.cli.inputs import brief_from, document_at, files_named, options_from
from redraft.cli.output import LANGUAGE, one_line, put, said, tell, warn
from redraft.errors import ModelError
from redraft.files.atomic import write_atomically
from redraft.files.documents import Document
from redraft.loop.result import Report
from redraft.messages import Message

_NAMES = ("sources", "encoding", *flags.MODELS, *flags.BUDGETS, "temperature", "max_tokens", "seed")
_FLAGS = {
    name: flags.ALL[name] for name in _NAMES if name not in ("reviser_model", "summary_model")
}


@taking(_FLAGS)
def verify(
    file: Annotated[Path, Argument(help="The text to check, or - for standard input.")],
    brief: Annotated[str | None, Option(help="A brief whose facts count as a source.")] = None,
    brief_file: BriefFile = None,
    as_json: Json = False,
    output_file: Output = None,
    **options: Any,
) -> None:
    """Check every claim in a text against its sources."""
    from redraft.api import verifying
    from redraft.api.checking import language_for
    from redraft.cli.progress import Downloads, error_console

    document = document_at(file, options["encoding"])
    stated, warnings = brief_from(brief, brief_file, options["encoding"])
    is_word_file = document.format == "Word" and not as_json
    ensure_output(output_file, files_named(options, brief_file, file), word=is_word_file)
    LANGUAGE.set(language_for(stated, document.text))
    failure = None
    with closing(Downloads(error_console())) as downloads:
        try:
            given: dict[str, Any] = options_from(options) | {"on_download": downloads}
            report = verifying.verify(document.text, brief=stated, **given)
        except ModelError as error:
            if error.result is None:
                raise
            report, failure = error.result, error
    read = tuple(map(said, (*warnings, *document.warnings)))
    report = report.but(warnings=read + report.warnings)
    if output_file and is_word(output_file):
        write_atomically(output_file, _commented(document, report))
    else:
        lines = [report.model_dump_json()] if as_json else _lines(document, report)
        put("\n".join(lines), output_file)
    warn(report.warnings)
    tell(report.requirements[0].evidence)
    if failure:
        raise failure
    raise Exit(output.PASSED if report.passed else output.NOT_PASSED)


def _commented(document: Document, report: Report) -> bytes:
    from redraft.files.export.comments import claim_comments
    from redraft.files.word import with_tracked_changes

    comments = claim_comments(report.claims, document.text, LANGUAGE.get())
    return with_tracked_changes(document.data, document.text, comments, LANGUAGE.get())[0]


def _lines(document: Document, report: Report) -> Iterator[str]:
    from redraft.files.export.wording import grounds
    from redraft.text.places import positions

    places = positions(document.text, (claim.span.start for claim in report.claims))
    for claim, (line, column) in zip(report.claims, places, strict=True):
        verdict = Message(f"claims.verdict.{claim.verdict}")
        words = one_line(Message("claims.line", verdict=verdict, text=claim.text))
        yield f"{document.path}:{line + document.first_line - 1}:{column}: {words}"
        yield from (f"    {one_line(each, 700)}" for each in grounds(claim))
