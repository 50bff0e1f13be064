"""Reads how a text, or a part of it, starts and ends."""

import re
from collections.abc import Iterator

from redraft.brief.grammar.binding import is_binding, is_conditional, is_negated
from redraft.brief.grammar.clauses import clause_around, negatives, strangers
from redraft.brief.grammar.scope import names_in, scope_of_edge
from redraft.brief.grammar.sentence import Cue, Reading, Sentence, run_of
from redraft.brief.grammar.task import Task
from redraft.checks.check import Check, Counted

_LONGEST_PHRASE = 200

_QUOTED = r"(?P<quoted>□(?:,? ?(?:or|或) ?□)*)"
_REST = r"(?P<rest>[^□]+)$"
_ONE_WORD = r"(?<=word )(?P<word>(?!(?:that|which|of|for|count)\b)[\w'-]+)(?=[,;.]|$| and\b)"
_INTRODUCTION = run_of(
    "the|this|these|exact|exactly|following|precise|precisely|words?|phrase|sentence|line|question"
    "|text|string|greeting|statement|either|like|with|name|saying|(?:sentence|phrase|line),"
)
_PHRASE = rf"{_INTRODUCTION}(?:{_QUOTED}|(?<=: ){_REST}|{_ONE_WORD})"
_OBJECT = r"(?P<object>(?: (?!with\b|and\b)[\w#'-]+){0,6}?)"
_OF_OBJECT = r"(?P<object>(?: (?:of|in)(?: [\w#]+){1,4})?)"
_WORDS = r"(?:words?|line|sentence)"
_MUST_BE = r"(?:is|(?:should|must|has to|needs to) (?:be|read|say))"
_ZH_NOUN = (
    r"(?:(?:确切|准确|固定)的?|以下|下面)?(?:[这一二两三四]?[句个]?(?:话|词语?|单词|字|名字|短语))?"
)
_ZH_MUST_BE = r"(?:必须|应该?|要|请|固定|完全)*(?:是|为|写上?|用|加上|像这样)(?:这句话)?"


def _ways_to_say(verb: Cue, place: Cue) -> tuple[Cue, ...]:
    """The three constructions, given an edge's verbs and the names of its place."""
    return (
        # Start paragraph 2 with "X".
        Cue(
            en=rf"\b(?:{verb.en})(?:e?s|n?ing|(?<=be end)ed|(?<=be finish)ed|(?<=be conclude)d)?"
            rf"{_OBJECT} (?:with|in(?= the exact| the phrase)|by (?:say|ask|writ|stat)ing"
            rf"|as):? {_PHRASE}",
            zh=rf"[以用]{_ZH_NOUN}{_QUOTED}{_ZH_NOUN}(?:来|作为|为|做)?"
            rf"(?P<object>[^,;。□]{{1,5}}的)?(?:{verb.zh})",
        ),
        # Start paragraph 1 with "X" and the second with "Y".
        Cue(
            en=rf"\b(?:{verb.en}) [^□]{{0,50}}□,? and(?P<object> the \w+(?: paragraph| one)?) "
            rf"with {_PHRASE}"
        ),
        # The first word of paragraph 2 must be "X".
        Cue(
            en=rf"\b(?:{place.en}){_OF_OBJECT} {_MUST_BE}:? {_PHRASE}",
            zh=rf"(?:{place.zh}){_ZH_MUST_BE}(?::?{_QUOTED}|(?<=[是为样话]):{_REST})",
        ),
        # Use "X" as the first word of paragraph 2.
        Cue(
            en=rf"{_QUOTED} as (?:the|your) (?:very )?(?:{place.en}){_OF_OBJECT}",
            zh=rf"(?:短语|这句话|句子)(?:{verb.zh})[^:,。]{{0,6}}:(?:{_QUOTED}|{_REST})",
        ),
    )


