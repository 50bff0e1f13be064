"""Reads the features that a brief forbids or demands by name: commas, emoji, a title, JSON."""

from collections.abc import Iterator
from typing import NamedTuple

from redraft.brief.grammar.frequency import frequency_of
from redraft.brief.grammar.scope import scope_of
from redraft.brief.grammar.sentence import Cue, Reading, Sentence
from redraft.brief.grammar.stance import is_narrowed, own_words, stance_on
from redraft.brief.grammar.task import Task
from redraft.brief.grammar.units import CAPITAL_WORDS, HIGHLIGHTING
from redraft.brief.grammar.vocabulary import CLAUSE_END
from redraft.checks.check import Check


class Feature(NamedTuple):
    name: Cue
    check: Check  # for "at least one"; the brief gives the true range
    can_be_demanded: bool = False  # "use commas" is advice on style; "use emojis" is a rule


def _marks(marks: str, en: str, zh: str) -> Feature:
    return Feature(Cue(en=rf"\b(?:{en})\b", zh=zh), Check(count="symbol", of=tuple(marks), min=1))


def _pattern(label: str, pattern: str, en: str, zh: str = "(?!)") -> Feature:
    return Feature(
        Cue(en=rf"\b(?:{en})\b", zh=zh), Check(count="pattern", of=(pattern,), label=label, min=1)
    )


FEATURES = (
    _marks(",，", r"(?<!oxford )(?<!serial )(?<!inverted )commas?(?: character| symbol)?", "逗号"),
    _marks("、", "enumeration commas?", "顿号"),
    _marks("!！", r"exclamation(?:s| marks?| points?)", "[感惊]?叹号"),
    _marks("?？", "question marks?", "问号"),
    _marks(";；", "semi[ -]?colons?", "分号"),
    _marks(":：", r"(?<!semi[ -])colons?", "冒号"),
    _marks("—", r"em[ -]?dash(?:es)?|m-dash(?:es)?|long dashes", "破折号"),
    _marks("–", r"en[ -]?dash(?:es)?", "连接号"),
    _marks("—–", r"(?<!e[mn][ -])(?<!m-)(?<!long )dashes", "(?!)"),
    _marks("-", "hyphens?", "连字符"),
    _marks(
        ".。",
        "full stops?|(?:(?<=no )|(?<=use )|(?<=any )|(?<=or )|(?<=, )|(?<=out )|(?<=avoid )"
        "|^)periods",
        "句号",
    ),
    _marks("()（）", "parenthes[ei]s|round brackets", "(?<![方尖中大])括号"),
    _marks('"“”', "(?:quotation|quote|speech) marks|double quotes", "双?引号"),
    _marks("*", "asterisks?", "星号"),
    _marks("&", "ampersands?", "(?!)"),
    _marks(
        ".,;:!?。，、；：！？",
        "punctuation(?: marks?)?(?! (?:err|mist))",
        "标点(?:符号)?(?!错误|符号错)",
    ),
    _marks("0123456789", "digits|numerals", "阿拉伯数字"),
    Feature(Cue(en=r"\bellips[ei]s\b", zh="省略号"), Check(count="symbol", of=("…", "..."), min=1)),
    _pattern("No links", r"https?://\S+|\bwww\.\S+", "links|urls?|hyperlinks", "链接|网址"),
    _pattern(
        "No English", "[A-Za-z]+", "(?!)", "(?<=[夹杂])英[文语](?:单词|字母)?|英文(?:单词|字母)"
    ),
    _pattern(
        "No Markdown",
        r"^#{1,6} |\*\*|\]\(",
        "markdown(?: formatting| syntax)?",
        "markdown(?:格式|语法)?",
    ),
    _pattern(
        "No contractions",
        r"(?i)\b(?:\w+n['’]t|\w+['’](?:re|ve|ll|d|m)"
        r"|(?:it|that|there|here|what|let|he|she)['’]s)\b",
        "contractions",
    ),
    Feature(
        Cue(en=r"\bemojis?\b", zh=r"emojis?(?:表情)?(?:符号)?|表情符号|表情(?![包描])"),
        Check(count="emoji", min=1),
        True,
    ),
    Feature(
        Cue(en=r"\bhash ?tags?\b", zh=r"话题标签|hashtags?"), Check(count="hashtags", min=1), True
    ),
    Feature(
        Cue(
            en=r"\bbullet(?:s|[ -]points?|(?:ed)? lists?)\b",
            zh="项目符号|无序列表|要点(?=的?(?:数量|个数))",
        ),
        Check(count="items", of=("bullet",), min=1),
        True,
    ),
    Feature(
        Cue(en=r"\bnumbered (?:lists?|steps)\b", zh="(?:编号|有序)列表"),
        Check(count="items", of=("numbered",), min=1),
        True,
    ),
    Feature(
        Cue(
            en=r"(?<!bullet )(?<!bulleted )(?<!numbered )\blists\b", zh="(?<![号序])列表|分点|分条"
        ),
        Check(count="items", min=1),
    ),
    Feature(
        Cue(en=r"\b(?:sub-?head(?:ing|er)?s|(?:section )?head(?:ing|er)s)\b", zh="小标题"),
        Check(count="headings", min=1),
        True,
    ),
    Feature(
        Cue(en=r"\bbold(?: text|ing|face)?\b", zh="加粗|粗体"),
        Check(count="emphasis", of=("bold",), min=1),
    ),
    Feature(
        Cue(en=r"\bitalic(?:s| text)\b", zh="斜体"), Check(count="emphasis", of=("italic",), min=1)
    ),
    Feature(HIGHLIGHTING, Check(count="emphasis", min=1)),
    Feature(
        Cue(en=r"\bplace[ -]?holders?(?: text)?\b", zh="占位符?"),
        Check(count="placeholders", min=1),
        True,
    ),
    Feature(
        Cue(
            en=r"\bpreambles?\b|\b(?:introductory|meta)[ -](?:remarks|text|commentary)\b",
            zh="多余的?(?:解释|说明|开场白)",
        ),
        Check(count="leftovers", min=1),
    ),
    Feature(CAPITAL_WORDS, Check(count="capital_words", min=1), True),
)
# A feature's name may be only the first half of another noun: "hashtag strategy", "bold claims".
_STANDS_ALONE = Cue(
    en=rf"{CLAUSE_END.en}|/|[ -]free\b|"
    r" (?:and|or|nor|but|in|at|to|for|of any|anywhere|whatsoever|please|is|are|should|must|allowed"
    r"|permitted|throughout|as|like|such|with|appears?|represented|only|\d+|no|more|less|fewer"
    r"|either|on|under|about|instead|\w+ly|i|we|you|out|from|away|here|anywhere|within|inside|if"
    r"|will|would|can|may|shall|has|have|needs?|makes?|do|does|when|while|altogether|using|so)\b"
    r"| □",
    zh="(?!的(?:历史|用法|文化|使用)|代码|表格)",
)
# "At most one exclamation mark" is a count, and is read as one.
_COUNTED = Cue(
    en=r"(?:[1-9]\d*|\b(?:(?<!even )(?<!not )one|two|three|four|five|six|ten))\+? (?:all[ -])?",
    zh=r"[1-9两三四五六七八九十]\d*[个处]",
)
# "Every word in capitals" is about the case of the whole text.
_EVERY = Cue(en=r"\b(?:every|each|all|all the|all your) ")
_DISTINCTIVE = ("symbol", "emoji", "hashtags", "placeholders", "capital_words")
_SOFTENED = Cue(
    en=r" (?:sparingly|as needed|as appropriate|to (?:break|separate))|.{0,20}\bonly (?:if|when)"
)


