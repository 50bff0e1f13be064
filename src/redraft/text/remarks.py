"""What a model says to whoever asked, as opposed to the text that it was asked for.

A model is asked to put its text between tags, so this matters only where it has not. Removing a
writer's own line is worse than keeping a model's, so only a plain lead-in or sign-off counts: a
line that could address the text's reader is part of the text.
"""

import re
from functools import lru_cache

from redraft.text.document import Document
from redraft.text.letters import GREETING, SIGNATURE
from redraft.text.spans import Span, merged, trimmed

_I = re.IGNORECASE
_TEXT = (
    r"(?:version|draft|rewrite|revision|text|passage|paragraph|sentence|section|e-?mail|letter|"
    r"poem|haiku|story|essay|post|article|summary|description|announcement|message|response|reply|"
    r"translation|replacement|continuation|tweet|speech|json|attempt)s?"
)
_EDITED = (
    r"(?:revised|rewritten|rewrote|reworded|rephrased|edited|polished|shortened|condensed|"
    r"tightened|corrected|improved|updated|final)"
)
_ASSENT = re.compile(
    r"(?:(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|got it|understood|"
    r"no problem|好的|当然(?:可以)?|没问题|明白了?|收到)\s?[!.,，。！—-]+\s*"
    r"|I(?:['’]d| would| am|['’]m|['’]ll)? (?:be )?"
    r"(?:happy to|glad to|can) help[^.!\n]{0,60}[.!]\s*"
    rf"|(?:the|your) {_TEXT} has been {_EDITED}\b[^.!\n]{{0,120}}[.!]\s*"
    r")++",
    _I,
)
_ANNOUNCEMENT = re.compile(
    r"(?:here(?:['’]s| is| are| you go)|below (?:is|are)|the following is|"
    r"以下[是为]|下面[是为]|这是|这里是)(?P<what>[^\n]{0,250}?)"
    r"(?:[:：]\**(?!\d|//)|[.!。！]?[ \t\r]*$)",
    _I | re.MULTILINE,
)
_ABOUT_TEXT = re.compile(
    rf"^ (?:a|an|the|your|my|one|two|three|another)\b(?: (?!of|for|in|on|to|from)\S+){{0,5}}? "
    rf"{_TEXT}\b(?! \d)|\b(?:you (?:asked for|requested)|as requested|your (?:brief|requirements))"
    r"|(?:修改|修订|润色|改写|优化|精简|调整|翻译)[后过好]|[为帮给][您你]"
    r"(?:撰写|写|创作|生成|起草)|[您你]的?要求",
    _I,
)
_REPORT = re.compile(
    rf"(?:I(?:['’]ve| have)? (?:{_EDITED}|written|drafted) "
    rf"(?:the|your|this|a|an) {_TEXT}\b[^\n.]{{0,200}}:"
    rf"|[#* ]*{_EDITED} {_TEXT}\**:\**|[#* ]*(?:修改|修订|润色|改写)后的?"
    rf"(?:版本|文本|内容|稿)?(?:如下)?\**[:：]\**"
    r"|我已[^\n]{0,40}(?:修改|修订|润色|改写)[^\n]{0,40}[:：])[ \t\r]*$",
    _I | re.MULTILINE,
)
_REQUESTED = re.compile(
    r"\b(?:write|draft|compose|create|give me|generate|suggest)\b"
    r"((?: (?!(?:about|for|to|on|that|of|with|in)\b|\w+ing\b)[\w-]+){1,6})",
    _I,
)