_EDGES: dict[Counted, tuple[Cue, ...]] = {
    "start": (
        *_ways_to_say(
            Cue(en="start|begin|open|lead", zh="开头|开始|开篇|起头|开场"),
            Cue(
                en=rf"(?:first|opening) {_WORDS}",
                zh="开头|第一句话?|首句|(?:第一|首)个(?:词语?|单词|字)",
            ),
        ),
        Cue(en=rf"\bfirst,? (?:repeat|say|write) {_QUOTED}", zh=f"首?先(?:重复|说|写){_QUOTED}"),
        Cue(en=rf"\b(?:repeat|say|write) {_QUOTED} (?:first|before (?:you|any|answer))"),
    ),
    "end": _ways_to_say(
        Cue(
            en="end|finish|close|conclude|sign off|sign|wrap(?: \\w+)? up|round(?: \\w+)? off",
            zh="结尾|结束语?|收尾|作结",
        ),
        Cue(
            en=rf"very end|(?:last|final|closing) {_WORDS}",
            zh="(?:结尾|末尾)处?|最后(?:一句话?)?|末句|文末",
        ),
    ),
}
_LONE_PHRASE = Cue(
    en=rf"(?:: )?{_QUOTED}|:? ?(?<=: ){_REST}|{_ONE_WORD}", zh=rf":?{_QUOTED}|:{_REST}"
)
_EDGE_WORD = Cue(
    en=r"\b(?:(?P<paragraph>(?:(?:first|second|third|\w+th|\d\w\w|last|final) paragraph"
    r"|paragraph #?(?:\d+|one|two|three|four|five|six))(?:'s)?(?= |$|\W))"
    rf"|(?P<start>(?:first|opening) (?:{_WORDS}|thing)|(?:start|begin|open)(?:s|n?ing)?|kick off)"
    rf"|(?P<end>(?:last|final|closing) (?:{_WORDS}|thing|phrase)|very end|end(?:s|ing)?"
    r"|(?:finish|clos|conclud)(?:e|es|ing)?)"
    r"|words?|phrase|sentence|line|question|how|read|off|else|precisely|verbatim)\b",
    zh=r"(?P<paragraph>(?:第.|最后一)个?(?:自然)?段落?)"
    r"|(?P<start>开头|开篇|起头|打头|开始|第一(?:个[词字]|句话?)|首句)"
    r"|(?P<end>结尾|结束语?|收尾|末尾|文末|作结|最后(?:一句话?|几个字))|[这一]句话?|短语|作为|固定"
    r"|[以来]",
)
_FRONTED = Cue(
    en=r"\b(?:at the (?:very )?(?:end|start|beginning)(?: of \w+ \w+)?), ?",
    zh="(?:结尾|末尾|文末|开头)处?,",
)
_NAMES_A_WORDING = Cue(en=r"\b(?:words?|phrase|sentence|exact|question|read)", zh="句|短语|[词字]")
_SOMEWHERE_IN = Cue(
    en=r"\bin (?:the|your) (?:very )?(?:first|last|open|clos|final)", zh="包含|提到|[中里]"
)
_PARAGRAPH = ("paragraph", "段", "段落", "自然段")
_HAS_AN_EDGE = Cue(
    en="start|begin|open|lead|first|end|finish|clos|conclud|sign|wrap|last|final|kick|round|before",
    zh="[开结起收末打先]|第一|首[句个]|最后",
)
# What follows the phrase shows that it is not quite at the edge: 'end with "Best," and my name'.
_GOES_ON = Cue(
    en=r",? (?:and (?:then )?(?:my|your|the(?! \w+ (?:paragraph |one )?with)|an?|our)|followed by"
    r"|then|plus"
    r"|or (?:something|similar)|section|heading|line|paragraph)\b",
    zh="的|之类|等",
)
_OF_SOMETHING_ELSE = Cue(
    en=r"\b(?:post[ -]?script|p\.s\.?|words|names?|other one"
    r"|\w+s (?:that|which)(?: all)?|highlight\w*[^,;]*) ?"
)
_IS_A_TEMPLATE = re.compile(r"\[.*\]|\{.*\}|<.*>|\b[XN]\b|XX|第X|^\W*$|^P\.(?:P\.)?S")
_DESCRIBES = re.compile(r"(?:an?|some|your|my|our) [a-z]|\d+\W*$")
_TRAILS_OFF = re.compile(r"\s*(?:\.{3}|…+)$")


