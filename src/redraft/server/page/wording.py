"""Errors and warnings in an editor's words: with no flag, variable, route or field's name.

A message that needs other words has them under `[editor]` in `page.toml`. Any other loses the
sentences that only a programmer could act on. What people and providers wrote is never touched.
"""

import re
from functools import cache
from typing import Any, get_args

from redraft.messages import Language, Message, add_messages
from redraft.messages.catalogue import catalogue

_SENTENCE_END = re.compile(r"(?<=\. )|(?<=。)")
_FOR_PROGRAMMERS = re.compile(r"`|(?<![\w-])--?[a-z]|[A-Z]+_[A-Z]+|/(api|openapi)|\w=", re.ASCII)


def for_editor(text: str) -> str:
    if not isinstance(text, Message):
        return text
    arguments = {name: _argument(value) for name, value in text.arguments.items()}
    return Message.saying(text, _editors_code(text.code), arguments)


def _argument(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_argument(item) for item in value]
    return for_editor(value) if isinstance(value, str) else value


@cache
def _editors_code(code: str) -> str:
    if f"page.editor.{code}" in catalogue("en", "page"):
        return f"page.editor.{code}"
    area = code.partition(".")[0]
    if not _FOR_PROGRAMMERS.search(str(catalogue("en", area).get(code, ""))):
        return code
    for language in get_args(Language):
        usual = catalogue(language, area).get(code) or catalogue("en", area)[code]
        if isinstance(usual, str):
            add_messages(language, "editor", {code: _trimmed(usual, language)})
        else:
            add_messages(language, "editor", {code: [_trimmed(form, language) for form in usual]})
    return f"editor.{code}"


def _trimmed(wording: str, language: Language) -> str:
    kept = (each for each in _SENTENCE_END.split(wording) if not _FOR_PROGRAMMERS.search(each))
    return "".join(kept).strip() or str(catalogue(language, "page")["page.editor.ask_the_operator"])
