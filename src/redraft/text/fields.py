"""A text's named parts: what follows a label, the values of JSON keys and a table's cells."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from redraft.text.blocks import Line
from redraft.text.document import Document, parsed
from redraft.text.field_names import field_name, is_one_line, is_plural, likeness, usual_field
from redraft.text.json_values import Leaf, Path, leaves
from redraft.text.letters import GREETING
from redraft.text.spans import Span, trimmed

__all__ = ["Field", "field_name", "fields_of", "find_fields", "json_objects"]

_MARKS = r"[*_]{0,3}+"
_ASIDE = r"(?: ?[(（][^()（）\n]{1,40}[)）])?"
_LABEL = re.compile(
    rf"(?:[^\w\s*【\[\"“'(]{{1,3}} ?)?(?P<opening>{_MARKS})(?:"
    rf"[【\[](?P<bracketed>[^【】\[\]\n]{{1,40}})[】\]](?!\(){_MARKS}{_ASIDE}[:：]?"
    rf"|(?P<plain>[^\W_][^:：*()（）\n,，。!！?？]{{0,40}}?){_ASIDE}{_MARKS}{_ASIDE}"
    rf"(?: ?[:：](?!//)|(?<=[*_])(?: [-–—])? | [-–—](?= )|(?P<bare>$)))(?P=opening)?\s*"
)
# What a model notes beside a value, such as "(28 characters)".
_OWN_COUNT = re.compile(
    r"[*_]?(?:[(（\[]|[-–—] )(?:[约共~] ?)?(?P<count>\d+)(?: ?/ ?\d+)? ?"
    r"(?P<unit>char(?:acter)?s?|words?|个?字符?)?[)）\]]?[*_]?$",
    re.IGNORECASE,
)
_WRAPPED = re.compile(r'\*\*([^*]+)\*\*|\*([^*]+)\*|"([^"]+)"|“([^“”]+)”|`([^`]+)`')
_ADDRESS_LINE = re.compile(r"to|from|cc|bcc|收件人|发件人|抄送", re.IGNORECASE)
_GROUP_NAME = re.compile(
    r"\W*\w{1,12} ?[\dA-E一二三四五六七八九十]{1,2}\W*"
)  # "Screen 2", "方案二："
_ALSO_IN_PROSE = ("", "body", "description", "summary", "title", "subject", "question", "answer")
_VARIANT = r"(?:email|option|variant|version|screen|slide|邮件|方案|版本|选项) ?[\dA-E一二三四五]"
_VARIANT_LABEL = re.compile(rf"[*_]*{_VARIANT}[*_]*[:：][*_]*\s*", re.IGNORECASE)
_HASHTAGS = re.compile(r"(?:#[^\s#]++#?\s*+)++")
_LONGEST_LABEL_WORDS = 5
_MOST_MISCOUNTED = 3
_LONGEST_TITLE = 100  # characters


class Field(NamedTuple):
    name: str
    text: str  # as its reader gets it: with no label, and with JSON's escapes read
    span: Span  # of the value as it is written
    form: Literal["labelled", "json", "cell", "object"] = "labelled"
    listed_at: int | None = None  # where its list starts, if it is one entry of a list
    is_labelled: bool = True  # false where only its place says what it is

    @property
    def is_one_line(self) -> bool:
        is_entry = self.form == "labelled" and self.listed_at is not None
        return self.form == "cell" or is_entry or is_one_line(self.name)

    @property
    def entries(self) -> list[str]:
        """Tags and keywords share one line, though each counts as an entry of a list."""
        if self.listed_at is not None or usual_field(self.name) not in ("tag", "keyword"):
            return [self.text]
        return [
            entry.strip() for entry in re.findall(r"#?[^#,，、;；\n]*[^\s#,，、;；]", self.text)
        ]

    def written(self, value: str) -> str:
        """Another value, in the form that can stand in this one's span."""
        if self.form == "json":
            return json.dumps(value, ensure_ascii=False)
        if self.is_one_line:
            value = " ".join(value.split())
        return re.sub(r"(?<!\\)\|", r"\\|", value) if self.form == "cell" else value


