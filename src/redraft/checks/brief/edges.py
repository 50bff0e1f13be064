"""Reads how a text starts and ends, and the fixed answers that it must choose from."""

import re
from collections.abc import Iterator, Sequence

from redraft.checks.algebra import Check, Counted
from redraft.checks.brief.scope import Scope, scope_of_edge
from redraft.checks.brief.sentence import QUOTE, Cue, Reading, Sentence, run_of
from redraft.checks.brief.stance import is_binding, is_negated
from redraft.checks.brief.task import Task

_LONGEST_PHRASE = 200

_INTRO = run_of(
    "the|this|these|exact|exactly|following|precise|precisely|words?|phrase|sentence|line|question"
    "|text|string|greeting|statement|either|like|with|name|saying"
)
_QUOTES = r"□(?:,? or □)*"
_PHRASE = (
    rf"(?:(?P<quoted>{_QUOTES})|(?<=: )(?P<rest>[^□]+)$"
    r"|(?<=word )(?P<word>(?!(?:that|which|of|for|count)\b)[\w'-]+)(?=[,;.]|$| and\b))"
)
_OBJECT = r"(?P<object>(?: (?!with\b|and\b)[\w#'-]+){0,6}?)"
_ZH_PHRASE = r"(?:[这]?[句个]?(?:话|词|短语|单词))?(?P<quoted>□(?:或□)*)(?:[这一二两三四]?[句个]?(?:话|词语?|字|名字|短语))?"
_OPENS = Cue(
    en=rf"\b(?:(?:start|begin|open|lead)(?:s|ing|ning)?{_OBJECT} (?:with|by saying)"
    r"|(?:first|opening) (?:words?|line|sentence)(?P<whose>(?: (?:of|in)(?: [\w#]+){1,4}?)?) (?:is|(?:should|must|has to|needs to) (?:be|read))"
    r"|first,? (?:repeat|say|write))"
    rf":? {_INTRO}{_PHRASE}"
    r"|(?P<quoted_last>□) as (?:the|your) (?:very )?(?:first|opening) (?:word|line|sentence)s?"
    r"(?P<place> (?:of|in)(?: [\w#]+){1,4})?",
    zh=rf"[以用]{_ZH_PHRASE}(?:来|作为|为|做)?(?P<object>[^,;。□]{{1,5}}的)?(?:开头|开始|开篇|起头|开场)"
    r"|(?:开头|第一句话?|首句|第一个[词字])(?:必须|应该?|要|请|固定)?(?:是|为|写上?|用):?(?P<quoted_last>□)",
)
_CLOSES = Cue(
    en=rf"\b(?:(?:end|finish|close|conclude|sign off|sign|wrap up)(?:e?s|ing)?{_OBJECT} (?:with|by saying|as)"
    r"|(?:very end|(?:last|final|closing) (?:words?|line|sentence))(?P<whose>(?: (?:of|in)(?: [\w#]+){1,4}?)?) (?:is|(?:should|must|has to|needs to) (?:be|read|say)))"
    rf":? {_INTRO}{_PHRASE}"
    r"|(?P<quoted_last>□) as (?:the|your) (?:very )?(?:last|final|closing) (?:word|line|sentence)s?"
    r"(?P<place> (?:of|in)(?: [\w#]+){1,4})?",
    zh=rf"[以用]{_ZH_PHRASE}(?:来|作为|为|做)?(?P<object>[^,;。□]{{1,5}}的)?(?:结尾|结束语?|收尾|作结)"
    r"|(?:结尾|最后(?:一句话?)?|末句|文末)(?:必须|应该?|要|请|固定|完全)*(?:是|为|写上?|用|加上|像这样)(?:这句话)?:?(?P<quoted_last>□)"
    r"|(?:(?:短语|这句话|句子)(?:结束|结尾)[^:,。]{0,6}|结尾(?:必须|应该?|完全)+(?:是|为|像这样)):(?P<rest>[^□]+)$",
)
# What follows the phrase shows that it is not quite at the edge: 'end with "Best," and my name'.
_GOES_ON = Cue(
    en=r",? (?:and (?:then )?(?:my|your|the|an?|our)\b|followed by|then\b|plus\b|or (?:something|similar)|(?:section|heading|line|paragraph)\b)",
    zh=r"的|之类|等",
)
_OF_SOMETHING_ELSE = Cue(
    en=r"\b(?:post[ -]?script|p\.s\.?|words|names?|(?:second|third|last|other) one|that (?:all )?|which |highlight\w*[^,;]*) ?",
)
_IS_A_TEMPLATE = re.compile(r"\[.*\]|\{.*\}|<.*>|\b[XN]\b|XX|^\W*$|^P\.(?:P\.)?S")
_DESCRIBES = re.compile(r"(?:an?|some|your|my|our) [a-z]|\d+\W*$")
_IS_SIGN_OFF = Cue(en=r"sign")