def read_edges(sentence: Sentence, task: Task) -> Iterator[Reading]:
    """The phrases that a sentence asks the text, or a part of it, to start or end with."""
    if not _HAS_AN_EDGE.within(sentence):
        return
    yield from list(_constructed(sentence, task)) or _in_any_order(sentence, task)


def _in_any_order(sentence: Sentence, task: Task) -> Iterator[Reading]:
    """A clause of nothing but an edge, a phrase and perhaps a paragraph: '"Bye" is how it ends'."""
    for phrase in _LONE_PHRASE.all_in(sentence):
        first, last = clause_around(sentence, *phrase.span())
        if fronted := _FRONTED.before(sentence, first):
            first = fronted.start()
        sides = (first, phrase.start()), (phrase.end(), last)
        words = [word for side in sides for word in _EDGE_WORD.all_in(sentence, *side)]
        others = sum(strangers(sentence, *side) for side in sides)
        others -= sum(strangers(sentence, *word.span()) for word in words)
        edges = {edge for edge in _EDGES for word in words if word[edge]}
        if len(edges) != 1 or others > 0 or negatives(sentence, first, last):
            continue
        # "Opening: a wide shot" is an outline's entry.
        if phrase["rest"] and not _NAMES_A_WORDING.within(sentence, first, phrase.start()):
            continue
        if _SOMEWHERE_IN.within(sentence, first, last):
            continue
        places = [name for name in names_in(sentence, first, last) if name.picks_out]
        part = next((name.part for name in places if name.noun in _PARAGRAPH), None)
        is_of_the_whole = not (
            task.variants or task.several_texts or any(w["paragraph"] for w in words)
        )
        phrases = _phrases(sentence, phrase)
        if phrases and (part or is_of_the_whole) and not is_conditional(sentence):
            yield sentence.reading(
                first, last, Check(count=edges.pop(), of=phrases, min=1, within=part)
            )


def _constructed(sentence: Sentence, task: Task) -> Iterator[Reading]:
    for edge, cues in _EDGES.items():
        for match in (match for cue in cues for match in cue.all_in(sentence)):
            phrases = _phrases(sentence, match)
            its_object = match.span("object") if match.groupdict().get("object") else None
            scope = scope_of_edge(sentence, match.start(), its_object, task)
            if not (phrases and scope and is_binding(sentence, match.start())):
                continue
            check = Check(count=edge, of=phrases, min=1, within=scope.part)
            if is_negated(sentence, match.start()):
                if " every " in match[0]:  # "do not start every line with it" allows some
                    continue
                check = check.but(min=None, max=0)
            elif match[0].startswith("sign"):
                # A name usually comes after a sign-off.
                check = check.but(count="phrase", of=tuple(each.rstrip(",") for each in phrases))
            yield sentence.reading(*scope.covering(sentence, *match.span()), check)


def _phrases(sentence: Sentence, match: re.Match[str]) -> tuple[str, ...]:
    if _GOES_ON.after(sentence, match.end()) or _OF_SOMETHING_ELSE.before(sentence, match.start()):
        return ()
    if match["quoted"]:
        phrases = sentence.quotations(*match.span("quoted"))
    else:
        unquoted = sentence.typed(*match.span("rest" if match["rest"] else "word")).strip()
        is_a_description = "exact" not in match[0] and _DESCRIBES.match(unquoted)
        phrases = [] if is_a_description else [unquoted]
    if any(len(phrase) > _LONGEST_PHRASE or _IS_A_TEMPLATE.search(phrase) for phrase in phrases):
        return ()
    return tuple(_TRAILS_OFF.sub("", phrase) for phrase in phrases)
