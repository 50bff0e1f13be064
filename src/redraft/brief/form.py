"""Reads the form of the text as a whole: its case, title, postscript, wrapping and JSON."""

from collections.abc import Iterator
from typing import NamedTuple

from redraft.brief.binding import is_binding, is_negated
from redraft.brief.scope import Scope, scope_of
from redraft.brief.sentence import Cue, Reading, Sentence, run_of
from redraft.brief.stance import is_ruled_out
from redraft.brief.task import Task
from redraft.brief.tokens import ABOUT_JSON, LOWER, SOME_WORDS, UPPER, named_forms
from redraft.brief.units import HIGHLIGHTING
from redraft.brief.vocabulary import CLAUSE_END, DELIVERABLE, WHOLE
from redraft.checks.check import Check


class Rule(NamedTuple):
    """A phrase that, unless it is negated or merely talked about, states a check."""

    cue: Cue
    check: Check
    unless: Cue = Cue()  # anywhere in the sentence


def _case(name: str) -> str:
    """A pattern for "in lower case", "all lower case", "lower case only" and the like."""
    leading = "in|all|only|entirely|completely|fully|strictly|use|using|be|are|is|it|everything|to"
    return (
        rf"\b(?:(?:{leading})[ -])+(?:{name})\b(?! (?:like|such|across|around)\b)"
        rf"|\ban? (?:{name}) (?:{DELIVERABLE.en})\b"
        rf"|\b(?:{name})[ -]only\b|^(?:{name})(?=[,.;!]|$)"
    )


_ALL = rf"(?:(?:entire|whole|full|complete|final) )?(?:{WHOLE.en}|{DELIVERABLE.en}|it)"
_SPEECH_MARKS = (
    r"(?:double (?:quotation|quote|speech) marks?|double quot(?:e|ation)s?|quotation marks|quotes)"
)
_IS_WRAPPED = run_of("should|must|needs|has|to|be|is|wrapped|enclosed|surrounded|put|placed")
_ANGLES = Cue(en=r"double (?:angular|angle|angled) brackets?|<<[^<>]*>>", zh=r"双尖括号|<<[^<>]*>>")