_WORD_COUNT = re.compile(
    r"[*_(\[（【 ]*(?:(?:total )?(?:word|character) count\W{1,6}(?:\w+ )?\d[\d,]*(?: \w+)?"
    r"|(?:total: |about |approx\S* |exactly |~)?\d[\d,]* (?:words|characters)(?: total)?"
    r"|(?:全文|正文)?(?:字数(?:统计)?[:：]? ?[约共]? ?\d+ ?字?|[约共]{1,2}计? ?\d+ ?字|"
    r"(?<=[（(文])\d+字))[*_)\]）】.。 ]*",
    _I,
)
_OFFER = re.compile(
    r"[*_(]*(?:(?:please |just )?let me know|(?:I )?hope (?:this|that|these|you (?:like|enjoy))|"
    r"feel free to|would you like|(?:do you )?want me to|if you(?:['’]d| would)? "
    r"(?:like|want|need)|"
    r"is there anything else|I can also|希望(?:这|以上|对?[您你]|能)|如果?[您你]?还?(?:需|有)"
    r"|需要我|[您你]可以根据)",
    _I,
)
# These speak of the text as a piece of writing, which its reader has no say in.
_OFFERS_A_REWRITE = re.compile(
    r"\b(?:(?:another|different|shorter|longer|formal|casual) (?:version|tone|draft)(?! of)"
    r"|the tone|it (?:shorter|longer|more (?:formal|casual|concise)))\b|语气|篇幅|字数|润色",
    _I,
)
_NOTE = re.compile(
    rf"[*_(]*(?:note\W{{1,4}})?(?:I(?:['’]ve| have)? {_EDITED} (?:the|your) "
    r"(?:text|draft|e-?mail|tone|wording)"
    rf"|(?:this|the above) {_TEXT} (?:meets|satisfies|fulfill?s|follows|adheres to) (?:all )?"
    r"(?:of )?(?:the|your) (?:(?:given|specified) )?"
    r"(?:brief|(?:requirements|criteria|instructions|constraints)"
    r"(?! (?:of(?! the brief)|for|in|set|under)\b)))\b",
    _I,
)
# An aside in which the model speaks of the task that it was set.
_ASIDE = re.compile(
    r"[*_]*(?:[(（\[][*_]*(?:note|注|说明)\b|I (?:have |['’]ve )?made (?:no|some|the following) )"
    r".*(?:instruct|requirement|\bprompt|\bbrief\b|as requested|word (?:count|limit)|\bdraft\b"
    r"|要求|字数)",
    _I,
)
_WISH = re.compile(r"(?:I )?hope you (?:like|enjoy) (?:it|this)\W*|希望[您你]能?喜欢\W*", _I)
_CHANGE_LIST = re.compile(
    r"^[*_]*(?:(?:changes|edits) (?:I )?made|what I changed|修改说明)[*_]*[:：][*_]*"
    r"(?:\s*\n *(?:[-*•]|\d+[.)、]).*)++\Z",
    _I | re.MULTILINE,
)
_ASKS_FOR_COUNT = re.compile(
    r"\b(?:include|add|give|state|show|report|with)\b[^.\n]{0,20}(?:word|character) count"
    r"|[注标]明字数",
    _I,
)
_RULE = re.compile(r"\s*(?:-{3,}|\*{3,}|_{3,})\s*")
_UNFILLED = re.compile(
    r"\[(?=[^\[\]\n]{0,60}\])[^\[\]\n]*?(?:\b(?:your|insert|name|date|company|address|recipient|"
    r"title|position|email|phone|number|link|city|time|amount|product|placeholder|todo|tbd|x+)\b"
    r"|姓名|名称|名字|日期|公司|地址|电话|填写|插入|职位)[^\[\]\n]*\]|\{\{[^{}\n]{1,60}\}\}"
    r"|【[^【】\n]{0,12}(?:姓名|名称|填写|插入)[^【】\n]{0,12}】|(?-i:(?<![A-Za-z])X{2,4})"
    r"(?=[年月日公先女同])"
    r"|\blorem ipsum\b|\bas an AI(?: language model| assistant)?,|作为一个(?:AI|人工智能)"
    r"(?:语言模型|助手)?，|</?think>",
    _I,
)
_LONGEST_TAIL = 4000


def preamble_end(text: str, brief: str = "") -> int:
    """Where the opening words to the requester end; 0 if there are none."""
    assent = _ASSENT.match(text)
    start = assent.end() if assent else 0
    if count := _opening_count(text[start:], brief):
        return start + count
    if report := _REPORT.match(text, start):
        return report.end()
    announcement = _ANNOUNCEMENT.match(text, start)
    if not announcement:
        return 0
    what, introduces = announcement["what"], announcement[0].rstrip("*").endswith((":", "："))
    if assent and introduces and not text[announcement.end() :].partition("\n")[0].strip():
        return announcement.end()
    if not introduces and re.search(r"[.!?] |[。！？].", what):  # a paragraph, not a lead-in
        return 0
    is_about_text = _ABOUT_TEXT.search(what) or (introduces and _names_request(what, brief))
    is_addressed = assent or introduces or re.search(_EDITED, what, _I)
    return announcement.end() if is_about_text and is_addressed else 0


