"""A run's result as a file to keep or pass on."""

from pathlib import Path

from redraft.errors import InputError
from redraft.loop.result import Result

FORMATS = ("md", "json", "html", "docx")
_OTHER_SUFFIXES = {"markdown": "md", "htm": "html"}


def format_of(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    format = _OTHER_SUFFIXES.get(suffix, suffix)
    if format not in FORMATS:
        raise InputError(
            f"Cannot tell the format of {path}. End its name in .md, .json, .html or .docx."
        )
    return format


def export(result: Result, format: str) -> bytes:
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
        case "docx":
            from redraft.files.export.word import word_redline

            return word_redline(result)
        case _:
            raise InputError(f'There is no format "{format}". Choose from {", ".join(FORMATS)}.')
    return text.encode(errors="replace")
