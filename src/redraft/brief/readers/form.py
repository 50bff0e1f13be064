"""Reads the form of the text as a whole: its case, title, postscript, wrapping and JSON.

Some forms need no verb. The name, such as "lowercase", and the way its clause leans are enough.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redraft.brief.grammar.binding import is_binding, is_negated
from redraft.brief.grammar.clauses import clause_around, is_the_topic, negatives
from redraft.brief.grammar.scope import Scope, scope_of
from redraft.brief.grammar.sentence import QUOTE, Cue, Reading, Sentence, run_of
from redraft.brief.grammar.stance import is_relaxed, is_ruled_out, stance_on
from redraft.brief.grammar.task import Task
from redraft.brief.grammar.units import HIGHLIGHTING
from redraft.brief.grammar.vocabulary import CLAUSE_END, DELIVERABLE, WHOLE
from redraft.checks.check import Check, Counted

LOWER = r"lower[ -]case(?: letters)?|small letters"
UPPER = (
    r"(?:upper[ -]case|capital)(?: letters)|upper[ -]case|(?:block )?capitals(?! of)|caps(?: lock)?"
)
# The case of only some words: "put the warnings in capitals", "use capitals for emphasis".
SOME_WORDS = Cue(
    en=r"\b(?:(?<!all )(?<!every )(?<!each )(?<!only )(?<!all the )(?<!all your )(?<!no )"
    r"(?<!\d\d\d )words?|phrases?|names?|terms?|nouns?|head(?:ing|line|er)s?|titles?"
    r"|subject lines?|acronyms?|warnings?|some|first letter)"
    r"(?: \w+){0,4} (?:in|with) (?:all[ -])?(?:cap|upper|lower)"
    r"|\b(?:first|initial) letters?\b|\b(?:\d\d?|two|three|four|five|ten) words (?:[a-z]+ ){1,4}"
    r"(?:cap|upper)"
    r"|(?:caps|capitals|letters|case) "
    r"(?:words?|for(?! (?:the|your) (?:entire|whole)| everything)|to (?:highlight|emphasize|stress)"
    r"|at (?:least|most)|when|on|sparingly)\b",
    zh=r"(?<!所有)(?<!每个)(?:单词|词语|词汇|词|首字母|名称?|缩写)[^,;。]{0,3}[大小]写"
    r"|[大小]写(?:字母)?的?(?:英文|强调)?(?:单?词|来|至少|金额|数字)",
)
ABOUT_JSON = Cue(
    en=r"\b(?:example|snippet|sample|function|script|program|tutorial|guide|docs?)\b[^,;]*json"
    r"|\b(?:available|now \w+s)\b[^,;]*json"
    r"|\b(?:article|post)\b(?:(?! in | as ).)*json|\bwhat is\b.{0,12}json",
    zh="(?:介绍|解释|什么是|函数|脚本|教程)[^,]{0,8}json|json格式的(?:优|历史|教程|文章)",
)
_CASES: dict[Counted, Cue] = {
    "uppercase": Cue(
        en=rf"\b(?:all[ -])?(?:{UPPER}|capital letter|capitalization|capitaliz(?:ed?|ing)"
        r"|(?:(?<=be a )|(?<=single ))capital)\b(?![ -]words?\b| (?:of|for)\b)",
        zh="全?部?大写(?:字母)?(?![的单金])",
    ),
    "lowercase": Cue(en=rf"\b(?:all[ -])?(?:{LOWER})\b", zh="全?部?小写(?:字母)?"),
}
_EVERY_LETTER = Cue(
    en=r"\b(?:every(?:thing)?|all|each|only|entire\w*|whole|throughout|nothing but|100(?=%)|fully"
    r"|completely|exclusively"
    r"|solely)\b",
    zh="每|一律|所有|全|通篇|整|[只仅都]",
)
_ANY_LETTER = Cue(en=r"\b(?:any(?:thing)?|no|nothing|letters?|single)\b")
_LETTERS = Cue(en=r"\b(?:letters?|characters?|everything|entire|whole)\b(?! words?)")
_JSON = Cue(
    en=r"\bjson\b(?! (?:files?|schema|pars\w+|web|api|and|or|vs|is (?:an?|the)|data|librar\w+)\b)",
    zh="json(?![和与的]|文件|解析)",
)
_QUOTATION_MARKS = Cue(
    en=r"\b(?:(?:double[ -])?(?:quotation|quote|speech) marks?|double[ -]quot(?:e|ation)s?d?"
    r"|(?:(?<=in )|(?<=with )|(?<=inside )|(?<=within )|(?<=put )|^)quotes)\b",
    zh="双?引号",
)
_AROUND_ALL = Cue(
    en=rf"\b(?:entire|whole|everything|(?:your|the) (?:{WHOLE.en})|first and last"
    r"|(?:start|begin)\w* and (?:end|finish)|(?:wrap|enclose|surround|put) it"
    r"|(?<=, )(?:wrapped|enclosed|surrounded)|it (?:should|must))",
    zh=rf"整[个段篇句首]|全[文篇部]|首尾|开头和结尾|{WHOLE.zh}",
)
_AROUND_SOME = Cue(
    en=r"\b(?:dialog\w*|titles?|names?|terms?|(?:key)?words?|phrases?|speech(?! marks)|each|every"
    r"|any"
    r"|single quot\w+|quotes from)\b",
    zh="对话|标题|名[字称]|术语|词|每|引用|单引号",
)
_POSTSCRIPT = Cue(
    en=r"\bpost[ -]?script\b|(?<![\w.])p\.? ?(?:p\.? ?)?s\b\.?(?!\d)",
    zh=r"附言|(?<![a-z.])p\.(?:p\.)?s\.?|(?<![a-z])ps(?![a-z])",
)
_MARKER = re.compile(r"(?<![a-z.])p(?:\. ?|\.? ?(?:p\.? ?)+)s(?![a-z])", re.IGNORECASE)
# The asker's own postscript: "P.S. Keep it short."
_OPENS_AN_AFTERTHOUGHT = Cue(
    en=r"p\.? ?(?:p\.? ?)?s\b(?!\.? (?:at|is|should|must|required))", zh=r"p\.?(?:p\.?)?s"
)
# Without its full stops, "PS" may be a console or a shell.
_ADDS = Cue(
    en=r"\b(?:add|include|append|with|put|needs?) (?:an? |the )(?:\w+ )?",
    zh=r"[加附带]上?一?[个句段]?",
)
_BOTH_CASES = Cue(
    en=r"\b(?:mix|both|alternat|convert|function|password)", zh="大小写|混合|交替|密码|函数"
)


def _named_forms(sentence: Sentence) -> Iterator[tuple[int, int, Check]]:
    """Each form that a sentence names in a rule, with the stretch that states it."""
    for reader in (_letter_case, _json, _quoted, _postscript):
        yield from reader(sentence)


def _letter_case(sentence: Sentence) -> Iterator[tuple[int, int, Check]]:
    """A ban on one case, or a demand for it, which is a ban on the other."""
    if SOME_WORDS.within(sentence):
        return
    for (case, cue), other in zip(_CASES.items(), reversed(_CASES), strict=True):
        for name in cue.all_in(sentence):
            stance = stance_on(sentence, *name.span(), distinctive=True)
            clause = clause_around(sentence, *name.span())
            # "Capitalize" is about first letters, unless it is said of all or any of them.
            is_verb = name[0].startswith("capitaliz") and name[0] != "capitalization"
            if stance is None or _BOTH_CASES.within(sentence):
                continue
            if stance.forbids:
                is_total = not name[0].startswith(("all", "全")) and (
                    not is_verb or _ANY_LETTER.within(sentence, *clause)
                )
            else:
                is_total = _EVERY_LETTER.within(sentence, *clause) and (
                    not name[0].startswith("capitaliz") or _LETTERS.within(sentence)
                )
            if is_total:
                yield (
                    stance.start,
                    stance.end,
                    Check(count=case if stance.forbids else other, max=0),
                )


def _json(sentence: Sentence) -> Iterator[tuple[int, int, Check]]:
    name = None if ABOUT_JSON.within(sentence) else _JSON.within(sentence)
    stance = name and stance_on(sentence, *name.span(), distinctive=True)
    if stance and not stance.forbids:
        yield stance.start, stance.end, Check(count="json", min=1)


def _quoted(sentence: Sentence) -> Iterator[tuple[int, int, Check]]:
    if name := _QUOTATION_MARKS.within(sentence):
        clause = clause_around(sentence, *name.span())
        is_of_all = _AROUND_ALL.within(sentence) and not _AROUND_SOME.within(sentence, *clause)
        if is_of_all and _is_wanted(sentence, *name.span()):
            yield *clause, Check(count="quoted", min=1)


def _is_wanted(sentence: Sentence, start: int, end: int) -> bool:
    """For a thing that is named only to be asked for, unless its clause says otherwise."""
    is_refused = negatives(sentence, *clause_around(sentence, start, end)) % 2
    return is_binding(sentence, start) and not (is_refused or is_the_topic(sentence, start, end))


def _postscript(sentence: Sentence) -> Iterator[tuple[int, int, Check]]:
    marker = _MARKER.search(sentence.brief, sentence.start, sentence.end)
    quotations = sentence.quotations(0, len(sentence.text))
    is_quoted = any(_MARKER.fullmatch(each.rstrip(".:：")) for each in quotations)
    name = _POSTSCRIPT.within(sentence) or (is_quoted and re.search(QUOTE, sentence.text))
    if not name:
        return
    stance = stance_on(sentence, *name.span(), distinctive=True)
    if stance and stance.forbids:
        yield stance.start, stance.end, Check(count="postscripts", max=0)
    elif not _OPENS_AN_AFTERTHOUGHT.after(sentence, 0) and (
        stance or _is_wanted(sentence, *name.span())
    ):
        first = clause_around(sentence, *name.span())[0]
        of = (marker[0].upper(),) if marker else ()
        if of or "s" not in name[0] or "post" in name[0] or _ADDS.before(sentence, name.start()):
            yield first, len(sentence.text), Check(count="postscripts", of=of, min=1)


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
            r"|\bjson (?:only|output)\b|\bjson-formatted|^json(?: format| object)?(?=[,.;]|$"
            r"| with )",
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
        Cue(en=r"\bno(?: [\w-]+){1,3} in bullet"),
    ),
    Rule(
        Cue(en=r"\b(?:in|as|into) a numbered list\b"), Check(count="items", of=("numbered",), min=1)
    ),
)


def read_form(sentence: Sentence, task: Task) -> Iterator[Reading]:
    """The rules of form that a sentence states."""
    for start, end, check in (*_rules(sentence), *_named_forms(sentence)):
        is_itself_a_piece = check.count in ("titles", "postscripts")
        if scope := Scope() if is_itself_a_piece else scope_of(sentence, start, end, task):
            check = check.but(within=scope.part)
            is_only_presence = check.count in ("items", "emphasis")
            yield sentence.reading(
                *scope.covering(sentence, start, end), check, tentative=is_only_presence
            )


def _rules(sentence: Sentence) -> Iterator[tuple[int, int, Check]]:
    for rule in RULES:
        for match in rule.cue.all_in(sentence):
            start = match.start()
            if is_binding(sentence, start) and not is_negated(sentence, start):
                end = match.end()
                is_void = is_ruled_out(sentence, end) or is_relaxed(sentence, end)
                if not (is_void or rule.unless.within(sentence)):
                    yield start, end, rule.check
                break
