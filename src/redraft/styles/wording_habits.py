"""Words that a person always replaces or removes, whichever words those are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from redraft.checks.check import Check
from redraft.checks.kinds import kind_of
from redraft.checks.run import run_checks
from redraft.messages import Message, worded
from redraft.styles.edits import Change, Edit, Edits, Token
from redraft.styles.rule import Rule, banning, language_of, preferring
from redraft.text.document import HIDDEN, Document
from redraft.text.spans import Span, covers
from redraft.text.spelling import respellings
from redraft.text.stems import stems

_LONGEST_SEED = 4  # words; a longer phrase grows from one of its pieces
_MOST = 0.75  # of a phrase's uses, for what they share to be a part of the habit
_SAME_REPLACEMENT = 0.05  # the odds that unrelated edits replace a word alike
_PAIRS = 3  # a pair of words is lost whenever either is, or a word comes between
_PARTICLES = ("to", "in", "on", "out", "up", "off", "of", "with")
_SENTENCE_STARTS = r"(?:^|(?<=[.!?] )|(?<=[。！？]))"


class _Use(NamedTuple):
    """Some tokens of an earlier text, within a change."""

    text: Edit
    change: Change
    tokens: range

    @property
    def span(self) -> Span:
        return _span(self.text.old, self.tokens)

    def beside(self, step: int) -> int | None:
        """The word after the tokens, or with a step of -1 before them."""
        at = self.tokens.stop if step > 0 else self.tokens.start - 1
        return at if 0 <= at < len(self.text.old) and self.text.old[at].is_word else None

    def grown(self, step: int) -> "_Use":
        """With the word beside it, which joins the change if it is not in it."""
        old, new = self.change
        if self.beside(step) not in old:
            old, new = _widened(old, step), _widened(new, step)
        return _Use(self.text, Change(old, new), _widened(self.tokens, step))

    @property
    def wording(self) -> str:
        return _wording(self.text.before, self.text.old, self.tokens)

    @property
    def replacement(self) -> str | None:
        """Empty where the tokens were removed, and None where more than they changed."""
        old, new = _words(self.text.old, self.change.old), _words(self.text.new, self.change.new)
        if old != self.tokens or not all(self.text.new[at].is_word for at in new):
            return None
        return _wording(self.text.after, self.text.new, new) if new else ""


def wording_habits(edits: Edits, known: Sequence[Check]) -> Iterator[Rule]:
    """`known` are habits that were found already, which need no second rule for each word."""
    explained: set[tuple[Edit, int]] = set()

    def changes(uses: list[_Use]) -> set[tuple[Edit, int]]:
        return {(use.text, use.change.old.start) for use in uses}

    for seed in _seeds(edits):
        if len(changes(seed) - explained) * 2 < len(changes(seed)):
            continue
        phrase = _grown(_grown(seed, 1, edits), -1, edits)
        for uses, checks in _candidates(phrase):
            if _is_habit(uses, checks, edits):
                explained |= changes(seed) | changes(uses)
                if not any(_accounts_for(check, uses[0]) for check in known):
                    yield edits.rule(Rule(checks=checks), [(use.text, use.span) for use in uses])
                break


def _accounts_for(convention: Check, use: _Use) -> bool:
    if convention.count == "spelling":  # "utilize" to "use" is no matter of spelling
        return respellings(convention.of[0]).get(use.wording, "?") == use.replacement
    return run_checks([convention], use.wording)[0].met is False


def _seeds(edits: Edits) -> list[list[_Use]]:
    """The uses of each short phrase that was changed often enough, the most widespread first."""
    uses: dict[tuple[str, ...], list[_Use]] = defaultdict(list)
    for text in edits.texts:
        for change in _changes(text):
            for start in change.old:
                for end in range(start + 1, min(start + _LONGEST_SEED, change.old.stop) + 1):
                    if not text.old[end - 1].is_word:
                        break
                    key = tuple(_stem(token.key) for token in text.old[start:end])
                    uses[key].append(_Use(text, change, range(start, end)))
    common = (each for each in uses.values() if edits.are_enough([use.text for use in each]))
    return sorted(common, key=lambda each: (-len({u.text for u in each}), -len(each[0].tokens)))


def _changes(text: Edit) -> Iterator[Change]:
    """Added words count as a change of each neighbour, and so does a change of case."""
    for old, new in text.changes:
        if old:
            yield Change(old, new)
            continue
        if old.start:
            yield Change(_widened(old, -1), _widened(new, -1))
        if old.stop < len(text.old):
            yield Change(_widened(old, 1), _widened(new, 1))
    for i, j in text.matched:
        was, now = text.old[i], text.new[j]
        if was.text != now.text and was.text.lower() == now.text.lower():
            is_by_place = _opens(text.old, i) or _opens(text.new, j)
            is_by_place = is_by_place or covers(text.before.headings, was.span.start)
            if was.text[1:] != now.text[1:] or not is_by_place:
                yield Change(range(i, i + 1), range(j, j + 1))


def _grown(uses: list[_Use], step: int, edits: Edits) -> list[_Use]:
    """With each further word that nearly always changed together with them."""
    while True:
        sharing = _sharing(uses, step, changed=True)
        if len(sharing) < _MOST * len(uses) or not edits.are_enough([u.text for u in sharing]):
            return uses
        uses = sharing


def _sharing(uses: list[_Use], step: int, *, changed: bool) -> list[_Use]:
    """The uses that have the commonest neighbour on one side, each with that neighbour."""
    by_word: dict[str, list[_Use]] = defaultdict(list)
    for use in uses:
        if (at := use.beside(step)) is not None and (at in use.change.old) == changed:
            by_word[use.text.old[at].key].append(use)
    return [use.grown(step) for use in max(by_word.values(), key=len, default=[])]


def _candidates(uses: list[_Use]) -> Iterator[tuple[list[_Use], tuple[Check, ...]]]:
    """Rules that may explain the uses, from the widest to those that hold in one context."""
    swaps = _swaps(uses)
    following, preceding = (_sharing(uses, step, changed=False) for step in (1, -1))
    # "In order" lost before "to" is "in order to", and "log" replaced before "in" is "log in".
    is_phrasal = len(following) == len(uses) and following[0].wording.split()[-1] in _PARTICLES
    if is_phrasal and (swaps or len(uses[0].tokens) > 1):
        yield following, _swaps(following)
    yield uses, swaps
    wordings = dict.fromkeys(use.wording for use in uses)
    has_meaning = stems(uses[0].wording) or not uses[0].wording.isascii()
    if has_meaning:
        yield uses, (banning(*wordings),)
    if opening := [use for use in uses if _opens(use.text.old, use.tokens.start)]:
        yield opening, (_as_opening(opening[0]),)
    if has_meaning or swaps:
        yield following, _swaps(following)
        yield preceding, _swaps(preceding)


def _swaps(uses: list[_Use]) -> tuple[Check, ...]:
    """A glossary entry for each form of the phrase, if it is nearly always replaced alike."""
    by_form: dict[str, Counter[str]] = defaultdict(Counter)
    for use in uses:
        if (replacement := use.replacement) is not None:
            by_form[use.wording][replacement] += 1
    best = {form: found.most_common(1)[0] for form, found in by_form.items()}
    best = {form: (term, n) for form, (term, n) in best.items() if term not in ("", form)}
    agreeing = Counter(_stem(term) for term, n in best.values() for _ in range(n))
    exact = sum(found.total() for found in by_form.values())
    if max(agreeing.values(), default=0) < 2 or agreeing.total() < _MOST * exact:
        return ()
    if agreeing.total() * 2 < len(uses):
        return ()
    # A name that opens a sentence was taken for a plain word, and its other uses put that right.
    forms = {form.lower(): form for form in sorted(best, reverse=True)}
    return tuple(preferring(best[form][0], form) for form in sorted(forms.values(), key=len))


def _as_opening(use: _Use) -> Check:
    words = use.wording[0].upper() + use.wording[1:]
    label = worded(Message("style.label.opening", words=words), language_of(words))
    pattern = _SENTENCE_STARTS + re.escape(words) + (r"\b" if words.isascii() else "")
    return Check(count="pattern", of=(pattern,), max=0, label=str(label))


def _is_habit(uses: list[_Use], checks: tuple[Check, ...], edits: Edits) -> bool:
    """Whether the checks fail enough texts before they were edited, and hardly any after."""
    places = [use.text for use in uses]
    if not checks or not edits.are_enough(places):
        return False
    odds = _SAME_REPLACEMENT if checks[0].prefer else _PAIRS if len(uses[0].tokens) == 2 else 1
    if edits.is_chance(places, odds):
        return False

    def count(document: Document) -> int:
        return sum(len(kind_of(c).find(c, document, document.whole)) for c in checks)

    def is_kept(text: Edit) -> bool:
        left = count(text.after)
        return left > 0 and left > (1 - _MOST) * count(text.before)

    kept = set(islice(filter(is_kept, edits.texts), edits.tolerated(places) + 1))
    mended = [text for text in places if text not in kept]
    return len(kept) <= edits.tolerated(mended) and edits.are_enough(mended)


def _stem(word: str) -> str:
    return re.sub(r"(?<=[a-z]{2})(?:ing|ed|es|e|(?<!s)s)$", "", word)


def _widened(tokens: range, step: int) -> range:
    return range(tokens.start - (step < 0), tokens.stop + (step > 0))


def _words(tokens: list[Token], among: range) -> range:
    """Without the marks at either end."""
    start = next((at for at in among if tokens[at].is_word), among.stop)
    return range(start, next((at + 1 for at in reversed(among) if tokens[at].is_word), start))


def _opens(tokens: list[Token], at: int) -> bool:
    return at == 0 or tokens[at - 1].text in '\n.!?:"“。！？'


def _span(tokens: list[Token], among: range) -> Span:
    return Span(tokens[among[0]].span.start, tokens[among[-1]].span.end)


def _wording(document: Document, tokens: list[Token], among: range) -> str:
    """The words as they would stand in the middle of a sentence."""
    words = " ".join(_span(tokens, among).of(document.prose).replace(HIDDEN, "").split())
    first = tokens[among[0]].text
    is_capitalised = first == first.capitalize() and first.partition("'")[0] != "I"
    is_name = any(token.text[0].isupper() for token in tokens[among.start + 1 : among.stop])
    if _opens(tokens, among.start) and is_capitalised and not is_name:
        return words[0].lower() + words[1:]
    return words
