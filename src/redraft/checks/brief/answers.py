"""Reads a fixed set of answers: "answer yes or no", "reply with one of: A, B, C"."""

import re
from collections.abc import Iterator

from redraft.checks.algebra import Check
from redraft.checks.brief.sentence import QUOTE, Cue, Reading, Sentence
from redraft.checks.brief.stance import is_binding, is_negated

_LONGEST_OPTION = 40
_LONGEST_LIST = 1000

_ANSWER = r"\b(?:answer|reply|respond|response|(?:just|only) say|say (?:just|only))"
_WITH = r"(?: (?:only|just|with|either|using|must|should|be|a|simple))*"
_OPTIONS_FOLLOW = r"(?::|(?=□))"
_CHOOSES = Cue(
    en=r"\b(?:answer|reply|respond|response|output|say|choose|pick|select)\b[^:□]{0,60}?"
    rf"\b(?:one of|from|following (?:options|answers|choices))\b[^:□]{{0,40}}{_OPTIONS_FOLLOW}"
    rf"|{_ANSWER}{_WITH}:? (?=□(?:,? □)*,? or □)",
    zh=rf"(?:回答|答案|回复|从)[^:□]{{0,20}}?(?:之一|中的一个|中选)[^:□]{{0,6}}{_OPTIONS_FOLLOW}"
    r"|[只仅]能?[用以]?(?:回答|回复)?(?=□(?:、□)*或者?□)",
)
_YES_OR_NO = Cue(
    en=rf"{_ANSWER}{_WITH} (yes) or (no)\b", zh=r"[只仅]能?(?:回答|回复)(是)或者?(否|不是)"
)
# "Include one of the following words" asks for a term, not for an answer.
_INCLUDES_A_TERM = Cue(
    en=r"\b(?:include|contain|use|mention)\b.*(?:words|terms|hashtags)", zh="包含.*词"
)
_BETWEEN_OPTIONS = re.compile(r",? or |[,，、/]|或者?")


def read_answers(sentence: Sentence) -> Iterator[Reading]:
    """The answers that the reply must choose one from."""
    if match := _YES_OR_NO.within(sentence):
        options, end = match.groups(), match.end()
    elif match := _CHOOSES.within(sentence, sentence.inherited):
        asks_for_a_term = _INCLUDES_A_TERM.within(sentence, *match.span())
        options, end = (
            () if asks_for_a_term else _options(sentence, match.end()),
            len(sentence.text),
        )
    else:
        return
    if len(options) > 1 and is_binding(sentence, match.start()):
        check = Check(count="answer", of=options, min=1)
        if not is_negated(sentence, match.end()):
            yield sentence.reading(match.start(), end, check)


def _options(sentence: Sentence, start: int) -> tuple[str, ...]:
    """The options: quoted, listed in the rest of the sentence, or on the lines below it."""
    rest = sentence.text[start:].strip()
    if QUOTE in rest:
        return tuple(sentence.quotations(start, len(sentence.text)))
    if rest:
        listed = _BETWEEN_OPTIONS.split(sentence.typed(start, len(sentence.text)).rstrip(".。"))
    else:
        below = sentence.brief[sentence.end : sentence.end + _LONGEST_LIST].strip()
        listed = below.split("\n\n")[0].splitlines()
    options = tuple(option.strip().strip("-*•\"'“”").strip() for option in listed)
    return options if all(0 < len(option) <= _LONGEST_OPTION for option in options) else ()