class _Label(NamedTuple):
    line: int
    words: str
    end: int
    is_bare: bool  # nothing but its words says that it is a label
    rank: int  # how strongly it is marked: a list item 0, plain 1, bold 2, a heading 3
    is_alone: bool  # on its line
    last_line: int  # of its value, if that is one line or a list


def fields_of(text: str, names: Iterable[str] = ()) -> dict[str, str | list[str]]:
    """Each field's text, or a list where it repeats. `names` are those that checks ask for."""
    found: dict[str, list[Field]] = {}
    for field in find_fields(text, tuple(dict.fromkeys(names))):
        found.setdefault(field.name, []).append(field)
    return {
        name: [field.text for field in all_]
        if others or first.listed_at is not None
        else first.text
        for name, all_ in found.items()
        for first, *others in [all_]
    }


@lru_cache(maxsize=8)
def find_fields(text: str, names: tuple[str, ...] = ()) -> list[Field]:
    """The fields in order. One that answers to one of `names` has that name."""
    if (values := leaves(text)) is not None:
        return _json_fields(values, names)
    document = parsed(text)
    for block in document.code_blocks if names else ():
        if values := leaves(block.of(text)):
            moved = [v._replace(span=Span(*(block.start + at for at in v.span))) for v in values]
            if any(field.name in names for field in _json_fields(moved, names)):
                return _json_fields(moved, names)
    cells = list(_cells(document, names))
    if all(line.kind == "row" for line in document.prose_lines):
        return cells
    cells = [cell for cell in cells if cell.name in names]
    rest = tuple(name for name in names if all(cell.name != name for cell in cells))
    return sorted([*cells, *_labelled(document, rest)], key=lambda field: field.span)


def _claims(labels: Iterable[str], names: Sequence[str]) -> dict[str, str]:
    """The name that each label answers to. A name takes only the labels that are most like it."""
    pairs = [(likeness(n, label), n, label) for label in dict.fromkeys(labels) for n in names]
    claims: dict[str, str] = {}
    best: dict[str, int] = {}
    for score, name, label in sorted(pairs, key=lambda pair: -pair[0]):
        if score and label not in claims and best.setdefault(name, score) == score:
            claims[label] = name
    return claims


def _json_fields(values: Sequence[Leaf], names: Sequence[str] = ()) -> list[Field]:
    """A value is named by its own key, or by a name such as "seo.title" that says where it is."""
    keyed = [(leaf, [key for key in leaf.path if isinstance(key, str)]) for leaf in values]
    claims = _claims((keys[-1] for _, keys in keyed if keys), [n for n in names if "." not in n])
    fields, list_start = [], 0
    for leaf, keys in keyed:
        path = ".".join(keys).lower()
        by_path = (n for n in names if "." in n and f".{path}".endswith(f".{n.lower()}"))
        if keys:
            name = next(by_path, None) or claims.get(keys[-1]) or keys[-1].lower()
        else:
            name = names[0] if len(names) == 1 else "item"
        is_entry = isinstance(leaf.path[-1], int)
        list_start = leaf.span.start if leaf.path[-1] == 0 else list_start
        value = "" if leaf.value is None else leaf.value
        shown = value if isinstance(value, str) else json.dumps(value)
        fields.append(Field(name, shown, leaf.span, "json", list_start if is_entry else None))
    return fields


def json_objects(text: str, names: Sequence[str]) -> Iterator[Field]:
    """The objects under these keys, which can be counted and measured but not edited as one."""

    def object_of(leaf: Leaf, name: str) -> Path:
        for n, key in enumerate(leaf.path[:-1], 1):
            if isinstance(key, str) and likeness(name, key) > 2:
                return leaf.path[: n + isinstance(leaf.path[n], int)]
        return ()

    values = leaves(text) if names else None
    for name in names:
        for path, group in groupby(values or (), key=partial(object_of, name=name)):
            if path and (own := list(group)):
                said = "\n".join(str(leaf.value) for leaf in own)
                span = Span(own[0].span.start, own[-1].span.end)
                yield Field(name, said, span, "object", 0 if isinstance(path[-1], int) else None)


