"""What a model says to whoever asked, as opposed to the text that it was asked for.

Removing a writer's own line is worse than keeping a model's, so every pattern needs a sign that
the line is about the text: a word such as "revised", or a place outside the letter's signature.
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
    rf"(?:the|your|this|a|an) {_TEXT}\b[^\n]{{0,200}}"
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
_OFFERS_EDITING = re.compile(
    r"\b(?:(?:any|further|other|more|additional) (?:changes|edits|adjustments|revisions|tweaks|"
    r"modifications)|(?:me to|I can(?: also)?|free to) "
    r"(?:adjust|revise|tweak|modify|shorten|expand|"
    r"rewrite|customi[sz]e|make it)|(?:another|different|shorter|longer|formal|casual) "
    r"(?:version|tone)|"
    r"(?:it|this|anything) (?:shorter|longer|changed|adjusted)|this (?:version|draft|revision)|"
    r"meets your (?:needs|requirements))\b|^\W*(?:I )?hope (?:this|that) helps(?:\W*$|[.!] )"
    r"|(?:进一步|其他|再|继续|需要?)的?(?:修改|调整|润色)|(?:修改|调整)(?:意见|需求)"
    r"|符合[您你]的要求"
    r"|^希望(?:这|以上)[^，。]{0,12}帮助[。！]?$",
    _I,
)
_NOTE = re.compile(
    rf"[*_(]*(?:note\W{{1,4}})?(?:I(?:['’]ve| have)? {_EDITED} (?:the|your) "
    rf"(?:{_TEXT}|tone|wording)|(?:this|the) (?:(?:revised|rewritten|edited) {_TEXT}|revision) "
    r"(?:is|keeps|maintains|meets|uses|has|now|removes|avoids)"
    rf"|(?:this|the above) {_TEXT} (?:meets|satisfies|fulfill?s|follows|adheres to) (?:all )?"
    r"(?:of )?(?:the|your) (?:(?:given|specified) )?"
    r"(?:brief|(?:requirements|criteria|instructions|constraints)"
    r"(?! (?:of|for|in|set|under)\b)))\b",
    _I,
)
_SELF_REVIEW = re.compile(
    r"[*_(]*(?:note\W{1,4})?(?:(?:this|the revised) version|these (?:edits|changes|revisions)"
    r"|I(?:['’]ve| have)? (?:removed|replaced|avoided) (?:the|all))\b",
    _I,
)
_WISH = re.compile(r"(?:I )?hope you (?:like|enjoy) (?:it|this)\W*|希望[您你]能?喜欢\W*", _I)
_CHANGES = re.compile(
    r"^[#*_ ]*(?:(?P<plain>(?:(?:key|main|summary of|list of|explanation of)(?: the)? )?"
    r"(?:changes|edits|revisions|improvements)|what changed|explanation|主要"
    r"(?:改动|修改|变化)|改动)"
    r"|(?:(?:key|main|summary of|here are) (?:the )?)?"
    r"(?:changes|edits|revisions|improvements) (?:I )?made"
    r"|(?:here(?:['’]s| is) )?what I changed|I(?:['’]ve| have)? made the following "
    r"(?:changes|edits)"
    r"|(?:主要)?(?:修改|修订|改动|润色)(?:说明|要点|之处|点))[*_ ]*(?:[:：][*_ ]*|\r?$)",
    _I | re.MULTILINE,
)
_EDITING_WORDS = re.compile(
    r"\b(?:tone|wording|sentences?|paragraphs?|words?|grammar|clarity|clearer|jargon|concise"
    r"|commas?|greeting|"
    r"phras\w+|readability|shortened|reworded|typos?)\b|语气|措辞|句|段落|字数|表达|用词",
    _I,
)
_FIRST_PERSON_EDIT = re.compile(
    rf"\bI(?:['’]ve| have)? (?:{_EDITED}|removed|replaced|changed)\b|\bthese (?:edits|revisions)",
    _I,
)
_ASKS_FOR_CHANGES = re.compile(
    r"change ?log|release notes|\b(?:list|explain|describe|summari[sz]e|show|note|summary)\b"
    r"[^.\n]{0,30}\b(?:change[sd]|edits|revisions)|更新日志|变更|(?:修改|改动)"
    r"(?:说明|之处|点)|(?:列出|说明).{0,8}(?:修改|改动)",
    _I,
)
_ASKS_FOR_COUNT = re.compile(
    r"\b(?:include|add|give|state|show|report|with)\b[^.\n]{0,20}(?:word|character) count"
    r"|[注标]明字数",
    _I,
)
_RULE = re.compile(r"\s*(?:-{3,}|\*{3,}|_{3,})\s*")
_ITEM = re.compile(r"\s+\S|[-*+•]|\d+[.)、]")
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
    if count := _opening_count(text, brief):
        return count
    assent = _ASSENT.match(text)
    start = assent.end() if assent else 0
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


def sign_off_start(text: str, brief: str = "", *, has_preamble: bool = False) -> int:
    """Where the closing words to the requester start; the text's length if there are none."""
    end = len(text.rstrip())
    floor = max(0, end - _LONGEST_TAIL)
    while (start := _last_remark(text, Span(floor, end), brief, has_preamble)) is not None:
        end = len(text[:start].rstrip())
    return end if text[end:].strip() else len(text)


