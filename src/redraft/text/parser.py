"""markdown-it, set up to find blocks in texts that may be Markdown, MDX or plain.

By the letter of CommonMark, an indented paragraph and all that follows a "~~~" divider are code.
No check would see them, so two of its rules are wrapped to ask first whether they read as prose.
"""

import re
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from redraft.text.embedded import ADMONITION, TAG, components
from redraft.text.spans import covers, merged

_PROSE_OPENING = re.compile(r"""\s*(?:[-*+•] |\d+[.)] )?[*"“'‘]*[^\W\d_a-z]""")
_CODE_SIGNS = re.compile(
    r"[={}\\]|\w\(|\w_\w|;\s*$|^\s*[A-Z]{3,} [*/]|\w --?[a-z]|^\s*(?:SELECT|Traceback) ", re.M
)
_SENTENCES = re.compile(
    r"""\s*+(?=[*"“'‘]*\w)(?=.{0,200}?(?:(?:\b[^\W\d_]++,? ){3}|[\u4e00-\u9fff]{4}))"""
    r"""(?:[^\n=]|\n(?![ \t]*+\n|\Z))++(?<=[.!?。！？"”*])(?<!\.\.\.)(?<![^.!?。！？]["”*])"""
    r"(?!=)"
)
# Each look for a fence's end may read the whole text.
_MOST_UNCLOSED_DIVIDERS = 10


def block_tokens(source: str) -> list[Token]:
    """A fence, or a divider that could have been one, has `meta["unclosed"]`."""
    return _parser().parse(source, {"components": merged(components(source)), "unclosed": 0})


def reads_as_prose(block: str) -> bool:
    """Whether it opens with a paragraph of sentences, or with a capital and has no sign of code."""
    if _SENTENCES.match(block):
        return True
    return bool(_PROSE_OPENING.match(block)) and not _CODE_SIGNS.search(block)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table").use(admon_plugin).use(amsmath_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    rules = parser.block.ruler
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    rules.at("code", _indented)
    rules.at("fence", _fence, {"alt": interrupts})
    rules.after("fence", "container_edge", _container_edge, {"alt": interrupts})
    # "[Anna]: Hello" is dialogue more often than a link, and "<draft>" hides no text.
    return parser.disable(["inline", "reference", "html_block"])


def _indented(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    if not state.is_code_block(first):
        return False
    if not covers(state.env["components"], state.bMarks[first]):
        rules_block.code(state, first, stop, silent)
        if not reads_as_prose(state.tokens[-1].content):
            return True
        state.tokens.pop()
    outer, state.blkIndent = state.blkIndent, state.sCount[first]
    state.push("indented_open", "", 1)
    state.md.block.tokenize(state, first, stop)
    state.push("indented_close", "", -1)
    state.blkIndent = outer
    return True


def _fence(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    line = state.src[state.bMarks[first] + state.tShift[first] : state.eMarks[first]].rstrip()
    is_ornament = line.endswith("~") and line.strip("~")  # ~~~ The End ~~~
    if is_ornament or not rules_block.fence(state, first, stop, silent):
        return False
    if silent:
        return True
    fence = state.tokens[-1]
    unclosed = state.line - first - 1 == len(re.findall(r".*\n|.+", fence.content))
    fence.meta["unclosed"] = unclosed
    state.env["unclosed"] += unclosed
    if fence.info.strip() or state.env["unclosed"] > _MOST_UNCLOSED_DIVIDERS:
        return True
    if fence.markup[0] == "~" and unclosed:
        is_divider = reads_as_prose(fence.content) or not _CODE_SIGNS.search(fence.content)
    else:
        stands_apart = fence.markup[0] == "~" and fence.content.startswith("\n")
        is_divider = (stands_apart or (unclosed and first > 0)) and reads_as_prose(fence.content)
    if is_divider:
        fence.type, fence.map, state.line = "hr", [first, first + 1], first + 1
    return True


def _container_edge(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """A component's tag or a ":::" on lines of its own, which no paragraph continues."""
    start, last = state.bMarks[first] + state.tShift[first], first
    if (tag := TAG.match(state.src, start)) and tag["name"][0].isupper():
        last += tag[0].count("\n")
        if last >= stop or state.src[tag.end() : state.eMarks[last]].strip():
            return False
    elif not (state.src.startswith(":::", start) and ADMONITION.match(state.src, start)):
        return False
    if not silent:
        state.push("container_edge", "", 0)
        state.line = last + 1
    return True
