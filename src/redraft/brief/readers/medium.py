"""Reads the length that a text's medium sets: a tweet, an SMS, the time that it takes to say."""

import re
from collections.abc import Iterator, Sequence

from redraft.brief.grammar.amounts import NUMBER, amount_at
from redraft.brief.grammar.binding import is_binding, is_negated
from redraft.brief.grammar.clauses import clause_around, strangers
from redraft.brief.grammar.sentence import Cue, Reading, Sentence, run_of
from redraft.brief.grammar.task import Task
from redraft.brief.grammar.vocabulary import CLAUSE_END, REWORK, WRITE
from redraft.brief.implied_lengths import CHINESE_SMS, SMS, TWEET, speaking_length
from redraft.text.numbers import value_of

_LONGEST_SPEECH = 3600  # seconds

# What may come before the name of the text that a brief asks for.
_ASKS_FOR = Cue(
    en=r"^(?:\w+[,!] )?"
    + run_of(rf"please|can|could|you|i|we|help|me|us|{WRITE.en}|an?|one|my|just|up", 8)
    + r"(?:(?!(?:about|on|for|of|to|our|the|this|that|and|an?|in)\b)[\w'-]+ ){0,3}?"
    rf"|\b(?:{REWORK.en}) (?:this|it)(?: \w+)? (?:as|into|to|in) (?:an?|one) (?:single )?"
    r"|^(?:channel|format|platform|medium): (?:an? |one )?",
    zh=rf"^(?:请|帮我|给我|麻烦|我?需?要)*(?:[给为][^,;。]{{1,10}})?(?:{WRITE.zh}|准备)?"
    r"(?:[一1]?[个段篇份])?(?:(?![关于通知邀])[^,;。\d]){0,10}?",
)
_MESSAGE = Cue(
    en=r"\b(?:(?P<tweet>tweet|(?:twitter|x) post|post (?:for|on) (?:x|twitter))"
    r"|sms(?: (?:message|text|reminder|alert))?|text message)"
    rf"(?:{CLAUSE_END.en}|(?= (?:about|for|to|that|from|on|with|in|of)\b)"
    r"|(?= (?:announc|remind|tell|promot|invit|ask|lett|say|confirm|thank|offer|explain|teas|notify"
    r"|celebrat|shar|warn|apologi[sz])ing))"
)
_FITS = Cue(
    en=r"\b(?:fits?(?: it| this)?(?: in| into| within)?|(?:keep|cut|get) (?:it|this)(?: down)? to"
    r"|short enough for|no longer than) (?:an?|one|1)(?: single| standard)? "
    r"(?:(?P<tweet>tweet)|sms|text(?: message)?)(?: segment)?\b(?! (?:box|field|file))"
    r"|\b(?:(?P<tweet_long>tweet)|sms)[ -](?:length|sized?)\b"
    r"|(?:^|(?<=, ))(?:one|1|a single|single) sms(?: segment| only| max)*(?=[,.;]|$)",
    zh=r"(?:控制在|不超过|不能超过|别超过|限|压缩?[到成])[一1单]条短信(?:的?(?:长度|字数))?(?:以?内)?"
    r"|[一1单]条短信(?:能|就能?|要能?|内)?(?:发得?完|[发放装]得?下|以?内|的?长度)"
    r"|(?<=短信).{0,40}?(?P<in_one>[一1]条(?:之?内|以内)?发完|不[要能]?拆成两条)",
)
_SEVERAL = Cue(en=r"\b(?:thread|tweets|premium|long-form)\b")
_SPOKEN = Cue(
    en=r"(?:speech|toast|eulogy|monologue|voice-?over|vo|narration|remarks|(?:elevator )?pitch|talk"
    r"|radio (?:ad|advert|spot|commercial)|(?:voicemail|phone) (?:greeting|message)|ad read"
    r"|(?:podcast|spoken) (?:intro|outro|ad)|voicemail)\b(?: script)?"
    r"(?! (?:outline|abstract|title|description|summary|notes|deck|e-?mail|letter|message"
    r"|proposal|invit\w+))",
    zh=r"(?:演讲|发言|讲话|口播|致辞|自我介绍|[解主祝][说持酒]词|旁白|配音|广播|开场白)"
    r"(?!的?(?:提纲|大纲|通知|简介|标题|比赛|邀请))",
)
_SCRIPT_FOR = Cue(en=r"\b(?:script|copy|text) for (?:an?|our|my) ")
_DESCRIBES = Cue(
    en=r"(?: long)? (?:(?!(?:and|of|on|about|for)\b)[\w'-]+ ){0,2}?", zh=r"[^,;。]{0,8}?"
)
_TIME = Cue(
    en=r"[ -]?(?:(?P<minutes>minutes?|mins?)|seconds?|secs?|(?<=\d)s)\b",
    zh=r"(?P<minutes>分钟)|秒钟?",
)
_ALOUD = Cue(
    en=r"\b(?:(?:when |if )?(?:read|said|spoken) (?:aloud|out(?: loud)?)|out loud|aloud|spoken"
    r"|to (?:say|deliver|read (?:aloud|out(?: loud)?))|(?:of )?speaking(?: time)?)\b",
    zh=r"[念读讲说](?:完|出来|下来)|朗读",
)
_SOMEONE = Cue(en=r"\b(?:we|they|you)\b", zh="我们|他|大家")
_OF_TIME = Cue(en=r"\b(?:runs?|lasts?|takes?|long|length|time|slot|aim)\b", zh="时长|时间|大[概约]")