def _last_remark(text: str, tail: Span, brief: str, has_preamble: bool) -> int | None:
    start = text.rfind("\n", *tail) + 1
    line, before = text[start : tail.end].strip(), text[tail.start : start]
    if start and _WORD_COUNT.fullmatch(line) and not _ASKS_FOR_COUNT.search(brief):
        return start
    aside = text.rfind(" (", max(start, tail.end - 40), tail.end)
    is_after_sentence = aside > 0 and text[aside - 1] in ".!?"
    if is_after_sentence and _WORD_COUNT.fullmatch(text, aside, tail.end):
        return None if _ASKS_FOR_COUNT.search(brief) else aside
    stands_apart = re.search(r"\n[ \t\r]*\n\Z|---\s*\Z", before[-12:])
    if stands_apart and len(line) < 400 and _is_remark(line, text, before, has_preamble):
        return start
    if not _ASKS_FOR_CHANGES.search(brief):
        for heading in _CHANGES.finditer(text, max(tail.start, 1), tail.end):
            listed = text[heading.end() : tail.end]
            if _lists_changes(heading["plain"], listed, has_preamble):
                return heading.start()
    return None


def _is_remark(line: str, text: str, before: str, has_preamble: bool) -> bool:
    last_lines = [row.strip() for row in before.strip().splitlines()[-6:]]
    is_signed = any(SIGNATURE.match(f"{row}\n") for row in last_lines)
    is_outside = is_signed or any(
        _RULE.fullmatch(row) or row.startswith(("```", "</")) for row in last_lines[-1:]
    )
    is_letter = any(GREETING.fullmatch(row.strip()) for row in text[:300].splitlines()[:4])
    if is_letter and not is_outside:
        return False
    if _NOTE.match(line) or (_SELF_REVIEW.match(line) and _EDITING_WORDS.search(line)):
        return True
    is_framed = is_signed or (has_preamble and (is_outside or _WISH.fullmatch(line)))
    return bool(_OFFER.match(line) and (is_framed or _OFFERS_EDITING.search(line)))


def _lists_changes(plain_heading: str | None, listed: str, has_preamble: bool) -> bool:
    """Under "Changes made:" any list does. "Key changes:" may head the text's own list."""
    rows = [row for row in listed.splitlines()[1:] if row.strip()]
    unmarked = [row for row in rows if not _ITEM.match(row)]
    if not listed.strip() or unmarked not in ([], rows[-1:]):
        return False
    if not plain_heading:
        return not any(SIGNATURE.match(f"{row}\n") for row in unmarked)
    is_about_editing = bool(_EDITING_WORDS.search(listed))
    if unmarked or plain_heading.lower() == "explanation":
        return is_about_editing and bool(_FIRST_PERSON_EDIT.search(listed))
    return has_preamble or is_about_editing


@lru_cache(maxsize=2)
def remarks(document: Document) -> list[Span]:
    """The preamble and the sign-off."""
    offset, text = document.whole.start, document.whole.of(document.text)
    start = preamble_end(text)
    end = start + sign_off_start(text[start:], has_preamble=start > 0)
    spans = (Span(offset, offset + start), Span(offset + end, offset + len(text)))
    return [span for span in (trimmed(document.text, s) for s in spans) if span.start < span.end]


@lru_cache(maxsize=2)
def leftovers(document: Document) -> list[Span]:
    """Remarks to the requester, and blanks that nobody filled in."""
    unfilled = (Span(*match.span()) for match in _UNFILLED.finditer(document.prose))
    return merged([*remarks(document), *unfilled])