def _cells(document: Document, names: Sequence[str]) -> Iterator[Field]:
    for header, *rows in document.tables:
        labels = [document.shown(cell) for cell in header]
        is_sideways = len(labels) == 2 and len(_claims(labels, names)) < len(
            _claims((document.shown(row[0]) for row in rows if row), names)
        )
        pairs = (
            [(document.shown(row[0]), row[1]) for row in rows if len(row) > 1]
            if is_sideways
            else [pair for row in rows for pair in zip(labels, row, strict=False)]
        )
        claims = _claims((label for label, _ in pairs), names)
        for label, cell in pairs:
            if name := claims.get(label) or field_name(label):
                yield Field(name, cell.of(document.text).replace(r"\|", "|"), cell, "cell")


def _labelled(document: Document, names: Sequence[str]) -> Iterator[Field]:
    lines = [line for line in document.lines if line.kind not in ("blank", "markup")]
    lines = [line for line in lines if document.whole.overlaps(line.span)]
    candidates = [label for n in range(len(lines)) if (label := _label(document.text, lines, n))]
    candidates = [label for label in candidates if not _is_a_variant(label, names)]
    claims = _claims((label.words for label in candidates), names)
    tags = next((n for n in names if usual_field(n) == "tag" and n not in claims.values()), "")
    if tags and lines and _HASHTAGS.fullmatch(document.text, *lines[-1].content):
        names = [name for name in names if name != tags]
        yield _field(document.text, tags, lines.pop().content)._replace(is_labelled=False)
        candidates = [label for label in candidates if label.line < len(lines)]
    labels = _real_labels(candidates, claims, names)
    before = lines[: labels[0].line] if labels else lines
    if not names and not all(_names_a_group(document.text, line) for line in before):
        return
    found: set[str] = set()
    free: list[Sequence[Line]] = [before]  # runs of lines that no label owns
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        name = claims.get(label.words) or field_name(label.words)
        run = lines[label.line : following.line if following else None]
        while following and len(run) > 1 and _opens_a_group(document.text, run, label):
            run.pop()
        own, left = _value(document.text, name, label, run)
        free.append(left)
        found |= {name}
        if not _ADDRESS_LINE.fullmatch(label.words):
            yield from own
    for field in _unlabelled(document, [n for n in names if n not in found], found, free):
        yield field._replace(is_labelled=False)


def _label(text: str, lines: Sequence[Line], number: int) -> _Label | None:
    line = lines[number]
    match = _LABEL.match(text, *line.content) if line.kind not in ("row", "code") else None
    if not match:
        return None
    words = (match["bracketed"] or match["plain"]).strip(" _")
    is_bare = match["bare"] is not None
    if is_bare and line.kind != "heading" and not usual_field(words):
        return None
    if len(words.split()) > _LONGEST_LABEL_WORDS or GREETING.match(words):
        return None
    is_listed = _is_list([line])
    is_alone = match.end() >= line.content.end
    last = number + is_alone
    while is_alone and last + 1 < len(lines) and _is_list(lines[last : last + 2]) and not is_listed:
        last += 1
    is_bold = match["opening"] or match["bracketed"]
    is_heading = line.kind == "heading" and not match["opening"]
    rank = 0 if is_listed else 3 if is_heading else 2 if is_bold else 1
    is_marked = not is_bare and bool(re.search("[:：】]", match[0]))
    return _Label(number, words, match.end(), not is_marked, rank, is_alone, last)


