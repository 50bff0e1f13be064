"""HTML as plain Markdown: what a reader sees, with its headings, lists, links and tables."""

import re

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PreformattedString
from markdownify import ATX, MarkdownConverter

from redraft.files.limits import NESTING
from redraft.files.opening import parsing

_UNSEEN = {"title", "script", "style", "template", "noscript", "svg", "iframe", "del"}
# markdownify runs the text of these into their neighbours'.
_BLOCKS = {"header", "footer", "main", "nav", "aside", "address", "details", "summary", "figure"}
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# Not those in "2 * 3" or "snake_case", which Markdown leaves alone.
_LIKE_EMPHASIS = re.compile(r"(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])")
_CJK = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"


class _ShallowSoup(BeautifulSoup):
    """Gives up at the nesting limit, without building the rest of the tree."""

    def pushTag(self, tag: Tag) -> None:
        if len(self.tagStack) > NESTING.most:
            raise RecursionError
        super().pushTag(tag)


class _Converter(MarkdownConverter):
    def process_text(self, el: NavigableString, parent_tags: set[str]) -> str:
        if isinstance(el, PreformattedString):  # a declaration, or a conditional comment of Word's
            return ""
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        after_break = isinstance(el.previous_sibling, Tag) and el.previous_sibling.name == "br"
        return text.lstrip(" ") if after_break and "pre" not in parent_tags else text

    def escape(self, text: str, parent_tags: set[str]) -> str:
        # A line break in the source is a space, and between Chinese characters not even that.
        text = re.sub(rf"(?<=[{_CJK}])\n(?=[{_CJK}])", "", text).replace("\n", " ")
        text = _LIKE_EMPHASIS.sub(r"\\\g<0>", text)
        return text.replace("|", r"\|") if parent_tags & {"td", "th"} else text

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_inline" in parent_tags:
            return " "
        return "\n" if "pre" in parent_tags else "  \n"

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # markdownify counts the earlier items anew for each one, which takes quadratic time.
        marker = f"{el['value']}. " if el.has_attr("value") else "- "
        item = re.sub(r"\n(?=.)", "\n" + " " * len(marker), text.strip())
        return f"{marker}{item}\n" if item else ""

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # Likewise for rows, in looking for the header. Here the first row is the header.
        return f"|{text}\n"

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        def underlined(row: re.Match[str]) -> str:
            return f"{row[0]}\n|" + " --- |" * len(re.findall(r"(?<=[^\\])\|", row[0]))

        if "_inline" in parent_tags:  # a table within a cell lays out a page, and holds no data
            return re.sub(r"(?<!\\)\|", "", text)
        return "\n\n" + re.sub(r"(?m)^\|.*", underlined, text.strip(), count=1) + "\n\n"


def html_to_markdown(html: str, name: str) -> str:
    with parsing(name, "HTML"):
        # Without `huge_tree`, lxml silently drops a value of over 10 MB.
        soup = _ShallowSoup(html, "lxml", huge_tree=True)
        _simplify(soup)
        converter = _Converter(heading_style=ATX)
        return converter.convert_soup(soup).strip()


def _simplify(soup: BeautifulSoup) -> None:
    # Nodes are emptied, not removed: removing one searches through all its siblings.
    for node in soup.find_all():
        if _is_unseen(node):
            node.clear()
            node.name = "span"
        elif node.name in _BLOCKS:
            node.name = "div"
        elif node.name == "ol":
            start = str(node.get("start", ""))
            first = int(start) if re.fullmatch(r"\d{1,9}", start) else 1
            for number, item in enumerate(node.find_all("li", recursive=False), first):
                item["value"] = str(number)


def _is_unseen(tag: Tag) -> bool:
    if tag.name == "img":  # an embedded picture is megabytes of base64
        return str(tag.get("src") or "data:").startswith("data:")
    hidden = tag.has_attr("hidden") or _HIDING_STYLE.search(str(tag.get("style", "")))
    return tag.name in _UNSEEN or bool(hidden)
