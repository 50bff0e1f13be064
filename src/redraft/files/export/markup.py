"""Markdown as the exports read it: its structure is formatting, and all else stays text."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

_DEEPEST = 50


class Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("js-default", {"html": False, "breaks": True, "maxNesting": _DEEPEST})
        # An indented paragraph is far more often prose than code.
        self.disable(["autolink", "reference", "code"])

    def normalizeLink(self, url: str) -> str:
        return url

    def tokens(self, text: str) -> list[Token]:
        tokens = self.parse(text)
        if any(token.level >= _DEEPEST - 1 for token in tokens):
            # The parser has dropped what is nested deeper than that.
            return [Token("fence", "code", 0, content=text)]
        for token in tokens:
            token.children = token.children and self.with_links(token.children)
        return tokens

    def with_links(self, tokens: list[Token]) -> list[Token]:
        return list(_with_links_spelled_out(tokens))


def _with_links_spelled_out(tokens: list[Token]) -> Iterator[Token]:
    """A link becomes "its text (its address)", so that nothing loads and no address hides."""
    addresses = []
    for token in tokens:
        if token.type == "link_open":
            addresses.append(token.attrs["href"])
        elif token.type == "link_close":
            yield Token("text", "", 0, content=f" ({addresses.pop()})")
        elif token.type == "image":
            yield Token("text", "", 0, content=f"![{token.content}]({token.attrs['src']})")
        else:
            yield token
