"""Reads one term in place of another: 'say "customers", not "users"', 用“您”代替“你”."""

from collections.abc import Iterator
from itertools import pairwise

from redraft.brief.grammar.binding import is_binding
from redraft.brief.grammar.mentions import Mention
from redraft.brief.grammar.sentence import Cue, Sentence
from redraft.checks.check import Check

_IN_PLACE_OF = Cue(
    en=r",? \(?(?:instead of|rather than|in place of|not|never|over)(?: (?:the )?(?:word|term))? ",
    zh=r",?(?:来?代替|替代|取代|而不是|而非|不要?[用说写叫])",
)
_REPLACED_BY = Cue(
    en=r",? (?:with|by|to|for|->|→|=>|(?:say|use|write)) |[;,] (?:say|use|write) ",
    zh=r"一律|统一?[改写称]?[为成作]|,?(?:改为|改成|改用|换成|替换[为成]|→)",
)
_REPLACES = Cue(
    en=r"\b(?:replace|swap|change|instead of|rather than)(?: the (?:word|term))? ",
    zh="[把将](?:所有的?)?",
)
_PREFERS = Cue(
    en=r"\b(?:use|say|write|prefer|call (?:\w+ ){1,2}?|refer to (?:\w+ ){1,2}as|it is) ?(?:the )?",
    zh="(?:使用|用|说|写|称呼?为?|叫)",
)
# "Use humour instead of facts" is advice; it takes "say" or "the word" to make it literal.
_BARE_PREFERENCE = Cue(
    en=r"\b(?:say|(?:use|write)(?= the (?:word|term) | □))(?: the (?:word|term))? (\w+|□),? "
    r"(?:instead of|rather than|not) (?:the (?:word|term) )?(\w+)(?=[,;.]|$| (?:and|throughout)\b)"
)

_Preference = tuple[int, int, Check]  # with the stretch of the sentence that states it


def preferences_in(sentence: Sentence, found: list[Mention]) -> list[_Preference]:
    return [*_quoted(sentence, found), *_bare(sentence)]


def _quoted(sentence: Sentence, found: list[Mention]) -> Iterator[_Preference]:
    """Pairs of quoted terms, the one to be used in place of the other."""
    for verbs, link in ((_REPLACES, _REPLACED_BY), (_PREFERS, _IN_PLACE_OF)):
        links = [_is_linked(sentence, link, *pair) for pair in pairwise(found)]
        start: int | None = None  # of the verb, which serves every pair of a list
        carried: tuple[str, ...] = ()
        for n, (first, second) in enumerate(pairwise(found)):
            verb = verbs.before(sentence, first.start)
            start = verb.start() if verb else start if carried else None
            left, right, carried = carried or first.terms, second.terms, ()
            if start is None or not (links[n] and is_binding(sentence, start)):
                continue
            # In '"a" for "b", "c" for "d"', "c" looks like the end of a list and starts a pair.
            if len(right) > 1 and any(links[n + 1 : n + 2]):
                right, carried = right[:-1], right[-1:]
            banned, preferred = (left, right) if verbs is _REPLACES else (right, left)
            for term in banned:
                yield start, second.end, _glossary(term, preferred[0])


def _is_linked(sentence: Sentence, link: Cue, first: Mention, second: Mention) -> bool:
    between = link.after(sentence, first.end)
    return bool(between and between.end() >= second.start - len("the "))


def _bare(sentence: Sentence) -> Iterator[_Preference]:
    for match in _BARE_PREFERENCE.all_in(sentence):
        preferred = "".join(sentence.quotations(*match.span(1))) or sentence.typed(*match.span(1))
        if is_binding(sentence, match.start()):
            yield *match.span(), _glossary(sentence.typed(*match.span(2)), preferred)


def _glossary(banned: str, preferred: str) -> Check:
    only_case_differs = banned.casefold() == preferred.casefold()
    return Check(
        count="phrase", of=(banned,), max=0, prefer=preferred, match_case=only_case_differs
    )
