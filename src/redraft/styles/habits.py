"""Finding a person's habits in their edits, with no model.

Each habit is tried as a check, and is proposed if enough texts fail it before they were edited and
hardly any after.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil

import regex

from redraft.checks.check import Check, Part
from redraft.checks.parts import parts_of
from redraft.checks.phrases import letters_of
from redraft.checks.run import run_checks
from redraft.messages import Message, worded
from redraft.requirements import Verdict
from redraft.styles.conventions import CONVENTIONS, Convention
from redraft.styles.edits import Edit, Edits
from redraft.styles.rule import Rule, language_of, question_of
from redraft.styles.wording_habits import wording_habits
from redraft.text.document import HIDDEN, Document
from redraft.text.spans import Span, inside
from redraft.text.spelling import respellings

_Places = list[tuple[Edit, Span]]

_OVERLOOKED = 0.25  # of a text's faults, which may be left in it
_FEW_CONVENTIONS = 0.2  # the odds, against those for any word, since there are fewer to try
_CUT = 0.75  # of its length: what is left of a sentence or paragraph that was cut on purpose
_NEARLY_ALL = 0.7  # of the texts, for a line to be required of every text
_ROUND = 5


def habits(texts: Sequence[Edit]) -> list[Rule]:
    edits = Edits(texts)
    shown = list(_conventions(edits))
    wording = list(wording_habits(edits, [check for check, _ in shown]))
    swaps = [check for rule in wording for check in rule.checks if check.prefer]
    lines = list(_added_lines(edits, swaps))
    return [*wording, *(rule for _, rule in shown), *_lengths(edits), *lines]


def _conventions(edits: Edits) -> Iterator[tuple[Check, Rule]]:
    checks, groups = [each.check for each in CONVENTIONS], set()
    verdicts = {
        text: (run_checks(checks, text.before.text), run_checks(checks, text.after.text))
        for text in edits.texts
    }
    for number, convention in enumerate(CONVENTIONS):
        places: _Places = []
        kept = 0
        for text, (before, after) in verdicts.items():
            was, left = _faults(before[number]), _faults(after[number])
            if len(left) > _OVERLOOKED * len(was):
                kept += 1
            elif not convention.gains or _gained(convention.gains, text):
                places += ((text, s) for s in was if _is_put_right(convention.check, text, s))
        mended = [text for text, _ in places]
        if not edits.are_enough(mended) or kept > edits.tolerated(mended):
            continue
        if convention.group not in groups and not edits.is_chance(mended, _FEW_CONVENTIONS):
            groups |= {convention.group} - {""}
            yield convention.check, edits.rule(_rule_for(convention, mended[0]), places)


def _faults(verdict: Verdict) -> list[Span]:
    return [each.span for each in verdict.findings if each.span] if verdict.met is False else []


def _is_put_right(check: Check, text: Edit, fault: Span) -> bool:
    """A word that is merely gone says nothing of how its editor spells."""
    if check.count != "spelling":
        return True
    right = respellings(check.of[0]).get(fault.of(text.before.text).lower())
    return any(token.key == right for token in text.new)


def _gained(pattern: str, text: Edit) -> str:
    """A match in the edited text, if it has more of them than it had."""
    had, has = (regex.findall(pattern, each.prose, regex.M) for each in (text.before, text.after))
    return str(has[0]) if len(has) > len(had) else ""


def _rule_for(convention: Convention, text: Edit) -> Rule:
    language = language_of(text.after.text)
    if convention.question:
        example = _gained(convention.gains, text) if convention.gains else ""
        return Rule(question=question_of(convention.question, language, example))
    label = convention.label and worded(Message(f"style.label.{convention.label}"), language)
    return Rule(checks=(convention.check.but(label=str(label)),))


def _lengths(edits: Edits) -> Iterator[Rule]:
    """Shorter sentences and shorter paragraphs, at a limit that the edited texts keep to."""
    for count, part in (("words", Part(unit="sentence")), ("sentences", Part(unit="paragraph"))):
        longest = {
            text: (_longest(text.before, count, part), _longest(text.after, count, part))
            for text in edits.texts
        }
        cut = {
            text: was
            for text, (was, now) in longest.items()
            if now[0] <= _CUT * was[0]
            and len(parts_of(text.after, part)) > len(parts_of(text.before, part)) - _slack(text)
            and (count == "words" or len(text.after.paragraphs) > len(text.before.paragraphs))
        }
        sizes = sorted(now[0] for _, now in longest.values())
        # An overlong part that was overlooked is not the limit.
        for size in dict.fromkeys(reversed(sizes[-1 - edits.tolerated(list(cut)) :])):
            limit = ceil(size / _ROUND) * _ROUND if count == "words" else size
            places = [(text, span) for text, (was, span) in cut.items() if was > limit]
            if len(places) >= max(edits.needed, 2, len(edits.texts) * _OVERLOOKED):
                check = Check(count=count, within=part, max=limit)
                yield edits.rule(Rule(checks=(check,)), places)
                break


def _slack(text: Edit) -> int:
    """A long part that is simply gone was not shortened. Other edits may remove a few, though."""
    return 0 if len(text.after.words) < _CUT * len(text.before.words) else 2


def _longest(document: Document, count: str, part: Part) -> tuple[int, Span]:
    units = document.words if count == "words" else document.sentences
    sized = ((len(inside(units, span)), span) for span in parts_of(document, part))
    return max(sized, default=(0, document.whole))


def _added_lines(edits: Edits, swaps: Sequence[Check]) -> Iterator[Rule]:
    """A sign-off, an opening or a notice that is added to text after text."""
    added: dict[str, dict[Edit, int]] = defaultdict(dict)
    lines = {text: _lines(text.after) for text in edits.texts}
    for text in edits.texts:
        had = letters_of(text.before.prose)
        for number, line in enumerate(lines[text]):
            if letters_of(line) not in had:
                added[letters_of(line)][text] = number
    done: set[str] = set()
    for key, where in sorted(added.items(), key=lambda item: -len(item[1])):
        if key in done or len(where) < max(edits.needed, 2):
            continue
        if sum(_was_nearly_there(key, text) for text in islice(where, 3)) > 1:
            continue
        replaced = [letters_of(swap.of[0]) for swap in swaps if letters_of(swap.prefer) == key]
        if any(all(term in letters_of(t.before.prose) for t in where) for term in replaced):
            continue  # the glossary will bring it in, and only where it belongs
        kind, shared = _standing(where, lines)
        done |= set(map(letters_of, shared))
        words, first = _joined(shared), next(iter(where))
        check = Check(count=kind, of=(words,), min=1)
        meeting = sum(bool(run_checks([check], text.after.text)[0].met) for text in edits.texts)
        rule = Rule(checks=(check,))
        if meeting < _NEARLY_ALL * len(edits.texts):
            rule = Rule(question=question_of(kind, language_of(first.after.text), words))
        examples = (Message("style.evidence.added", where=t.name, words=words) for t in where)
        yield edits.with_evidence(rule, list(where), examples)


def _lines(document: Document) -> list[str]:
    """Its sentences, with those of a signature line by line."""
    pieces = (
        piece.replace(HIDDEN, "").strip()
        for span in document.sentences
        for piece in regex.split(r"\n(?!\p{Ll})", span.of(document.visible))
    )
    return [" ".join(piece.split()) for piece in pieces if letters_of(piece)]


def _joined(lines: list[str]) -> str:
    """A closing keeps its line break: "Cheers," and a name."""
    gaps = ("\n" if line[-1] not in ".!?。！？" else " " * line.isascii() for line in lines)
    return "".join(line + gap for line, gap in zip(lines, gaps, strict=True)).rstrip()


def _was_nearly_there(letters: str, text: Edit) -> bool:
    """Whether a line was only mended, and not added."""
    from rapidfuzz import fuzz, process

    earlier = list(map(letters_of, _lines(text.before)))
    return bool(process.extractOne(letters, earlier, scorer=fuzz.ratio, score_cutoff=70))


def _standing(where: dict[Edit, int], lines: dict[Edit, list[str]]) -> tuple[str, list[str]]:
    """Where a line stands in the texts, as a kind of check, and all the lines from there on."""
    first, number = next(iter(where.items()))
    for kind, pieces in (
        ("end", [lines[text][at:] for text, at in where.items()]),
        ("start", [lines[text][: at + 1] for text, at in where.items()]),
    ):
        if len({letters_of("".join(piece)) for piece in pieces}) == 1:
            return kind, pieces[0]
    return "phrase", [lines[first][number]]
