"""Whether a guide's statement is about every text, and whether a check could hold for them all."""

import re

from redraft.checks.check import Check
from redraft.checks.run import run_checks
from redraft.styles.guide import Statement
from redraft.styles.statements import KIND_OF_TEXT, cue, has_condition, is_plain_order, is_qualified

_GENERAL_TOPIC = cue(
    """voice tone style sound spellings? punctuation grammar words? wording phrases vocabulary
    terminology terms glossary abbreviations? sentences? paragraphs? language inclusive links
    general basics? principles rules plain clarity clear(?:ly)? concise short simple jargon usage
    mechanics readability length emojis? marks avoid banned everywhere always never""",
    """语气 风格 文风 标点 用词 用字 用语 措辞 词汇 词语 术语 句子 句式 段落 语言 总则 通用 基本
    原则 禁用 表达 称谓 称呼 行文""",
)
_FOR_SOME = cue("for in when on", "时 中 针对 面向")
_PARTS = {
    "heading": cue("(?:all_)?(?:sub-?)?headings? headlines? titles?", "小?标题"),
    "item": cue("lists? items? bullets?", "列表项?"),
}
_EXCEPTION = re.compile(
    r"(?:but|however|except|unless|that said|(?:the |one |an )?(?:only )?exceptions?|this does not"
    r"|(?:it|they|these|those|one)(?: is|['’]s| are|['’]re| may| can))\b|但|不过|除|例外",
    re.IGNORECASE,
)
_ALLOWS = cue(
    "fine ok(?:ay)? acceptable allowed permitted exceptions? exempt", "可以 例外 除外 不受"
)
# Kinds of text are endless ("in timetables"), but the words that lead to one are few.
_SOMEWHERE = re.compile(
    r"(?<!\bas )\b(?:in|on|for|inside|during) (?!(?:(?:an?|any|each|every|one) )?"
    r"(?:sentence|paragraph|row|length|title case|british|american))\w"
    r"|在[^，。]{1,12}[中里时上]|(?<![文句段])[中里时]，?(?:不|请?勿|禁|避免|一律|统一)",
    re.IGNORECASE,
)
_OPENING = 30  # characters in which a sentence names what its paragraph is about
_LABEL = re.compile(
    r"(?!(?:Use|Prefer|Avoid|Write|Keep|Put|Say|Do|Don['’]t|Never|Always) )"
    r"(?:[^:：.。\"“]{1,30}[:：]|(?:In|For|On|When) [^,]{1,40},|在[^，]{1,12}[中里时]，)"
)
_LIMITED = ("words", "characters", "sentences", "grade", "hashtags", "emoji")
_BANNED = ("phrase", "symbol", "emphasis", "placeholders")
_IN_ANY_TEXT = set(".,-'’。，、")
_PLAIN_TEXT = "Tea is old."


def is_narrowed(statement: Statement, check: Check) -> bool:
    """Whether anything around the statement says that it holds only sometimes."""
    around = [*statement.headings, statement.lead_in]
    around += (each[:_OPENING] for each in statement.earlier[:1] if _LABEL.match(each))
    if any(KIND_OF_TEXT.search(without_its_part(each, check)) for each in around):
        return True
    following = statement.following
    mentions = any(term.lower() in following.lower() for term in check.of)
    is_excepted = _EXCEPTION.match(following) or (
        has_condition(following) and (mentions or re.search("except|例外|除外", following, re.I))
    )
    return bool(is_excepted or (mentions and _ALLOWS.search(following)))


def is_surely_general(statement: Statement, check: Check) -> bool:
    """Whether all that is around the statement is known not to narrow it."""
    topics = (without_its_part(each, check, "words") for each in statement.headings)
    return (
        all(_GENERAL_TOPIC.search(each) and not _FOR_SOME.search(each) for each in topics)
        and is_plain_order(statement.lead_in)
        and not any(_LABEL.match(each) for each in statement.earlier[:1])
        and not any(KIND_OF_TEXT.search(each[:_OPENING]) for each in statement.earlier[:1])
        and not is_narrowed(statement, check)
    )


def has_exceptions(statement: Statement, check: Check) -> bool:
    own = " ".join(cell for _, cell in statement.cells) or statement.words
    if check.count == "spelling":  # its examples may have notes: "licence (noun)"
        own = own.partition(":")[0]
    for term in filter(None, (*check.of, check.prefer)) if check.count == "phrase" else ():
        own = re.sub(re.escape(term), " ", own, flags=re.IGNORECASE)
    own = without_its_part(own, check)
    return is_narrowed(statement, check) or is_qualified(own) or bool(_SOMEWHERE.search(own))


def could_hold_for_all(check: Check) -> bool:
    """A limit or a convention could. What one text must have, such as a list, another need not."""
    if check.within and (check.within.number or check.within.unit in ("field", "part", "line")):
        return False
    if check.count in ("title_case", "sentence_case"):
        fits = check.within is not None and check.within.unit == "heading"
    elif check.count in _BANNED:
        fits = check.max == 0 and _IN_ANY_TEXT.isdisjoint(check.of)
    else:
        fits = check.count == "spelling" or (check.count in _LIMITED and not check.min)
    return fits and run_checks([check], _PLAIN_TEXT)[0].met is not False


def without_its_part(words: str, check: Check, instead: str = "") -> str:
    """A rule about headings is not narrowed by saying so, if its check is on headings alone."""
    part = _PARTS.get(check.within.unit) if check.within else None
    return part.sub(f" {instead} ", words) if part else words
