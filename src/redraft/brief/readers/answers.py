"""Reads a fixed set of answers: "answer yes or no", "reply with one of: A, B, C"."""

import re
from collections.abc import Iterator

from redraft.brief.grammar.binding import is_binding, is_negated
from redraft.brief.grammar.sentence import QUOTE, Cue, Reading, Sentence
from redraft.checks.check import Check

_LONGEST_OPTION = 40
_LONGEST_LIST = 1000

_ANSWER = r"\b(?:answer|reply|respond|response|(?:just|only) say|say (?:just|only))"
_WITH = r"(?: (?:only|just|with|either|using|must|should|be|a|simple))*"
_OPTIONS_FOLLOW = r"(?::|(?=□))"
_CHOOSES = Cue(
    en=r"\b(?:answer|reply|respond|response|output|say|choose|pick|select)\b[^:□]{0,60}?"
    r"\b(?:one of|(?<!free )(?<!away )from(?! the words| using)|following (?:options|answers"
    rf"|choices))\b[^:□]{{0,40}}{_OPTIONS_FOLLOW}"
    rf"|{_ANSWER}{_WITH}:? (?=□(?:,? □)*,? or □)",
    zh=rf"(?:回答|答案|回复|从)[^:□]{{0,20}}?(?:之一|中的一个|中选)[^:□]{{0,6}}{_OPTIONS_FOLLOW}"
    r"|[以下]{2}列?(?:任意|任|其中)一[句个项种]话?(?:作答|回答|回复):"
    r"|[只仅]能?[用以]?(?:回答|回复)?(?=□(?:、□)*或者?□)",
)
_YES_OR_NO = Cue(
    en=rf"{_ANSWER}{_WITH} (yes|true) or (no|false)\b",
    zh=r"[只仅]能?(?:回答|回复)(是)或者?(否|不是)",
)
# "Include one of the following words" asks for a term, not for an answer.
_INCLUDES_A_TERM = Cue(
    en=r"\b(?:include|contain|use|mention)\b.*(?:words|terms|hashtags)", zh="包含.*词"
)
_QUOTED_LIST = Cue(en=r"□(?:(?:,? (?:and|or) |, ?| ?/ ?| )□)+", zh=r"□(?:(?:[、,/和]|或者?)?□)+")
_PICKS_ONE = Cue(
    en=r"\b(?:(?:pick|choose|select) (?:just |only |exactly )?one(?: of them)?\W*$"
    r"|(?:possible|allowed|valid|acceptable|only) (?:answers|replies|responses)"
    r"|your (?:options|choices) are|choose between(?=.*\b(?:answer|reply)))",
    zh="[里中]任?选择?一个?(?:来|作为)?(?:回答|作答|回复|答案)|[二三四]选一",
)
_BY_CASES = Cue(
    en=r"^(?:please |just )*(?:answer|reply|respond|say)(?: with)? □ if [^□]+(?:□ if [^□]+)*"
    r"(?:□ (?:if|otherwise)|(?<=otherwise )□)"
)
_FOR_A_PIECE = Cue(en=r"\b(?:topics?|themes?|titles?|styles?|write)\b", zh="主题|题目|风格|写")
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
    elif (match := _picks_from_quoted(sentence)) or (match := _BY_CASES.within(sentence)):
        options, end = tuple(sentence.quotations(*match.span())), match.end()
    else:
        return
    if len(options) > 1 and is_binding(sentence, match.start()):
        check = Check(count="answer", of=options, min=1)
        if not is_negated(sentence, match.end()):
            yield sentence.reading(match.start(), end, check)


def _picks_from_quoted(sentence: Sentence) -> re.Match[str] | None:
    """A list of quotations, with a word of choosing in its sentence or the next."""
    listed = _QUOTED_LIST.within(sentence)
    if not listed or _INCLUDES_A_TERM.within(sentence) or _FOR_A_PIECE.within(sentence):
        return None
    both = [sentence, *filter(None, [sentence.following])]
    return listed if any(map(_PICKS_ONE.within, both)) else None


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
        listed = [line for line in listed if line.rstrip().endswith(tuple('"”'))] or listed
    options = tuple(option.strip().strip("-*•\"'“”").strip() for option in listed)
    return options if all(0 < len(option) <= _LONGEST_OPTION for option in options) else ()
