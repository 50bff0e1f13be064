"""Checks on a text's form as GBNF, the grammar that llama.cpp holds a reply to."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import combinations

from redraft.checks.check import Check, field_names
from redraft.checks.dictated import dictated
from redraft.checks.kinds import kind_of
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.field_names import is_one_line, usual_field

_MOST_REPEATS = 60  # llama.cpp unrolls repetitions
_MOST_ABRIDGEMENTS = 3

# {0} is the banned characters, ready to stand inside a character class. If any dot could be an
# inner one, a model that has used up its sentences would run the next ones on without a space.
# A figure may open a sentence, as dates do in Chinese, unless it would number a list. A paragraph
# may end in a blank such as "[Your Name]", or a model that has signed off would have to write on.
_RULES = r"""
char ::= [^\n{0}]
figure ::= [0-9]+ [^\n0-9.)、）。{0}]
line ::= [^\n {0}] char*
prose ::= ([^\n #*<>0-9{0}-] | figure) char* (stop | "]")
block ::= line ("\n" line)*
plain ::= ([^\n *0-9{0}-] | figure) char* [^\n :：{0}]
verse ::= plain ("\n" plain)*
rest ::= char* ("\n" "\n"? " "* line)*
opener ::= [^\n "“「'\[{0}]
value ::= [^\n "“「*#<\[{0}-] char*
narrow-stop ::= [.!?] ["”’')]?
wide-stop ::= [。！？] [”’」』）]?
stop ::= narrow-stop | wide-stop
wording ::= ([^\n .!?。！？#*0-9{0}-] | figure) ([^\n.!?。！？{0}] | inner-dot)*
inner-dot ::= [0-9] "." [0-9] | "." ("com" | "org" | "js")
sentence ::= wording stop
in-line ::= wording (narrow-stop " " | wide-stop)
in-text ::= in-line | sentence "\n\n"
"""


def grammar(root: str, checks: Sequence[Check]) -> str:
    marks = "".join(f"\\U{ord(mark):08X}" for mark in banned_marks(checks))
    return f"reply ::= {root}{_RULES.format(marks)}"


def asked_for(checks: Iterable[Check], counted: str) -> Check | None:
    """The first check that asks for at least one of something."""
    return next((check for check in checks if check.count == counted and check.min), None)


def postscript_marker(check: Check) -> str:
    return (check.of or ("P.S.",))[0] + " "


def sentences(least: int, most: int | None = None) -> str:
    return f"in-text{_all_but_one(least, most)} sentence"


def passage(old: str, *, shorter: bool) -> str:
    """A replacement that starts as the old passage does, and has no more lines."""
    lines, count = old.split("\n"), len(structure.sentences(old))
    if len(lines) == 1 and shorter and count > 1:
        return f"in-line{_all_but_one(1, count - 1)} sentence"
    first = "[A-Z] char*" if re.match("[A-Z]", old) else "line"
    if not all(lines) or len(lines) > _MOST_REPEATS:
        return f"{first} rest"
    return f'{first} ("\\n" line){{0,{len(lines) - 1}}}' if len(lines) > 1 else first


def abridged(old: str, words: int, checks: Sequence[Check], *, keep_end: bool) -> str:
    """The passage less one run of its sentences, or nothing if no such cut comes near the length.

    Asked to shorten a paragraph, a small model sums up the whole text, or talks of the limit.
    """
    ends = [sentence.end for sentence in structure.sentences(old)]
    if len(ends) > _MOST_REPEATS or not old.isprintable():
        return ""
    phrases = [w for check in checks if check.min for w in kind_of(check).wordings(check)]
    required = [span.of(old) for span in dictated(checks, old)]
    required += [
        found[0] for w in phrases if (found := re.search(re.escape(w), old, re.IGNORECASE))
    ]
    cuts = (old[:a] + old[b:] for a, b in combinations(ends[:-1] if keep_end else ends, 2))
    misses = {
        cut: abs(count_words(cut) - words) for cut in cuts if all(each in cut for each in required)
    }
    near = [cut for cut in sorted(misses, key=misses.__getitem__) if misses[cut] <= words // 4]
    return " | ".join(map(_literal, near[:_MOST_ABRIDGEMENTS]))


def whole_text(checks: Sequence[Check]) -> str:
    whole = [check for check in checks if check.within is None]
    if answer := asked_for(whole, "answer"):
        return " | ".join(map(_literal, answer.of))
    head = tail = ""
    if (title := asked_for(whole, "titles")) and len(title.of) == 2:
        head = f'{_literal(title.of[0])} [^\\n<>,]{{3,80}} {_literal(title.of[1])} "\\n\\n" '
    if postscript := asked_for(whole, "postscripts"):
        tail = f' "\\n\\n" {_literal(postscript_marker(postscript))} line'
    body = _body(whole, [check for check in checks if check.count == "start" and check.within])
    # A free text gets no tail: it would run on for ever, since it could not stop before it.
    return f"{head}{body}{tail}" if body else f"{head}{free_text(whole)}"


def free_text(checks: list[Check]) -> str:
    """Only its first characters are held to anything."""
    return f"{_opener(checks)} rest"


def labelled(checks: Sequence[Check]) -> str:
    """Each field under its label, as often as it is wanted. A body comes last, and runs on."""
    times = {check.of[0]: check.min or 1 for check in checks if check.count == "fields"}
    lines, bare = [], unlabelled_body(checks)
    names = (name for name in field_names(checks) if name != bare)
    for name in sorted(names, key=lambda name: usual_field(name) == "body"):
        label, count = name.replace("_", " ").capitalize(), min(times.get(name, 1), _MOST_REPEATS)
        colon = ": " if label.isascii() else "："
        for number in range(1, count + 1):
            opening = f"{label} {number}{colon}" if count > 1 else f"{label}{colon}"
            lines.append(f"{_literal(opening)} {'value' if is_one_line(name) else 'line'}")
    return ' "\\n" "\\n"? '.join(lines) + (' "\\n\\n" opener rest' if bare else " rest")


def unlabelled_body(checks: Sequence[Check]) -> str:
    """After a subject or a headline, a body is known by its place, and needs no label."""
    names = field_names(checks)
    body, *others = [name for name in names if not is_one_line(name)] or [""]
    repeats = any(check.count == "fields" and (check.min or 1) > 1 for check in checks)
    return (
        body if usual_field(body) == "body" and len(names) > 1 and not (others or repeats) else ""
    )


def _opener(checks: list[Check]) -> str:
    """After an opening quotation mark or bracket, a small model quotes its brief."""
    if asked_for(checks, "placeholders"):
        return '(opener | "[")'
    if asked_for(checks, "quoted"):  # kept from the mark, it would write "Quotation:"
        return '(opener | "\\"" opener)'
    # It also writes better in ordinary letter case, which a repair then changes.
    recased = any(check.count in ("uppercase", "lowercase") and check.max == 0 for check in checks)
    english = all(check.of == ("en",) for check in checks if check.count == "language")
    return "[A-Z] [a-z ']" if recased and english else "opener"


def _body(checks: list[Check], starts: list[Check]) -> str:
    if (parts := asked_for(checks, "parts")) and parts.min:
        part = 'verse ("\\n\\n" verse)?' if parts.min == 2 else "verse"
        return _joined(part, _literal(f"\n\n{parts.of[0]}\n\n"), parts.min, parts.max)
    if (sections := asked_for(checks, "sections")) and sections.of and sections.min:
        numbers = range(1, min(sections.min, _MOST_REPEATS) + 1)
        heads = (_literal(f"{sections.of[0]} {n}") for n in numbers)
        return ' "\\n\\n" '.join(
            f'{head} ((": " | "：") line)? "\\n" "\\n"? block' for head in heads
        )
    lists = [check for check in checks if check.count == "items" and check.min]
    if (items := max(lists, key=lambda check: check.min or 0, default=None)) and items.min:
        if any("numbered" in check.of for check in lists):
            numbers = range(1, min(items.min, _MOST_REPEATS) + 1)
            return ' "\\n" '.join(f'"{n}. " line' for n in numbers)
        return _joined('"* " line', '"\\n"', items.min, items.max)
    if (paragraphs := asked_for(checks, "paragraphs")) and paragraphs.min:
        return _paragraphs(paragraphs, starts)
    if (lines := asked_for(checks, "lines")) and lines.min:
        return _joined("line", '"\\n"', lines.min, lines.max)
    for check in checks:
        if check.count == "sentences":
            return sentences(check.min or 1, check.max)
    return ""


def _paragraphs(check: Check, starts: list[Check]) -> str:
    """Only where a paragraph has a set first word. A mere count is left to the repair.

    A model that has said everything, and may not stop yet, writes junk.
    """
    count = min(check.min or 1, _MOST_REPEATS)
    first_words = {
        start.within.number: start.of[0][:1].upper() + start.of[0][1:]
        for start in starts
        if start.within and start.within.unit == "paragraph" and start.min
    }
    if not first_words:
        return ""
    words = (first_words.get(n + 1) or first_words.get(n - count) for n in range(count))
    each = (f"{_literal(word)} [^\\na-z] char* stop" if word else "prose" for word in words)
    return ' "\\n\\n" '.join(each)


def banned_marks(checks: Sequence[Check]) -> str:
    """Punctuation alone: without a letter, a small model writes nonsense."""
    symbols = (
        s for check in checks if check.count == "symbol" and check.max == 0 for s in check.of
    )
    return "".join(s for s in symbols if len(s) == 1 and not s.isalnum())


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _joined(item: str, between: str, least: int, most: int | None) -> str:
    return f"{item} ({between} {item}){_all_but_one(least, most)}"


def _all_but_one(least: int, most: int | None) -> str:
    limit = "" if most is None or most > _MOST_REPEATS else most - 1
    return f"{{{min(least, _MOST_REPEATS) - 1},{limit}}}"
