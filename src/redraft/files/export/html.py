"""A report in one HTML file, which runs nothing and loads nothing."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from redraft.files.export import markup
from redraft.files.export.wording import Wording, status
from redraft.loop.result import Draft, Result
from redraft.text.diff import Change, changes

# Unchanged text is cut down to about this many characters on each side of a change.
_CONTEXT = 400


class _Attempt(NamedTuple):
    number: int
    draft: Draft
    base: int | None  # the best draft when this one was made
    changes: list[Change]


def html_report(result: Result) -> str:
    reviewed = None if result.best is None else result.drafts[result.best].text
    return page(
        _asset("report.html.jinja"),
        result=result,
        say=Wording(result),
        status_of=status,
        language=_language(result.text or result.brief),
        final_text=_rendered(result.text),
        tally=Counter(map(status, result.requirements)),
        attempts=list(_attempts(result)),
        polish=changes(reviewed, result.text) if reviewed and reviewed != result.text else [],
        context=_CONTEXT,
    )


def page(template: str, more_style: str = "", **values: object) -> str:
    """The template with its values escaped, and the style sheet with the hash that admits it."""
    style = _asset("report.css") + more_style
    style_hash = b64encode(sha256(style.encode()).digest()).decode()
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(template).render(style=style, style_hash=style_hash, **values)


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _language(text: str) -> str:
    """Browsers choose the shapes of Han by language. An empty tag means that it is unknown."""
    if re.search("[\u3040-\u30ff]", text):
        return "ja"
    return "zh" if len(re.findall("[\u4e00-\u9fff]", text)) > len(text) / 5 else ""


def _rendered(text: str) -> str:
    parser = markup.Parser()
    tokens = parser.tokens(text)
    for token in tokens:
        token.attrs.pop("style", None)  # a column's alignment, which the page's policy forbids
    html: str = parser.renderer.render(tokens, parser.options, {})
    return html


def _attempts(result: Result) -> Iterator[_Attempt]:
    base = None
    for number, draft in enumerate(result.drafts):
        before = draft.text if base is None else result.drafts[base].text
        yield _Attempt(number, draft, base, changes(before, draft.text))
        if draft.kept:
            base = number
