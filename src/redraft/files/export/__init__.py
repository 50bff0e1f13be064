"""A run's result as a file to keep or pass on."""

from pathlib import Path

from redraft.errors import InputError
from redraft.loop.result import Result
from redraft.messages import Message

FORMATS = ("md", "json", "html", "docx")
_OTHER_SUFFIXES = {"markdown": "md", "htm": "html"}


def format_of(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    format = _OTHER_SUFFIXES.get(suffix, suffix)
    if format not in FORMATS:
        raise InputError(Message("reports.unknown_suffix", path=str(path)))
    return format


def export(result: Result, format: str, original: bytes | None = None) -> bytes:
    """`original` is the Word file that the run began with. The "docx" format is then that file."""
    return export_with_warnings(result, format, original)[0]


def export_with_warnings(
    result: Result, format: str, original: bytes | None = None
) -> tuple[bytes, tuple[Message, ...]]:
    """The file, and warnings of changes that could not be tracked in the original."""
    # Each format's libraries are loaded only when it is asked for.
    match format:
        case "json":
            text = result.model_dump_json(indent=2) + "\n"
        case "md":
            from redraft.files.export.markdown import markdown_report

            text = markdown_report(result)
        case "html":
            from redraft.files.export.html import html_report

            text = html_report(result)
        # A run without a draft has no text, which must not be taken for deleting the author's.
        case "docx" if original is not None and result.drafts:
            from redraft.files.export.comments import open_comments
            from redraft.files.word import with_tracked_changes

            comments = open_comments(result)
            return with_tracked_changes(original, result.text, comments, result.language)
        case "docx":
            from redraft.files.export.word import word_redline

            return word_redline(result), ()
        case _:
            raise InputError(Message("reports.unknown_format", format=format, formats=FORMATS))
    return text.encode(errors="replace"), ()