def _is_a_variant(label: _Label, names: Sequence[str]) -> bool:
    """A line such as "Email 2: Tips" heads a set of fields, unless such lines are asked for."""
    is_asked_for = any(likeness(name, label.words) > 3 for name in names)
    return bool(re.fullmatch(_VARIANT, label.words, re.IGNORECASE)) and not is_asked_for


def _real_labels(
    candidates: Sequence[_Label], claims: dict[str, str], names: Sequence[str]
) -> list[_Label]:
    """Prose has colons and headings too, so a label counts only where prose would not have it."""

    def usual(label: _Label) -> str:
        return usual_field(claims.get(label.words, "")) or usual_field(label.words)

    bodies = (it.line for it in candidates if likeness("body", it.words) > 3 or it.words == "正文")
    last_body = max(bodies, default=-1)
    has_body = "body" in map(usual_field, names) or "subject" in map(usual, candidates)
    labels: list[_Label] = []
    seen: set[str] = set()
    for label in candidates:
        previous = labels[-1] if labels else None
        is_next = label.line <= (previous.last_line + 1 if previous else 0)
        may_be_body = has_body and label.line > last_body
        if previous and (usual(previous) == "body" or (may_be_body and not is_next)):
            name = claims.get(label.words)
            is_asked_for = name and likeness(name, label.words) > (
                3 if usual(label) == "body" else 1
            )
            is_real = bool(is_asked_for) or field_name(label.words) in seen
            is_real = is_real or usual(label) not in _ALSO_IN_PROSE
        elif label.words in claims or (is_next and _ADDRESS_LINE.fullmatch(label.words)):
            is_real = True
        elif previous is None:
            is_real = bool(usual(label)) or (
                is_next and not label.is_bare and is_one_line(label.words)
            )
        elif usual(label):
            is_real = label.rank > 0 or previous.rank == 0
        else:
            is_prose = previous.is_alone and not label.is_alone and label.rank == 1
            is_group = _GROUP_NAME.fullmatch(label.words)
            is_real = label.rank >= previous.rank and not (is_prose or is_group or may_be_body)
        if is_real:
            labels.append(label)
            seen.add(field_name(label.words))
    return labels


def _opens_a_group(text: str, run: Sequence[Line], label: _Label) -> bool:
    """Whether the last line, such as "**Screen 2**", belongs with the labels that follow it."""
    last = run[-1]
    is_the_value = len(run) == 2 and label.end >= run[0].content.end
    return last.kind == "rule" or (_names_a_group(text, last) and not is_the_value)


def _names_a_group(text: str, line: Line) -> bool:
    return line.kind == "heading" or bool(_GROUP_NAME.fullmatch(text, *line.content))


def _value(
    text: str, name: str, label: _Label, run: Sequence[Line]
) -> tuple[list[Field], Sequence[Line]]:
    """What a label names in the lines from its own, and the lines that are left over."""
    first, *below = run
    one_line = is_one_line(name) or is_one_line(label.words) or _ADDRESS_LINE.fullmatch(name)
    if label.end < first.content.end:
        if one_line or (first.kind in ("bullet", "numbered") and usual_field(name) != "body"):
            return [_field(text, name, Span(label.end, first.content.end))], below
        end = below[-1].span.end if below else first.content.end
        return [_field(text, name, Span(label.end, end))], []
    if not below:
        return [Field(name, "", Span(first.span.end, first.span.end))], []
    is_whole = usual_field(name) in ("body", "summary")
    may_repeat = not is_whole and (one_line or is_plural(label.words) or not name.isascii())
    _, alike = next(groupby(below, key=lambda line: line.kind))
    entries = list(alike)
    if may_repeat and (_is_list(entries) or (is_plural(label.words) and one_line)):
        return _entries(text, name, entries), below[len(entries) :]
    if one_line:
        return [_field(text, name, below[0].content)], below[1:]
    return [_field(text, name, _extent(below))], []