def _opening_count(text: str, brief: str) -> int:
    """The length of a first line such as "461 words." A bare "1000 Words" may be a title."""
    line, _, rest = text.partition("\n")
    is_a_remark = _WORD_COUNT.fullmatch(line.strip()) and re.search(r"[.。:：)）]", line)
    return len(line) if is_a_remark and rest.strip() and not _ASKS_FOR_COUNT.search(brief) else 0


def _names_request(announced: str, brief: str) -> bool:
    """Whether "Here are three slogans:" names the thing that the brief asks for."""
    request = _REQUESTED.search(brief)
    if not request or announced.split()[:1] in (["what"], ["how"], ["why"]):
        return False
    return request[1].split()[-1].lower() in re.findall(r"[\w-]+", announced.lower())[:6]


def sign_off_start(text: str, brief: str = "", *, lead_in: str = "") -> int:
    """Where the closing words to the requester start; the text's length if there are none.

    `lead_in` is what the reply opened with. It shows that the model is talking to the requester.
    """
    end = len(text.rstrip())
    floor = max(0, end - _LONGEST_TAIL)
    while (start := _last_remark(text, Span(floor, end), brief, lead_in)) is not None:
        end = len(text[:start].rstrip())
    return end if text[end:].strip() else len(text)


def _last_remark(text: str, tail: Span, brief: str, lead_in: str) -> int | None:
    start = text.rfind("\n", *tail) + 1
    line, before = text[start : tail.end].strip(), text[tail.start : start]
    if not _ASKS_FOR_COUNT.search(brief):
        if start and _WORD_COUNT.fullmatch(line):
            return start
        aside = text.rfind(" (", max(start, tail.end - 40), tail.end)
        if aside > 0 and text[aside - 1] in ".!?" and _WORD_COUNT.fullmatch(text, aside, tail.end):
            return aside
    stands_apart = re.search(r"\n[ \t\r]*\n\Z|---\s*\Z", before[-12:])
    if stands_apart and len(line) < 400 and _is_remark(line, text, before, bool(lead_in)):
        return start
    is_a_revision = re.search(f"{_EDITED}|修改|润色|改写", lead_in, _I)
    changes = is_a_revision and _CHANGE_LIST.search(text, max(tail.start, 1), tail.end)
    return (
        changes.start() if changes and not re.search("change|edits|改动|说明", brief, _I) else None
    )


def _is_remark(line: str, text: str, before: str, has_lead_in: bool) -> bool:
    if _ASIDE.match(line):
        return True
    last_lines = [row.strip() for row in before.strip().splitlines()[-6:]]
    is_outside = any(SIGNATURE.match(f"{row}\n") for row in last_lines) or any(
        _RULE.fullmatch(row) or row.startswith("```") for row in last_lines[-1:]
    )
    is_letter = any(GREETING.fullmatch(row.strip()) for row in text[:300].splitlines()[:4])
    if is_letter and not is_outside:
        return False
    # A telephone number or an address is for the reader.
    if not _OFFER.match(line) or re.search(r"\d|@|\w\.\w", line):
        return bool(_NOTE.match(line))
    is_framed = has_lead_in and (is_outside or _WISH.fullmatch(line))
    return bool(is_framed or _OFFERS_A_REWRITE.search(line))


@lru_cache(maxsize=2)
def remarks(document: Document) -> list[Span]:
    """The preamble and the sign-off."""
    offset, text = document.whole.start, document.whole.of(document.text)
    start = preamble_end(text)
    end = start + sign_off_start(text[start:], lead_in=text[:start])
    spans = (Span(offset, offset + start), Span(offset + end, offset + len(text)))
    return [span for span in (trimmed(document.text, s) for s in spans) if span.start < span.end]


@lru_cache(maxsize=2)
def leftovers(document: Document) -> list[Span]:
    """Remarks to the requester, and blanks that nobody filled in."""
    return merged([*remarks(document), *blanks(document)])


def blanks(document: Document) -> list[Span]:
    return [Span(*match.span()) for match in _UNFILLED.finditer(document.prose)]