def read_features(sentence: Sentence, task: Task) -> Iterator[Reading]:
    """The features that a sentence names, where it forbids, demands or rations them."""
    for feature in FEATURES:
        for name in feature.name.all_in(sentence):
            is_counted = _COUNTED.before(sentence, name.start()) or (
                name[0].startswith("word") and _EVERY.before(sentence, name.start())
            )
            is_plural = name[0].endswith("s") and feature.check.count in _DISTINCTIVE
            is_plural = is_plural and not is_narrowed(sentence, *name.span())
            if (is_plural or _STANDS_ALONE.after(sentence, name.end())) and not is_counted:
                yield from _read_feature(sentence, feature, *name.span(), task)


def _read_feature(
    sentence: Sentence, feature: Feature, start: int, end: int, task: Task
) -> Iterator[Reading]:
    stance = stance_on(sentence, start, end, distinctive=feature.check.count in _DISTINCTIVE)
    is_countable = feature.check.label != "No Markdown" and "0" not in feature.check.of
    name = start
    if amount := frequency_of(sentence, start, end, stance) if is_countable else None:
        start, end = amount.start, amount.end
        is_minimum = feature.check.count in ("emphasis", "placeholders") and not amount.comparator
        check = feature.check.but(min=amount.min or None, max=None if is_minimum else amount.max)
    elif stance and stance.forbids:
        start, end = stance.start, stance.end
        check = feature.check.but(min=None, max=0)
    elif stance and feature.can_be_demanded and not _SOFTENED.after(sentence, end):
        start, end = stance.start, stance.end
        check = feature.check.but(min=1)
    else:
        return
    if scope := scope_of(sentence, start, end, task):
        check = check.but(within=scope.part)
        is_only_presence = check.max is None and not amount
        start = own_words(sentence, start, name)
        yield sentence.reading(
            *scope.covering(sentence, start, end), check, tentative=is_only_presence
        )
