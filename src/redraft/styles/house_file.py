"""Adding rules to a recipe file, with all that a person has written in it left as it is."""

import textwrap
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT, Table

from redraft.checks.check import Check
from redraft.checks.contradictions import contradictions
from redraft.checks.describe import describe
from redraft.checks.phrases import folded
from redraft.errors import InputError
from redraft.files import limits
from redraft.files.atomic import ensure_writable, write_atomically
from redraft.files.encoding import decode
from redraft.files.opening import read_bytes
from redraft.files.recipes import recipe_from
from redraft.files.settings import parse_toml
from redraft.messages import Language, Message, worded
from redraft.styles.rule import Rule, is_same_question, preferring

_NEW = b'extends = "verified"\n'
_COMMENT_WIDTH = 94


class HouseFile:
    """A recipe file, which need not exist yet. Nothing is written until `save`."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".toml":
            raise InputError(Message("style.not_toml", name=str(path)))
        ensure_writable(path)
        data = read_bytes(path, limits.TEXT_SIZE) if path.exists() else _NEW
        text = decode(data, str(path))
        recipe = recipe_from(parse_toml(text, str(path)), path)
        self.path, self._newline = path, "\r\n" if b"\r\n" in data else "\n"
        self._document = tomlkit.parse(text.rstrip("\n") + "\n")
        self._checks, self._questions = list(recipe.checks), list(recipe.criteria)
        self._questions += [each for critic in recipe.critics for each in critic.questions]
        self._closing = ""

    def lacking(self, rule: Rule) -> Rule | None:
        """As much of the rule as the file does not say already."""
        checks = [new for check in rule.checks if (new := self._unsaid(check))]
        is_asked = any(is_same_question(rule.question, each) for each in self._questions)
        question = "" if is_asked else rule.question
        return rule.but(checks=tuple(checks), question=question) if checks or question else None

    def conflict(self, rule: Rule) -> str | None:
        """Why the rule cannot stand beside the file's own, if it cannot."""
        for new in rule.checks:
            for old in self._checks:
                if _terms_clash(old, new) or contradictions([old, new]):
                    name = str(self.path)
                    return Message(
                        "style.conflict", name=name, old=describe(old), new=describe(new)
                    )
        return None

    def add(self, rule: Rule) -> Rule | None:
        """What was added. A rule that conflicts with the file is an error."""
        if (new := self.lacking(rule)) is None:
            return None
        if conflict := self.conflict(new):
            raise InputError(conflict)
        comments = _comments(new.evidence, new.language)
        for number, check in enumerate(new.checks):
            if check.prefer and check == preferring(check.prefer, check.of[0]):
                self._add_term(check, [] if number and new.checks[number - 1].prefer else comments)
            else:
                self._add_check(check, comments)
            self._checks.append(check)
        if new.question:
            self._add_question(new.question, comments)
        return new

    def add_instruction(
        self, instruction: str, evidence: Iterable[str], language: Language
    ) -> None:
        old = str(self._document.get("instruction", "")).strip()
        if instruction not in old:
            joined = f"{old}\n{instruction}".strip()
            value = self._document["instruction"] = tomlkit.string(joined, multiline=True)
            value.trivia.indent += "".join(f"# {line}\n" for line in _comments(evidence, language))

    def add_remarks(self, heading: str, remarks: Iterable[str], language: Language) -> None:
        """Comments at the end of the file, but for those that it has."""
        written = tomlkit.dumps(self._document)
        blocks = ("".join(f"# {line}\n" for line in _comments([r], language)) for r in remarks)
        if new := [block for block in blocks if block not in written]:
            self._closing += f"\n# {worded(heading, language)}\n#\n" + "#\n".join(new)

    def save(self) -> None:
        text = tomlkit.dumps(self._document) + self._closing
        recipe_from(tomllib.loads(text), self.path)  # a file that cannot be used is never written
        write_atomically(self.path, text.replace("\n", self._newline).encode())

    def _unsaid(self, check: Check) -> Check | None:
        """A phrase that was banned twice would be reported twice."""

        def is_said(new: Check) -> bool:
            return any(_implies(old, new) for old in self._checks)

        if check.count != "phrase" or check.max != 0:
            return None if is_said(check) else check
        terms = tuple(term for term in check.of if not is_said(check.but(of=(term,))))
        return check.but(of=terms) if terms else None

    def _add_term(self, check: Check, comments: list[str]) -> None:
        terms = self._document.setdefault("glossary", tomlkit.table())
        if isinstance(terms, Table):
            for line in comments:
                terms.add(tomlkit.comment(line))
        terms[check.of[0]] = check.prefer

    def _add_check(self, check: Check, comments: list[str]) -> None:
        checks = self._document.setdefault("checks", tomlkit.aot())
        if isinstance(checks, AoT):
            table, is_spaced = tomlkit.table(), checks.as_string().endswith("\n\n")
            table.trivia.indent = "" if is_spaced else "\n"
            for line in comments:
                table.add(tomlkit.comment(line))
            table.update(_fields(check))
            checks.append(table.add(tomlkit.nl()) if is_spaced else table)
        else:  # checks = [{...}]
            inline = tomlkit.inline_table()
            inline.update(_fields(check))
            _append(checks, inline, comments)

    def _add_question(self, question: str, comments: list[str]) -> None:
        _append(self._document.setdefault("criteria", tomlkit.array()), question, comments)
        self._questions.append(question)


def _append(array: Any, value: Any, comments: list[str]) -> None:
    for line in comments:
        array.add_line(comment=line)
    array.add_line(value)
    array.multiline(True)


def _fields(check: Check) -> dict[str, Any]:
    # With a quote, the check would be taken for one of the brief's, and not be told to the Writer.
    fields = check.model_dump(mode="json", exclude_defaults=True, exclude={"quote"})
    if "within" in fields:
        within = tomlkit.inline_table()
        within.update(fields["within"])
        fields["within"] = within
    return fields


def _comments(evidence: Iterable[str], language: Language) -> list[str]:
    """TOML allows no control characters in a comment."""
    width = _COMMENT_WIDTH // 2 if language == "zh" else _COMMENT_WIDTH
    lines = (" ".join(worded(each, language).split()) for each in evidence)
    shown = ("".join(filter(str.isprintable, line)) for line in lines)
    return [part for line in shown for part in textwrap.wrap(line, width, break_on_hyphens=False)]


def _implies(old: Check, new: Check) -> bool:
    """Whether a text that meets the old check is sure to meet the new one."""
    if (old.count, old.within) != (new.count, new.within):
        return False
    case = old.match_case
    had, wanted = ({folded(each, match_case=case) for each in c.of} for c in (old, new))
    if old.max == new.max == 0 and wanted:
        return wanted <= had and not (old.prefer and new.prefer and old.prefer != new.prefer)
    is_as_low = new.max is None or (old.max is not None and old.max <= new.max)
    return had == wanted and is_as_low and (old.min or 0) >= (new.min or 0)


def _terms_clash(old: Check, new: Check) -> bool:
    """One prefers a term that the other bans, or they prefer different terms for the same one."""
    if not (old.count == new.count == "phrase" and old.max == new.max == 0):
        return False
    both_replace = bool(old.prefer and new.prefer) and _bans(old, new.of[0])
    return both_replace or _bans(old, new.prefer) or _bans(new, old.prefer)


def _bans(check: Check, term: str) -> bool:
    case = check.match_case
    return folded(term, match_case=case) in (folded(each, match_case=case) for each in check.of)
