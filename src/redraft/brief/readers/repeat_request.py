"""Reads "first repeat the request word for word" as a check on how the text starts."""

import re
from collections.abc import Iterator, Sequence

from redraft.brief.grammar.binding import is_binding, is_negated
from redraft.brief.grammar.clauses import clause_around
from redraft.brief.grammar.sentence import Cue, Reading, Sentence
from redraft.checks.check import Check
from redraft.checks.run import run_checks

_LONGEST_REQUEST = 2000
_OBJECT_REACH = 30
_LABEL = "Starts by repeating the request"
_SPARED = ("phrase", "symbol", "emoji", "hashtags", "words", "characters", "sentences")

_REPEATS = Cue(
    en=r"\b(?:repeat|repetition|restat|echo|copy|copie|reproduc|retyp|recit|quot(?:e|ing) (?=my"
    r"|the)"
    r"|rewrite(?=.{0,40}(?:word for word|verbatim))"
    r"|(?:start|begin|open)s?(?= (?:\w+ ){0,2}with (?:the|my|this) )"
    r"|(?:writ|typ)(?:e|ing) out|(?:say|read|write|give)(?=(?: \w+){1,3} (?:back|again)\b))\w*",
    zh="重复|复述|重述|照抄|抄写?|复制",
)
_REQUEST = Cue(
    en=r"\b(?:(?P<first>first (?:line|sentence))|request|prompt|question|instruction|task|query"
    r"|(?:the|this|my|above|previous|original|exact|entire|whole|all) (?:sentence|text|line"
    r"|message)"
    r"|(?:everything|all|what i \w+)(?= above| before| below))s?\b",
    zh=r"(?P<first>第一[行句])|请求|要求|问题|题目|句子|文字|提示|指令|这[句段]话"
    r"|[上下][面述]的?(?:话|内容)",
)
_AT_THE_START = Cue(
    en=r"\b(?:first|before|then|start|begin|open|prior|after|top)|\b1\)", zh="先|前|然后|开头|再"
)
_VERBATIM = Cue(
    en=r"\b(?:word[ -](?:for|by)[ -]word|verbatim|exact|unchanged|chang|as is|as written|repeat"
    r"|repetition)",
    zh="逐字|一字不|原样|原封不动|重复|复述",
)
# "Say nothing before repeating it" asks for the repetition.
_UNTIL = Cue(en=r"\b(?:before|until) (?:you (?:have )?)?")
_INCLUDING_IT = Cue(
    en=r"(?<!not )\b(?:including|counting) the (?:repeated|restated|repetition|request)",
    zh="(?<!不)包[括含](?:重复|复述)",
)
_BELOW = Cue(en=r"\b(?:below|following|at the end)\b", zh="下面|以下|下列|下方")


def read_restating(sentences: Sequence[Sentence]) -> Iterator[Reading]:
    """The request that the text must open with, if the brief asks for that."""
    for sentence in sentences:
        match = _REPEATS.within(sentence)
        named = match and _named_beside(sentence, match)
        if not (match and named) or not _is_verbatim_and_first(sentence):
            continue
        is_refused = is_negated(sentence, match.start()) and not _UNTIL.before(
            sentence, match.start()
        )
        is_mention = _INCLUDING_IT.within(sentence, 0, match.end())
        if is_refused or is_mention or not is_binding(sentence, match.start()):
            continue
        request = _request(sentence)
        if named["first"]:
            request = request.partition("\n")[0].strip()
        if 0 < len(request) <= _LONGEST_REQUEST:
            check = Check(count="start", of=(request,), min=1, label=_LABEL)
            yield sentence.reading(
                min(match.start(), named.start()), max(match.end(), named.end()), check
            )
        return


def sparing_the_request(
    checks: Sequence[Check], sentences: Sequence[Sentence]
) -> tuple[Check, ...]:
    """A limit that the restated request would break by itself is meant for the answer after it."""
    request = next((check.of[0] for check in checks if check.label == _LABEL), None)
    if request is None:
        return tuple(checks)
    counts_it = any(map(_INCLUDING_IT.within, sentences))

    def is_used_up(check: Check) -> bool:
        if check.max is None or check.within or check.count not in _SPARED:
            return False
        is_size = check.count in ("words", "characters", "sentences")
        count = run_checks([check], request)[0].count
        return not counts_it and count >= check.max if is_size else count > check.max

    return tuple(check.but(after=request) if is_used_up(check) else check for check in checks)


def _is_verbatim_and_first(sentence: Sentence) -> bool:
    both = [sentence, *filter(None, [sentence.following])]
    return all(any(map(cue.within, both)) for cue in (_AT_THE_START, _VERBATIM))


def _named_beside(sentence: Sentence, verb: re.Match[str]) -> re.Match[str] | None:
    """The name for the request in the verb's clause: its object, or else its subject."""
    first, last = clause_around(sentence, *verb.span())
    its_object = _REQUEST.within(sentence, verb.end(), max(last, verb.end() + _OBJECT_REACH))
    if sentence.text.startswith(" it", verb.end()):
        first = 0
    return its_object or _REQUEST.within(sentence, first, last)


def _request(instruction: Sentence) -> str:
    """What stands before the instruction's paragraph, or after it if nothing does."""
    brief = instruction.brief
    line_start = brief.rfind("\n", 0, instruction.start) + 1
    above = brief[:line_start].strip() or brief[: instruction.start].strip()
    rest = brief[instruction.end :]
    below = (rest.partition("\n\n")[2] or rest.partition("\n")[2]).strip()
    return below if _BELOW.within(instruction) or not above else above
