"""The parts of a text, as spans in order. Front matter and code blocks are not prose."""

from redraft.text.document import parsed
from redraft.text.places import locate, position, positions
from redraft.text.sections import sections
from redraft.text.spans import Span

__all__ = [
    "code_blocks",
    "headings",
    "items",
    "lines",
    "locate",
    "paragraphs",
    "position",
    "positions",
    "sections",
    "sentences",
]


def paragraphs(text: str) -> list[Span]:
    """Prose between blank lines. A tight list is one paragraph; a heading is none."""
    return list(parsed(text).paragraphs)


def sentences(text: str) -> list[Span]:
    """Sentences, those of headings and list items included, without markers or heading marks."""
    return list(parsed(text).sentences)


def lines(text: str) -> list[Span]:
    """Lines that are not blank, code or a divider."""
    return [line.span for line in parsed(text).prose_lines]


def items(text: str) -> list[Span]:
    """List items at any depth, each with its marker and without the items under it."""
    return [block.span for block in parsed(text).blocks_of("bullet", "numbered")]


def headings(text: str) -> list[Span]:
    """Headings with their marks. A line that is wholly bold or in title brackets is one."""
    return list(parsed(text).headings)


def code_blocks(text: str) -> list[Span]:
    """Code blocks with their fences."""
    return list(parsed(text).code_blocks)
