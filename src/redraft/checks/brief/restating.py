"""Reads "first repeat the request word for word" as a check on how the text starts."""

from collections.abc import Iterator, Sequence

from redraft.checks.algebra import Check
from redraft.checks.brief.sentence import Cue, Reading, Sentence, run_of
from redraft.checks.brief.stance import is_binding, is_negated

_LONGEST_REQUEST = 2000

_WHICH = run_of("back|the|this|my|all|of|exact,?|entire|whole|original|full|above|following")
_RESTATE = Cue(
    en=rf"\b(?:repeat|restat|echo|copy|reproduc)(?:e|ing)? {_WHICH}"
    r"(?:(?P<first>first (?:line|sentence))"
    r"|request|prompt|question|sentence|text|instruction|task|query|line)s?\b",
    zh=r"(?:重复|复述|照抄|抄写)[^,;。]{0,10}?"
    r"(?:(?P<first>第一[行句])|请求|要求|问题|句子|文字|提示|指令|这句话)",
)
_AT_THE_START = Cue(
    en=r"\b(?:first|before|then|start|begin|beginning)\b", zh="先|之前|然后|开头|再"
)
_VERBATIM = Cue(
    en=r"\b(?:word[ -](?:for|by)[ -]word|verbatim|exact|unchanged|chang|as is|repeat)",
    zh="逐字|一字不|原样|原封不动|重复",
)
_BELOW = Cue(en=r"\b(?:below|following|at the end)\b", zh="下面|以下|下列|下方")


def read_restating(sentences: Sequence[Sentence]) -> Iterator[Reading]:
    """The request that the text must open with, if the brief asks for that."""
    for sentence in sentences:
        match = _RESTATE.within(sentence)
        if not match or not (_AT_THE_START.within(sentence) and _VERBATIM.within(sentence)):
            continue
        if is_negated(sentence, match.start()) or not is_binding(sentence, match.start()):
            continue
        request = _request(sentence)
        if match["first"]:
            request = request.partition("\n")[0].strip()
        if 0 < len(request) <= _LONGEST_REQUEST:
            check = Check(
                count="start", of=(request,), min=1, label="Starts by repeating the request"
            )
            yield sentence.reading(*match.span(), check)
        return


def _request(instruction: Sentence) -> str:
    """What stands before the instruction's paragraph, or after it if nothing does."""
    brief = instruction.brief
    line_start = brief.rfind("\n", 0, instruction.start) + 1
    above = brief[:line_start].strip() or brief[: instruction.start].strip()
    rest = brief[instruction.end :]
    below = (rest.partition("\n\n")[2] or rest.partition("\n")[2]).strip()
    return below if _BELOW.within(instruction) or not above else above