def read_medium(
    sentences: Sequence[Sentence], task: Task, others: Sequence[Reading]
) -> Iterator[Reading]:
    """The length that the medium sets, for a single text whose brief gives it no other."""
    checks = [reading.check for reading in others if not reading.check.within]
    if not sentences or task.variants or task.several_texts or task.fields.limited:
        return
    if any(check.count in ("words", "characters", "parts", "json") for check in checks):
        return
    named = [check.of[0] for check in checks if check.count == "language"]
    language = named[0] if named else sentences[0].language
    # A text that must hold several paragraphs, or its own request, is no ordinary message.
    is_long = any(
        (check.min or 0) > 2 or sentences[0].brief.startswith(check.of)
        for check in checks
        if check.count in ("sentences", "paragraphs", "items", "sections", "start")
    )
    messages = [] if is_long or any(map(_SEVERAL.within, sentences)) else sentences
    readings = [reading for each in messages for reading in _message(each, language)]
    if not readings:
        is_spoken = any(map(_asks_for_speech, sentences[:2]))
        readings = [r for each in sentences for r in _speaking_time(each, language, is_spoken)]
        readings = readings if len(readings) == 1 else []
    yield from readings[-1:]


def _message(sentence: Sentence, language: str) -> Iterator[Reading]:
    asked = [m for m in _MESSAGE.all_in(sentence) if _ASKS_FOR.before(sentence, m.start())]
    for match in (*asked, *_FITS.all_in(sentence)):
        start = match.start("in_one" if match.lastgroup == "in_one" else 0)
        if is_binding(sentence, start) and not is_negated(sentence, start):
            is_tweet = (match.lastgroup or "").startswith("tweet")
            check = TWEET if is_tweet else CHINESE_SMS if language == "zh" else SMS
            yield sentence.reading(start, match.end(), check, tentative=True)


def _asks_for_speech(sentence: Sentence) -> bool:
    spoken = _SPOKEN.within(sentence)
    return spoken is not None and bool(_ASKS_FOR.before(sentence, spoken.start()))


def _speaking_time(sentence: Sentence, language: str, is_spoken: bool) -> Iterator[Reading]:
    for number in NUMBER.all_in(sentence):
        time = _TIME.after(sentence, number.end())
        amount = time and amount_at(sentence, number, time.end())
        if not (time and amount and is_binding(sentence, amount.start)):
            continue
        if not _is_the_length(sentence, amount.start, amount.end, is_spoken):
            continue
        scale = 60 if time["minutes"] else 1
        low, high = (
            scale * float(value_of(end or number["low"]) or 0)
            for end in number.group("low", "high")
        )
        shortest, longest = (
            (None if amount.min is None else low),
            (None if amount.max is None else high),
        )
        check = (
            speaking_length(shortest, longest, language) if low <= high <= _LONGEST_SPEECH else None
        )
        if check:
            yield sentence.reading(amount.start, amount.end, check, tentative=True)


def _is_the_length(sentence: Sentence, start: int, end: int, is_spoken: bool) -> bool:
    """Whether a time describes the speech asked for, or has its clause to itself."""
    described = re.compile(
        rf"(?:{getattr(_DESCRIBES, sentence.language)})(?:{getattr(_SPOKEN, sentence.language)})"
    )
    if described.match(sentence.text, end):
        script = _SCRIPT_FOR.before(sentence, start)
        return _ASKS_FOR.before(sentence, script.start() if script else start) is not None
    first, last = clause_around(sentence, start, end)
    sides = (first, start), (end, last)
    known = [
        m for cue in (_ALOUD, _OF_TIME, _SPOKEN) for s in sides for m in cue.all_in(sentence, *s)
    ]
    others = sum(strangers(sentence, *side) for side in sides)
    others -= sum(strangers(sentence, *match.span()) for match in known)
    if others > 0 or _SOMEONE.within(sentence, first, start):
        return False
    return is_spoken or _ALOUD.within(sentence, first, last) is not None
