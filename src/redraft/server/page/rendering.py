"""A draft as HTML that runs nothing and loads nothing, with its evidence marked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape

import nh3
from markdown_it.token import Token

from redraft.files.export import markup
from redraft.files.export.typeset import Typeset
from redraft.text.spans import Span

_FRAMES = {"text": "{}", "code_inline": "<code>{}</code>", "fence": "<pre><code>{}</code></pre>"}
_TAGS = "p br hr h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code em strong s mark"
_TABLE_TAGS = "table thead tbody tr th td"
# The parser already treats HTML as text. This holds even if that were to change.
_SANITISER = nh3.Cleaner(
    tags={*_TAGS.split(), *_TABLE_TAGS.split()},
    attributes={"ol": {"start"}, "mark": {"data-for"}},
)


def rendered(text: str, evidence: Mapping[int, Sequence[Span]]) -> str:
    """`evidence` has places in `text` by requirement. A mark lists its numbers in `data-for`."""
    parser = markup.Parser()
    tokens = parser.tokens(text)
    leaves = list(_leaves(tokens))
    shown = Typeset(text, "\n".join(leaf.content for leaf in leaves), formats=[], styles=[])
    marker = _Marker()
    for number, spans in evidence.items():
        for place in filter(None, map(shown.place_of, spans)):
            marker.add(number, place)
    for leaf in leaves:
        leaf.content = _FRAMES[leaf.type].format(marker.next_line(leaf.content))
        leaf.type = "html_inline"
    return _SANITISER.clean(parser.renderer.render(tokens, parser.options, {}))


def _leaves(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type in _FRAMES:
            yield token
        else:
            yield from _leaves(token.children or ())


class _Marker:
    """Walks the shown text once. Places may overlap, and may run from one element to the next."""

    def __init__(self) -> None:
        self._edges: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._open: Counter[int] = Counter()
        self._offset = 0

    def add(self, number: int, place: Span) -> None:
        self._edges[place.start][number] += 1
        self._edges[place.end][number] -= 1

    def next_line(self, line: str) -> str:
        pieces, done = [], 0
        for index in range(len(line) + 1):
            if edge := self._edges.get(self._offset + index):
                pieces.append(self._marked(line[done:index]))
                self._open.update(edge)
                done = index
        self._offset += len(line) + 1
        return "".join([*pieces, self._marked(line[done:])])

    def _marked(self, piece: str) -> str:
        numbers = " ".join(map(str, sorted(+self._open)))
        html = escape(piece)
        return f'<mark data-for="{numbers}">{html}</mark>' if numbers and piece else html