_CHOOSES = Cue(
    en=r"\b(?:answer|reply|respond|response|output|say|choose|pick|select)\b[^:□]{0,60}?"
    r"\b(?:one of|from|following (?:options|answers|choices))\b[^:□]{0,40}(?::|(?=□))"
    rf"|\b(?:answer|reply|respond|response|(?:just|only) say|say (?:just|only))(?: (?:only|just|with|either|using|must|should|be))*:? (?=□(?:,? □)*,? or □)",
    zh=r"(?:回答|答案|回复)[^:□]{0,20}?(?:之一|中的一个|中选)[^:□]{0,6}(?::|(?=□))"
    r"|从[^:□]{0,8}中选[^:□]{0,6}:|(?:只|仅)能?[用以]?(?:回答|回复)?(?=□(?:、□)*或者?□)",
)
_YES_OR_NO = Cue(
    en=r"\b(?:answer|reply|respond)(?: (?:only|just|with|either|a|simple))* (yes) or (no)\b",
    zh=r"(?:只|仅)能?(?:回答|回复)(是)或者?(否|不是)",
)


def read_edges(sentence: Sentence, task: Task) -> Iterator[Reading]:
    """The phrases that a sentence asks the text, or a part of it, to start or end with."""
    for cue in (_OPENS, _CLOSES):
        for match in cue.all_in(sentence):
            phrases = _phrases(sentence, match)
            scope = _scope(sentence, match, task)
            if phrases and scope and is_binding(sentence, match.start()):
                edge: Counted = "start" if cue is _OPENS else "end"
                found = Check(count=edge, of=phrases, min=1, within=scope.part)
                if is_negated(sentence, match.start()):
                    found = found.but(min=None, max=0)
                elif _IS_SIGN_OFF.after(sentence, match.start()):
                    # A name usually comes after a sign-off.
                    found = found.but(count="phrase", of=tuple(p.rstrip(",") for p in phrases))
                yield sentence.reading(*scope.covering(*match.span()), found)


def _phrases(sentence: Sentence, match: re.Match[str]) -> tuple[str, ...]:
    if _GOES_ON.after(sentence, match.end()) or _OF_SOMETHING_ELSE.before(sentence, match.start()):
        return ()
    groups = {name for name, text in match.groupdict().items() if text}
    if quoted := groups & {"quoted", "quoted_last"}:
        phrases = sentence.quotations(*match.span(quoted.pop()))
    else:
        phrases = [sentence.typed(*match.span("word" if "word" in groups else "rest")).strip()]
        if "rest" in groups and "exact" not in match[0] and _DESCRIBES.match(phrases[0]):
            return ()
    phrases = [re.sub(r"\s*(?:\.{3}|…+)$", "", phrase) for phrase in phrases]
    usable = all(len(p) <= _LONGEST_PHRASE and not _IS_A_TEMPLATE.search(p) for p in phrases)
    return tuple(phrases) if usable else ()


def _scope(sentence: Sentence, match: re.Match[str], task: Task) -> Scope | None:
    groups = match.groupdict()
    named = next((name for name in ("object", "whose", "place") if groups.get(name)), None)
    span = match.span(named) if named else None
    return scope_of_edge(sentence, match.start(), span, task)


def read_answers(sentences: Sequence[Sentence]) -> Iterator[Reading]:
    """The set of answers that the reply must choose one from."""
    for sentence in sentences:
        if (match := _YES_OR_NO.within(sentence)) and is_binding(sentence, match.start()):
            yield sentence.reading(*match.span(), Check(count="answer", of=match.groups(), min=1))
        elif (match := _CHOOSES.within(sentence, sentence.inherited)) and is_binding(
            sentence, match.start()
        ):
            options = _options(sentence, match.end())
            if len(options) > 1 and not is_negated(sentence, match.end()):
                check = Check(count="answer", of=options, min=1)
                yield sentence.reading(match.start(), len(sentence.text), check)


def _options(sentence: Sentence, start: int) -> tuple[str, ...]:
    rest = sentence.text[start:].strip()
    if QUOTE in rest:
        return tuple(sentence.quotations(start, len(sentence.text)))
    if rest:
        listed = re.split(
            r",? or |[,，、/]|或者?", sentence.typed(start, len(sentence.text)).rstrip(".。")
        )
    else:
        below = sentence.brief[sentence.end : sentence.end + 1000].strip()
        listed = below.split("\n\n")[0].splitlines()
    options = tuple(option.strip(" -*•\"'“”") for option in listed)
    return options if all(0 < len(option) <= 40 for option in options) else ()
