"""What a revision was asked to change, and so may change."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from redraft.fidelity.facts import Fact, Mentions, letters
from redraft.messages import Message
from redraft.requirements import Finding
from redraft.text.document import Document
from redraft.text.language import is_chinese

KIND = "fidelity"  # of the guard's own findings, which name a fact in order to keep it

# These checks quote a passage for its size or form, and find no fault with what it says.
_OF_SIZE = {"words", "characters", "sentences", "paragraphs", "lines", "items", "parts", "grade"}
_OF_FORM = {"uppercase", "lowercase", "quoted", "language", "sections", "headings"}
_RESHAPING = {"paragraphs", "lines", "items", "parts", "sections", "json", "answer", "fields"}
_KINDS_THAT_CHANGE = {
    "headings": {*_RESHAPING, "headings", "titles"},
    "tables": _RESHAPING,
    "language": {"language"},
}

_RESHAPE = (
    r"\b(?:re-?(?:structur|organi[sz]|format|arrang)|outline|plain text|markdown|(?:turn|convert"
    r"|make|rewrite|recast)\b.{0,60}\b(?:into|to|as) (?:an?|one|prose|bullet))"
    r"|结构|重组|重排|排版|纯文本|(?:改写?|转换?|整理)[成为]一"
)
_SHORTEN = (
    r"\b(?:shorte[nr]|concise|condens|summar|abridg|tighten|trim|cut|halve|tl;?dr)"
    r"|精简|缩[短写减]|压缩|删减|简洁|摘要|总结|概括"
)
_WORDS_THAT_CHANGE = {
    "headings": rf"{_RESHAPE}|\b(?:(?:sub-?)?head(?:ing|er|line)|(?:sub)?title|section)|标题|章节",
    "tables": rf"{_RESHAPE}|\b(?:table|column|row)s?\b|表格|[一该这][行列]",
    "footnotes": r"\b(?:foot|end)note|[脚尾]注|注释",
    "placeholders": r"\b(?:placeholder|fill in)|占位符",
    "length": rf"{_SHORTEN}|{_RESHAPE}|\b(?:remove|delete|drop|omit|extract)\b|删|去掉|提取",
    "summary": _SHORTEN,
    "language": r"\btranslat|翻译|译[成为]",
}
_CLAUSE_END = re.compile(r"[.;!?\n。；！？，]|\bbut\b|, (?=(?:and |then )?\w+ \w+ \w)|但")
_KEEPS = re.compile(
    r"\b(?:keep|preserv|retain|maintain|leav)(?!\w* it\b)|保[留持]"
    r"|(?:\bnot|n['’]t|\bnever|\bwithout) (?!us|includ)|(?:不要?|别|勿|不得)(?:[改动删缩翻]|调整)"
)
_STAYS = re.compile(r"\b(?:unchanged|intact|stay|remain)|不变|保留")
_MOST_RIVALS = 100
_AROUND_A_FACT = 12  # the characters that a quote may have beside a fact, and still be of it


class Request:
    def __init__(
        self, old: Document, new: Document, asked: Sequence[Finding], brief: str, *, own_text: bool
    ) -> None:
        self._old, self._new, self._brief, self._own_text = old, new, brief, own_text
        self._kinds = set(map(_kind, asked))
        self._findings = [it for it in asked if _kind(it) not in {KIND, *_OF_SIZE, *_OF_FORM}]
        self.quotes = {it.quote for it in self._findings if it.quote.strip()}
        self._said = "\n".join(
            {words for it in self._findings for words in _own_words([it.message, it.fix])}
        )
        self._named, self._briefed = Mentions(self._said), Mentions(brief)
        self._short_quotes: dict[int, Mentions] = {}

    @property
    def is_about_meaning(self) -> bool:
        """Whether a person, a Critic or the brief's own facts call for it, and not only checks."""
        return not self._kinds or bool(self._kinds & {"", "question", "given"})

    def changes(self, part: str) -> bool:
        """Whether a check, the brief, a person or a Critic asks to change such a part."""
        if self._kinds & _KINDS_THAT_CHANGE.get(part, set()):
            return True
        return any(
            (cue := re.search(_WORDS_THAT_CHANGE[part], clause))
            and not _KEEPS.search(clause, 0, cue.start() + 1)
            and not _STAYS.search(clause, cue.end())
            for clause in self._clauses
        )

    @cached_property
    def translates(self) -> bool:
        crosses = is_chinese(self._old.prose) != is_chinese(self._new.prose)
        return crosses or self.changes("language")

    def names(self, fact: Fact) -> bool:
        """Whether a finding is about this very fact."""
        return fact in self._named or fact in self._pinpointed(len(fact.text))

    def releases(self, fact: Fact) -> bool:
        """Whether a fact may go or change. A quoted passage releases what it says, not markup."""
        match fact.kind:
            case "placeholder":
                return self.names(fact) or self.changes("placeholders")
            case "footnote":
                return self.names(fact) or self.changes("footnotes")
            case "markup":
                return self.names(fact) or any(quote in fact.text for quote in self.marks)
            case "name" | "quotation" if self.translates:
                return True
            # A fault inside a quotation cannot be mended without changing it.
            case "quotation" if any(
                letters(quote) and quote.casefold() in fact.text.casefold() for quote in self.quotes
            ):
                return True
        return self.names(fact) or fact in self._quoted

    def replaces(self, old: Fact, new: Fact) -> bool:
        """Whether a finding gives the new fact, or the brief both: "rename Acme to Apex"."""
        return new in self._named or (old in self._briefed and new in self._briefed)

    def renames(self, old: Fact, added: Sequence[Fact]) -> bool:
        """Whether the brief gives a lost fact, and a new one of its kind that the revision has."""
        return old in self._briefed and any(
            new.kind == old.kind and new in self._briefed for new in added[:_MOST_RIVALS]
        )

    def gives(self, words: str) -> bool:
        """Whether the brief or a finding spells out these words."""
        return bool(re.search(rf"(?<![\d.-]){re.escape(words)}(?![a-z])", self._all_words, re.I))

    @cached_property
    def marks(self) -> set[str]:
        """The quotes that hold no word, such as a heading's "#"."""
        return {quote.strip() for quote in self.quotes if not letters(quote)}

    @cached_property
    def _all_words(self) -> str:
        return f"{self._brief}\n{self._said}"

    @cached_property
    def _clauses(self) -> list[str]:
        # A Critic's question says what is wanted as much as its fix does.
        wanted = _own_words([it.requirement for it in self._findings])
        return _CLAUSE_END.split("\n".join((self._all_words, *set(wanted))).lower())

    @cached_property
    def _quoted(self) -> Mentions:
        # What looks like a model's remark in a user's text is the user's own words.
        quotes = (
            it.quote for it in self._findings if not (self._own_text and _kind(it) == "leftovers")
        )
        return Mentions("\n".join(set(quotes)))

    def _pinpointed(self, size: int) -> Mentions:
        if size not in self._short_quotes:
            short = (it for it in self.quotes if len(it) <= size + _AROUND_A_FACT)
            self._short_quotes[size] = Mentions("\n".join(short))
        return self._short_quotes[size]


def _kind(finding: Finding) -> str:
    return finding.requirement_id.partition(":")[0]


def _own_words(value: Any) -> Iterator[str]:
    """What a person, a Critic or the text said, without the catalogue's wording around it."""
    if isinstance(value, Message):
        yield from _own_words(list(value.arguments.values()))
    elif isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _own_words(item)
