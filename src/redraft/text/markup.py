"""Recognising the markups that Redraft does not parse, so that code repairs nothing in them."""

import re

_SUFFIXES = {
    "reStructuredText": (".rst", ".rest"),
    "LaTeX": (".tex", ".ltx", ".latex"),
    "AsciiDoc": (".adoc", ".asciidoc"),
    "Org": (".org",),
    "MediaWiki": (".wiki", ".mediawiki"),
    "Textile": (".textile",),
    "Typst": (".typ",),
    "Texinfo": (".texi", ".texinfo"),
    "POD": (".pod",),
    "roff": (".man", ".roff"),
    "RTF": (".rtf",),
}
_MARKDOWN = (".md", ".markdown", ".mdx")
# Each sign is something that neither Markdown nor plain text has a use for.
_SIGNS = {
    "reStructuredText": r"^\.\. (?:(?:\|[^|\n]++\| )?[\w-]++::|_[^:\n]++:)"
    r"|(?<!\S):[a-z:]{2,20}:`[^`\n]++`|<[^<>\s]++>`_|\w::\r?\n\r?\n  +\S",
    "LaTeX": r"^\\(?:documentclass|usepackage|(?:sub)*section\*?|chapter\*?)[\[{]"
    r"|^\\begin\{(?:document|itemize|enumerate|abstract|figure|table|verbatim)\}"
    r"|\\(?:cite[pt]?|emph)\{",
    "AsciiDoc": r"^\[source[,\]]|^(?:image|include|ifdef)::\S*\[|^:toc:|^\|===\s*$"
    r"|\A= \w[^=\n]*+\n(?:\r?\n|:)|^\[(?:NOTE|TIP|WARNING)\]\r?\n====",
    "Org": r"^#\+(?i:title:|author:|options:|begin_[a-z])|^:PROPERTIES:",
    "MediaWiki": r"^\{\| *class=|\[\[(?:Category|File):|^\{\{Infobox|'''\w[^'\n]*+'''.{0,200}\[\["
    r"|^==+ ?\w[^=\n]*+==+\r?\n[^\[=]{0,500}\[\[",
    "Textile": r"^h[1-6]\. \w",
    "POD": r"^=head[1-4] \w",
    "roff": r"^\.TH \S+ \"?\d",
    "RTF": r"\A\{\\rtf1",
}
# Markdown may show another markup as code.
_CODE = r"^ *(?P<fence>```|~~~(?=[a-z]))(?s:.*?)(?:^ *(?P=fence)|\Z)|^(?: {4}|\t).*|`[^`<\n]*+`"
_SIGN = re.compile(
    "|".join([*(f"(?P<{name}>{signs})" for name, signs in _SIGNS.items()), _CODE]), re.MULTILINE
)


def unparsed_markup(text: str, suffix: str = "") -> str | None:
    """The name of the text's markup, or None for Markdown and plain text.

    `suffix` is that of the text's file, such as ".rst". Where it names a markup, it decides.
    """
    suffix = suffix.lower()
    if suffix in _MARKDOWN:
        return None
    named = (name for name, suffixes in _SUFFIXES.items() if suffix in suffixes)
    shown = (sign.lastgroup for sign in _SIGN.finditer(text) if sign.lastgroup in _SIGNS)
    return next(named, None) or next(shown, None)
