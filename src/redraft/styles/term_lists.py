"""Terms that a guide gives in a table or a list, and not in a sentence."""

import re

from redraft.checks.check import Check
from redraft.styles.guide import Statement
from redraft.styles.rule import banning, preferring
from redraft.styles.statements import cue, is_plain_order, is_qualified, is_term

_THING = r"(?: (?:this|terms?|words?|spelling|form))?"
_AVOIDED = re.compile(
    rf"(?:(?:we )?(?:do not|don['’]t|never) (?:use|say|write)|not|avoid|instead of|rather than"
    rf"|incorrect|wrong|banned|deprecated|replace){_THING}"
    r"|(?:不要?|请?勿|避免|禁止?|不推荐|不建议|不规范|错误)(?:使?用|写|说)?(?:写法|用法|用[词语]|词)?",
    re.IGNORECASE,
)
_PREFERRED = re.compile(
    rf"(?:(?:we )?(?:use|say|write|prefer|try)|preferred|correct|right|recommended|approved"
    rf"|(?:replace )?with){_THING}(?: instead)?"
    r"|(?:推荐|建议|规范|正确|统一|标准|[应请改])?(?:使?用|写|为)?(?:写法|用法|用[词语]|术语)?",
    re.IGNORECASE,
)
_PLACE = cue("in for on as", "用于 场景 时 中")
_FORBIDS = cue("avoid not don['’]t never banned forbidden prohibited", "不 勿 禁 避免")
_OF_TERMS = cue("words terms phrases", "词 字眼")
_ARROW = re.compile(r"\s*(?:→|->|=>|⇒)\s*")
_MARKS = " \"“”'‘’「」`"


def listed_checks(statement: Statement) -> tuple[Check, ...]:
    if statement.cells:
        return _of_row(statement.cells)
    if not statement.is_item:
        return ()
    if len(sides := _ARROW.split(statement.words)) == 2:
        return _swaps(*sides)
    above = statement.lead_in or "".join(statement.headings[-1:])
    if not (_FORBIDS.search(above) and is_plain_order(above)):
        return ()
    # Under "Avoid:", jargon is a kind of word, and only "jargon" is the word.
    if _OF_TERMS.search(above) or statement.words[0] in _MARKS:
        return tuple(map(banning, _terms(statement.words.rstrip(".。;；"))))
    return ()


def _of_row(cells: tuple[tuple[str, str], ...]) -> tuple[Check, ...]:
    avoided = [cell for header, cell in cells if _AVOIDED.fullmatch(header)]
    preferred = [cell for header, cell in cells if header and _PREFERRED.fullmatch(header)]
    notes = " ".join(cell for _, cell in cells if cell not in (*avoided, *preferred))
    if len(avoided) != 1 or len(preferred) != 1 or is_qualified(notes) or _PLACE.search(notes):
        return ()
    return _swaps(avoided[0], preferred[0])


def _swaps(avoided: str, preferred: str) -> tuple[Check, ...]:
    """Where there is a choice of terms to use, the avoided ones are only banned."""
    old, new = _terms(avoided), _terms(preferred)
    if not new or set(old) & set(new):
        return ()
    return tuple(preferring(new[0], each) if len(new) == 1 else banning(each) for each in old)


def _terms(listed: str) -> list[str]:
    terms = [each.strip(_MARKS) for each in re.split(r"[,，、;；]| / | or |(?<![ -~])/", listed)]
    is_sentence = any(" " in term and term.endswith(".") for term in terms)
    is_noted = re.search(r" [-–—] |\.\.\.|…", listed) or not all(re.search(r"\w", t) for t in terms)
    return terms if all(map(is_term, terms)) and not is_sentence and not is_noted else []
