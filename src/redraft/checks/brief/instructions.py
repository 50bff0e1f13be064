"""Separates what a brief asks for from the material that is pasted into it.

Material is whatever is fenced, follows an announcement ("Summarise the email below:") or is a long
stretch of prose that asks for nothing. It runs on until the brief plainly speaks up again.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from redraft.checks.brief.sentence import QUOTATION, QUOTE, Cue, Sentence, sentence_at
from redraft.checks.brief.vocabulary import DELIVERABLE, MATERIAL, REWORK, WHOLE, WRITE

_LONGEST_SENTENCE = 1500
_LONGEST_LINE_OF_CONTEXT = 400
_LONGEST_AFTERTHOUGHT = 300

_FENCED = re.compile(
    r'```(?s:.*?)```|"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|^[ \t]*>(?![= ]*\d).*'
    r"|(?<!<)<(?P<tag>[a-z_]{2,20})>(?:[^<]|<(?!/?(?P=tag)>))*+</(?P=tag)>"
    r'|(?:^|(?<=[:：])) *(?:"[^"\n]*+\n[^"]*+"|“[^“”\n]*+\n[^“”]*+”)',
    re.MULTILINE,
)
_LINE = re.compile(
    r"^[^\S\n]*+(?P<bullet>(?:[-*•·–+]|#{1,6})[ \t]+|[-•·](?=[^\d\W])|[(（]?\d{1,2}(?:[.．](?!\d)|[)）、])[ \t]*)?"
    r"(?P<content>\S.*)",
    re.MULTILINE,
)
_ABBREVIATIONS = "".join(
    rf"(?<!\b{short})"
    for short in (r"e\.g", r"i\.e", "approx", "vs", "mr", "dr", "incl", "excl", r"p\.s", "ca")
)
_STOP = re.compile(
    rf"(?P<quotation>{QUOTATION})(?P<closes>(?<=[.!?].)(?= +[A-Z]))?"
    rf"|[。！？]+|(?i:{_ABBREVIATIONS})(?<![:：] \d)(?<![.!?])[.!?]++(?=\s)(?!(?<=[Mm](?:ax|in)\.) \d)"
    r"|(?<=P\.S)\.?(?= +[A-Z][a-z])|；"
)

_POLITE = (
    r"(?:(?:please|also|and|then|now|finally|but|just|so|(?:can|could|would) you|help me),? )*"
)
_ORDER = (
    rf"{WRITE.en}|{REWORK.en}|keep|use|avoid|do not|never|no|limit|include|mention|answer|respond"
    "|reply|end|start|begin|finish|add|ensure|be sure|format|wrap|aim|stay|max|min|at least|under"
    "|about|around|approximately|explain|describe|output|return|put|list|highlight|tell"
)
_ASKS = Cue(
    en=rf"(?:^|[,;:] ){_POLITE}(?:{_ORDER})\b|\b(?:should|must|please|make sure|needs? to|has to"
    r"|(?:i|we) (?:just )?(?:need|want|would like)|(?:can|could|would) you|your (?:task|job)"
    r"|allowed|permitted|banned|forbidden|prohibited|required|limit|count|length|max|min)\b",
    zh=r"请|帮|要求|需要?|应|须|务必|确保|不[要得能超少]|禁|别|避免|字数|篇幅|控制|至少|最多|以[内上]|左右"
    r"|(?:写|改|缩|扩|压|生成|创作)(?![了过的着])",
)
_NARRATES = Cue(
    en=r"\b(?:is|are|was|were|has|had|have|wrote|said|says|did|got|took|ran|runs|came|sent"
    r"|(?:i|we|he|she|they) \w+)\b",
    zh=r"[写用花发读看说]了|[写用说]过|已经?|曾|目前|现在|现有|原文|原稿|[他她]们?",
)
_RULES = Cue(
    en=r"requirements?|constraints?|rules?|guidelines?|instructions?|specs?|format(?:ting)?|style",
    zh=r"要求|规则|注意事项|注意|限制|格式|约束",
)
_ANNOUNCES = Cue(
    en=rf"\b(?:following|below|attached|here (?:is|are)(?: the| my| our| an?| some)?)"
    rf" (?:[\w',-]+ ){{0,3}}?(?:{MATERIAL.en})s?\b(?! (?:{_RULES.en}))|\b(?:{MATERIAL.en})s? below"
    rf"|\b(?:{REWORK.en}|based on) (?:this|these|my|our|the following)\b(?! (?:{_RULES.en}))"
    rf"|^(?:\w+ )?(?:{MATERIAL.en})s?(?: \d)?(?=:)|\b(?:wrote|writes|said|says|reads)(?=:)"
    r"|\b(?:for example|such as|like (?:this|so|below)|e\.g\.|format below)(?=:$)",
    zh=rf"(?:以下|下面|下列|如下|下方)[^,:。]{{0,8}}?(?:{MATERIAL.zh})(?!要求)|(?:{MATERIAL.zh})如下"
    rf"|(?:{REWORK.zh})(?:一下)?(?:这|以下|下面)|^[^,:。]{{0,4}}(?:{MATERIAL.zh})\d?(?=:)"
    r"|(?:例如|比如|如下所示|写道)(?=:$)",
)
# "Include the following information:" announces more of the brief, not material.
_PRESCRIBES = Cue(
    en=r"\b(?:includ|contain|cover|with|us|avoid|repeat)(?:e|es|s|ing)? (?:the |this )?",
    zh=r"(?:包含|包括|涵盖|使用|避免|重复)",
)
_SPEAKS_UP = Cue(
    en=rf"{_POLITE}(?:(?:\w+ )?(?:{_RULES.en}|task|length|word count|word limit)(?::|$)"
    rf"|keep (?:it|the (?:{WHOLE.en}|summary|rewrite))\b"
    rf"|(?:in )?(?:your|the) (?:entire |whole |final )?(?:{WHOLE.en}|summary|rewrite)(?:,| should| must)"
    rf"|(?:based on|using|from|given) (?:the|this|these)\b.{{0,80}}\b(?:{WRITE.en}|{REWORK.en})\b"
    rf"|(?:{WRITE.en}|{REWORK.en})\b.{{0,120}}\babove\b|(?:{REWORK.en}) (?:it|this)\b"
    rf"|(?:write|draft|compose) (?:me )?an? .{{0,40}}\b(?:{DELIVERABLE.en}|reply|response)\b)",
    zh=rf"[^,:。]{{0,4}}(?:{_RULES.zh}|任务)(?:如下)?(?::|$)|要求|字数|篇幅"
    r"|请?你?(?:根据|结合|基于|参考|按照|依据|[把将对])(?:以上|上述|上面|这些?|材料)|你的(?:回答|回复)"
    rf"|(?:请你?|帮我|请帮我)(?:{WRITE.zh}|{REWORK.zh})|(?:{REWORK.zh})[为成到至]",
)
_GIVES_ORDER = Cue(
    en=rf"{_POLITE}(?:{_ORDER})\b|(?:the|it|each) .{{0,30}}\b(?:should|must)\b|[\d,-]+\+? words\b",
    zh=r"请|不[要得能超少]|禁止|别|避免|控制|至少|最多|用|全文|回复|约?[\d-]+字",
)
_COLON = Cue(en=r":(?!//|\d)", zh=r":(?!//)")
_OPENS_RULES = Cue(en=rf"\b(?:{_RULES.en}):", zh=rf"(?:{_RULES.zh})(?:如下)?:")


def instructions(brief: str) -> list[Sentence]:
    """The sentences in which a brief speaks to its writer."""
    reader = _Reader(brief)
    unfenced = _FENCED.sub(lambda fence: "\0" * len(fence[0]), brief)
    for line in _LINE.finditer(unfenced):
        reader.read(line)
    return reader.kept


def asks(sentence: Sentence) -> bool:
    """Whether a sentence asks for something."""
    return _ASKS.within(sentence) is not None


@dataclass
class _Reader:
    brief: str
    kept: list[Sentence] = field(default_factory=list)
    lead_in: Sentence | None = None  # the line before a list, where its items continue it
    announced: bool = False  # material is due, after any list of rules
    in_material: bool = False
    material_seen: bool = False
    material_gives_orders: bool = False  # as a style guide does, so an order proves nothing

    def read(self, line: re.Match[str]) -> None:
        start, end = line.span("content")
        if line["content"].startswith("\0"):
            self.announced = self.in_material = False
        if not line["bullet"] and not self._is_bare_item(line):
            self.lead_in = None
        spans = list(_sentence_spans(line.string, start, end))
        if self.announced and not line["bullet"]:
            self.announced, self.in_material = False, True
        elif end - start > _LONGEST_LINE_OF_CONTEXT and not self.in_material:
            self.in_material = not any(asks(self._sentence(span)) for span in spans[:3])
        for span in spans:
            if not self.in_material or self._speaks_up(span, opens_line=span is spans[0]):
                self.in_material = False
                self._keep(span, ends_line=span is spans[-1], is_item=bool(line["bullet"]))

    def _is_bare_item(self, line: re.Match[str]) -> bool:
        """Whether a line with no bullet is short and directly under a lead-in or its last item."""
        return len(line["content"]) < 40 and line.string[line.start() - 2 : line.start()] != "\n\n"

    def _sentence(self, span: tuple[int, int]) -> Sentence:
        return sentence_at(self.brief, *span, self.lead_in)

    def _speaks_up(self, span: tuple[int, int], *, opens_line: bool) -> bool:
        near_the_end = len(self.brief) - span[0] < _LONGEST_AFTERTHOUGHT
        if not (opens_line or near_the_end):
            return False
        opening = sentence_at(self.brief, span[0], min(span[1], span[0] + 200))
        if _SPEAKS_UP.after(opening, 0):
            return True
        gives_order = _GIVES_ORDER.after(opening, 0) is not None
        is_last_line = near_the_end and "\n" not in self.brief[span[0] :].strip()
        afterthought = opens_line and is_last_line and self.material_seen
        if gives_order and afterthought and not self.material_gives_orders:
            return True
        self.material_seen = True
        self.material_gives_orders |= gives_order
        return False

    def _keep(self, span: tuple[int, int], *, ends_line: bool, is_item: bool) -> None:
        sentence = self._sentence(span)
        announcement = _ANNOUNCES.within(sentence, sentence.inherited)
        if announcement and not _PRESCRIBES.before(sentence, announcement.start()):
            sentence = self._cut_at_material(sentence, announcement.end())
        elif ends_line and sentence.text.endswith(":") and not is_item:
            sentence = sentence_at(self.brief, *span)
            opens_rules = _OPENS_RULES.before(sentence, len(sentence.text))
            self.lead_in = None if opens_rules else sentence
        if sentence.text and (asks(sentence) or not _NARRATES.within(sentence)):
            self.kept.append(replace(sentence, after_material=self.material_seen))

    def _cut_at_material(self, sentence: Sentence, announced_at: int) -> Sentence:
        colon = _COLON.within(sentence, announced_at)
        rest = sentence.text[colon.end() if colon else announced_at :].strip()
        if rest.startswith(QUOTE):
            return sentence
        if colon is None or _OPENS_RULES.before(sentence, colon.end()):
            self.announced = True
            return sentence
        self.in_material, self.material_seen = True, bool(rest)
        return self._sentence((sentence.start, sentence.origins[colon.start()][1]))


def _sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    stops = (
        stop.end()
        for stop in _STOP.finditer(text, start, end)
        if not stop["quotation"] or stop["closes"] is not None
    )
    for stop in (*stops, end):
        for piece in re.compile(r"[^\0\s](?:[^\0]*[^\0\s])?").finditer(text, start, stop):
            if len(piece[0]) <= _LONGEST_SENTENCE:
                yield piece.span()
        start = stop