def _unlabelled(
    document: Document, missing: list[str], found: set[str], free: list[Sequence[Line]]
) -> Iterator[Field]:
    """The fields that people leave without a label: a title, a body and a plain list."""
    text, opening = document.text, free[0]
    if len(missing) == 1 and not found and usual_field(missing[0]) != "body":
        leads_in = bool(opening) and opening[0].content.of(text).endswith((":", "："))
        if _is_list(entries := opening[leads_in:]) or _are_alternatives(text, missing[0], entries):
            yield from _entries(text, missing[0], entries) if entries else ()
            return
    title = next((n for n in missing if max(likeness(t, n) for t in ("title", "headline")) > 1), "")
    if title and opening and _is_title(document, opening[0]):
        yield _field(text, title, opening[0].content)
        missing.remove(title)
        free[0] = opening[1:]
    body = next((name for name in missing if usual_field(name) == "body"), "")
    usual = set(map(usual_field, found))
    if not body and "subject" in usual and "body" not in usual:
        body = "body" if all(map(str.isascii, found)) else "正文"
    if len(free) > 1 and any(free[1:]):  # what comes before the first label only leads in
        free = free[1:]
    for run in filter(None, ([line for line in run if line.kind != "rule"] for run in free)):
        if body:
            yield _field(text, body, _extent(run))
        elif len(missing) == 1 and _is_list(run):
            yield from _entries(text, missing[0], run)


def _is_title(document: Document, line: Line) -> bool:
    shown = document.shown(line.content)
    is_sentence = shown[-1:] in ".,:;。，：；" or GREETING.fullmatch(shown)
    is_short = len(shown) <= _LONGEST_TITLE
    return line.kind == "heading" or (line.kind == "text" and is_short and not is_sentence)


def _are_alternatives(text: str, name: str, lines: Sequence[Line]) -> bool:
    """Whether plain lines are all alike, as a title and its text, or a letter's lines, are not."""
    gaps = {text.count("\n", one.span.end, other.span.start) for one, other in pairwise(lines)}
    endings = {line.content.of(text)[-1:] in ".,。，" for line in lines}
    is_plain = all(
        line.kind == "text" and not GREETING.match(text, *line.content) for line in lines
    )
    is_short = all(line.span.end - line.span.start <= _LONGEST_TITLE for line in lines)
    return is_one_line(name) and is_plain and is_short and len(gaps) == len(endings) == 1


def _is_list(lines: Sequence[Line]) -> bool:
    return all(line.kind in ("bullet", "numbered") for line in lines)


def _entries(text: str, name: str, lines: Sequence[Line]) -> list[Field]:
    start = lines[0].span.start
    labels = (_VARIANT_LABEL.match(text, *line.content) for line in lines)
    return [
        _field(text, name, Span(label.end(), line.content.end) if label else line.content)._replace(
            listed_at=start
        )
        for line, label in zip(lines, labels, strict=True)
    ]


def _extent(lines: Sequence[Line]) -> Span:
    return Span(lines[0].span.start, lines[-1].span.end)


def _is_own_count(note: re.Match[str], length: int) -> bool:
    """With no unit or no brackets, a number has to be near the value's length in characters."""
    is_bracketed = note[0].rstrip("*_").endswith((")", "）", "]"))
    is_near = abs(int(note["count"]) - length) <= _MOST_MISCOUNTED
    return (bool(note["unit"]) and is_bracketed) or (is_near and bool(note["unit"] or is_bracketed))


def _field(text: str, name: str, span: Span) -> Field:
    """The value, without the marks around it or a note of its length."""
    note = _OWN_COUNT.search(text, max(span.start, span.end - 40), span.end)
    if note and _is_own_count(note, note.start() - span.start):
        span = Span(span.start, note.start())
    span = trimmed(text, span)
    if text.endswith("**", *span) and text.count("**", *span) == 1:  # "**Title: Rain**"
        span = Span(span.start, span.end - 2)
    while (wrapped := _WRAPPED.fullmatch(text, *span)) and wrapped.lastindex:
        span = Span(*wrapped.span(wrapped.lastindex))
    return Field(name, span.of(text), span)