RULES = (
    Rule(
        Cue(
            en=_case(LOWER)
            + r"|\band lower case letters|\bno (?:word|letter)s? (?:\w+ ){1,2}capitalized",
            zh="(?:全部?|[只仅都均][要须]?|使用|用|为|成)(?:英文)?小写",
        ),
        Check(count="uppercase", max=0),
        SOME_WORDS,
    ),
    Rule(
        Cue(
            en=_case(UPPER)
            + r"|\bcapitalize (?:every|all(?: the)?) letters?"
            + r"|\b(?:every|all|each)(?: \w+)? letters? (?:\w+ ){1,5}capitalized",
            zh="(?:全部?|[只仅都均][要须]?|使用|用|为|成)(?:英文)?大写",
        ),
        Check(count="lowercase", max=0),
        SOME_WORDS,
    ),
    Rule(
        Cue(
            en=rf"\b{_ALL} {_IS_WRAPPED}"
            rf"(?:in|with|within|inside|by|between|using)(?: of)? (?:a pair of )?{_SPEECH_MARKS}"
            rf"|{_SPEECH_MARKS} (?:around|to (?:wrap|enclose)) (?:the|your) {_ALL}"
            rf"|\b(?:start|begin)s? and ends? with (?:a )?{_SPEECH_MARKS}",
            zh=rf"(?:{WHOLE.zh})[^,;。]{{0,4}}?[用在]双?引号|双?引号[^,;。]{{0,8}}?(?:{WHOLE.zh})",
        ),
        Check(count="quoted", min=1),
    ),
    Rule(
        Cue(
            en=r"\b(?:in|as|into|return|output|only|be|use|using|with|contains?|format:"
            r"|write|give me|generate|produce)(?: only)?(?: an?| one)?"
            r"(?: (?:single|valid|strict|raw|pure|plain))* json\b"
            r"(?! (?:files?|schema|pars\w+|web|api|and|or|vs)\b)"
            r"|\bjson (?:only|output)\b|\bjson-formatted|^json(?: format)?(?=[,.;]|$)",
            zh=r"(?:[以用为成]|输出|返回|包含|按照?)(?:一个|合法的?|有效的?|纯)*json|json格式",
        ),
        Check(count="json", min=1),
        ABOUT_JSON,
    ),
    Rule(HIGHLIGHTING, Check(count="emphasis", min=1)),
    Rule(
        Cue(
            en=r"(?:^|(?<=and )|(?<=, ))bold (?:the|all|any|key|important)\b",
            zh="(?:重点|关键)[^,;。]{0,4}加粗",
        ),
        Check(count="emphasis", of=("bold",), min=1),
    ),
    Rule(_ANGLES, Check(count="titles", of=("<<", ">>"), min=1)),
    Rule(
        Cue(
            en=r"\b(?:give it|add|include|with|have|has|needs?|provide)(?: \w+)? an? (?:\w+ ){0,2}?"
            r"(?<!job )(?<!meta )(?<!seo )(?:title|headline)"
            rf"(?:{CLAUSE_END.en}|(?= (?:and|at the top|for it)\b))",
            zh=r"自拟(?:标题|题目)|(?:标题|题目)自拟"
            r"|(?:包含|带|加上?|要有|附上|[起拟取]一?个)(?:一个)?(?:吸引人的|醒目的)?标题",
        ),
        Check(count="titles", min=1),
        Cue(en=f"{_ANGLES.en}|json|each", zh=f"{_ANGLES.zh}|json|每"),
    ),
    Rule(
        Cue(
            en=r"\b(?:(?:output|return|give(?: me)?|(?:reply|respond) with) (?:only|just)"
            r"|(?:only|just) (?:output|return|give me))"
            rf" the (?:\w+ )?(?:{WHOLE.en}|{DELIVERABLE.en})s?\b|\bwithout any additional text",
            zh=r"(?:只|仅|直接)(?:输出|返回|给出)(?:正文|结果|最终|文案|内容)",
        ),
        Check(count="leftovers", max=0),
    ),
    Rule(
        Cue(
            en=r"\b(?:in|as|into|of) (?:an? )?(?:list of )?bullet(?:s|[ -]points?|(?:ed)? list)\b"
            r"|\bbullet(?:s| points) only\b|\b(?:an?|be an?) (?:markdown )?bullet(?:ed"
            r"|[ -]point)? list\b"
            r"|\bbe an? (?:markdown |separate )?bullet\b",
            zh="(?:以|用)(?:项目)?(?:要点|项目符号)列表",
        ),
        Check(count="items", of=("bullet",), min=1),
    ),
    Rule(
        Cue(en=r"\b(?:in|as|into) a numbered list\b"), Check(count="items", of=("numbered",), min=1)
    ),
)


def read_form(sentence: Sentence, task: Task) -> Iterator[Reading]:
    """The rules of form that a sentence states."""
    for start, end, check in (*_rules(sentence), *named_forms(sentence)):
        is_itself_a_piece = check.count in ("titles", "postscripts")
        if scope := Scope() if is_itself_a_piece else scope_of(sentence, start, end, task):
            check = check.but(within=scope.part)
            is_only_presence = check.count in ("items", "emphasis")
            yield sentence.reading(*scope.covering(start, end), check, tentative=is_only_presence)


def _rules(sentence: Sentence) -> Iterator[tuple[int, int, Check]]:
    for rule in RULES:
        for match in rule.cue.all_in(sentence):
            start = match.start()
            if is_binding(sentence, start) and not is_negated(sentence, start):
                if not (rule.unless.within(sentence) or is_ruled_out(sentence, match.end())):
                    yield start, match.end(), rule.check
                break
