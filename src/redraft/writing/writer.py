"""The Writer, the Reviser and Summary: every call whose reply is prose."""

import json
import re
from dataclasses import replace
from functools import partial
from typing import cast

from redraft.calls import reading
from redraft.calls.exchange import TEXT, Exchange, record
from redraft.calls.prompting import free_tag, instruction, messages, wording
from redraft.calls.reading import UnusableReplyError
from redraft.calls.request import ChatMessage
from redraft.checks.check import Part, field_names
from redraft.loop import sizes
from redraft.loop.events import Outlined, Wrote
from redraft.loop.flow import flow_of
from redraft.loop.recipe import Role
from redraft.loop.steps import Outline, Write
from redraft.loop.task import Task
from redraft.loop.verdicts import NOTE
from redraft.messages import Message
from redraft.models.protocol import Traits
from redraft.requirements import Finding
from redraft.text import structure
from redraft.text.counting import estimate_tokens
from redraft.writing import replies, values
from redraft.writing.grammars import unlabelled_body
from redraft.writing.steering import is_labelled, json_schema_for, steering_for, to_work_in

_USUAL_TOKENS = 800  # of a text whose brief gives no length
_TOKENS_PER_WORD = 2
_CONTEXT_TOKENS = 600  # shown on each side of a place that is edited
_LEAST_CONTEXT_TOKENS = 50  # where there are many such places
_MOST_FINDINGS = 30
_CALLS_FOR_MORE = re.compile(
    r"\b(?:explain|pretend|imagine|funny|story|poem|haiku|song|joke|riddle|dialogue|essay)\b"
    "|解释|故事|小说|诗|歌词|笑话|作文",
    re.IGNORECASE,
)


def outline(step: Outline) -> Exchange:
    keys = [f"part{n}" for n in range(1, step.sections + 1)]

    def read(reply: str, _whole: bool) -> Outlined:
        given = reading.json_object(reply, *keys)
        topics = tuple(" ".join(reading.texts(given.get(key))) for key in keys)
        if not all(topics):
            raise UnusableReplyError("no_outline", count=len(keys))
        return Outlined(topics=topics)

    last_resort = Outlined(
        topics=("",) * len(keys),
        warnings=(Message("loop.warning.no_outline"),),
    )
    schema = record(**dict.fromkeys(keys, TEXT))
    prompt = messages(step, "outline", step)
    return Exchange(
        Message("loop.job.outline"), prompt, read, 100 * len(keys), schema, last_resort=last_resort
    )


def write(step: Write, traits: Traits) -> Exchange:
    schema = json_schema_for(step, traits)
    # A model that can be prefilled has its opening tag put in its mouth instead.
    is_bare = traits.steerable or schema
    tag = "" if is_bare else free_tag("text", f"{step.task.brief}\n{step.base}")
    prompt = _prompt(step, traits, tag)
    steering = steering_for(step, traits) if traits.steerable else None
    if steering and step.piece.ask == "insert":
        # Going on from its own words, a small model adds; asked to add, it repeats them.
        aimless = step.but(piece=step.piece.but(words=None))
        prompt = messages(step, "draft", instruction(step.task, "writer"), aimless, ())
        steering = replace(steering, after=_context(step)[0] + step.piece.lead)
    elif steering and not schema and (steering.grammar or step.base):
        lead_in = wording(step.task.language, "lead_in", _handed_over(step), to_work_in(step))
        # After a restated request, a small model would go on with the request.
        restated = steering.opening.endswith("\n") and _restates(step, steering.opening.strip())
        said = f"{lead_in}\n\n"
        steering = replace(steering, aside=said) if restated else replace(steering, after=said)
    if step.so_far and steering:
        after = steering.after + step.so_far
        steering, schema = replace(steering, after=after, opening="", aside="", grammar=""), None
    elif step.so_far:
        go_on = wording(step.task.language, "go_on")
        prompt += (ChatMessage("assistant", step.so_far), ChatMessage("user", go_on))
        schema = None  # the rest of a value does not fit it

    def read(reply: str, whole: bool) -> Wrote:
        return replies.read(reply, step, whole=whole, seamless=traits.steerable)

    return Exchange(_job(step), prompt, read, _expected_tokens(step), schema, steering, tag)


def _handed_over(step: Write) -> str:
    variants = any(check.count == "parts" and check.min == 2 for check in step.task.checks)
    return "variant" if variants and step.piece.ask in ("draft", "rewrite") else step.piece.ask


def _restates(step: Write, opening: str) -> bool:
    brief = step.task.brief.strip()
    return brief.startswith(opening) or brief.endswith(opening)


def _job(step: Write) -> str:
    job = "continue" if step.so_far else step.piece.ask
    place = {"number": step.index + 1, "count": len(step.outline)} if job == "section" else {}
    return Message(f"loop.job.{job}", **place)


def _prompt(step: Write, traits: Traits, tag: str) -> tuple[ChatMessage, ...]:
    role = _role(step, traits)
    findings, form = _distinct(step.piece.findings), _form(step, traits)
    asking = partial(messages, step, tag=tag)
    match step.piece.ask:
        case "draft" if traits.steerable and findings:
            return asking("draft_again", role, step, *_to_mend(step.task, findings), form)
        case "draft" | "rewrite":
            return asking(step.piece.ask, role, step, findings, form)
        case "polish":
            return asking("polish", role, step, form)
        case "section":
            return asking("section", role, step, _tail(step.base))
        case "insert":
            return asking("insert", role, step, *_context(step))
        case "replace":
            passage, field = values.passage(step), values.edited_field(step)
            name = field.name.replace("_", " ") if field else ""
            # A small model rewrites the surroundings too, and copies the evidence into its text.
            if traits.steerable:
                return asking("reword", step, findings, passage, name)
            before, after = _context(step)
            around = before + step.piece.span.of(step.base) + after if before or after else ""
            may_cut = replies.CUT if replies.may_cut(step) else ""
            return asking("replace", role, step, findings, around, passage, name, may_cut)


def _to_mend(task: Task, findings: list[Finding]) -> tuple[list[Finding], list[str]]:
    """The faults that are not missing points, and the points to name if any was missing."""
    points = {question.text: question for question in task.questions if question.point}
    lacked = {finding.requirement for finding in findings} & points.keys()
    quotes = [it.quote for it in points.values() if lacked and it.quote and not it.presumed]
    return [finding for finding in findings if finding.requirement not in lacked], quotes


def _role(step: Write, traits: Traits) -> str:
    task, piece = step.task, step.piece
    # A small model is told of no draft to revise.
    name = "writer" if piece.ask == "draft" and traits.steerable else cast(Role, step.role)
    advice = ("craft", traits.steerable, _has_only_to_tell(task))
    craft = wording(task.language, *advice) if _gets_guidance(step) else ""
    is_polish = piece.ask == "rewrite" and any(f.requirement_id == NOTE for f in piece.findings)
    if craft and is_polish and not task.own_text:  # the Reviser's own words are to change little
        return craft
    told = instruction(task, name)
    return f"{craft}\n{told}".strip() if piece.ask in ("draft", "section") else told


def _has_only_to_tell(task: Task) -> bool:
    """Whether the brief has its content, and no length to fill. All that a model adds is a risk."""
    least, _ = sizes.word_range(task.checks, task.brief)
    return task.has_its_content and not (least or _CALLS_FOR_MORE.search(task.brief))


def _gets_guidance(step: Write) -> bool:
    """Not on top of a recipe's own prompt, nor in the recipes that follow a published one."""
    recipe = step.task.recipe
    is_own = step.role in recipe.prompts.get(step.task.language, {})
    return flow_of(recipe).remedies.targeted and not is_own


def _form(step: Write, traits: Traits) -> str:
    """What a whole text needs in order to be checked: its schema, or its fields' labels."""
    checks, language = step.task.checks, step.task.language
    schemas = [json.dumps(c.json_schema, ensure_ascii=False) for c in checks if c.json_schema]
    aims = {
        name: sizes.word_target(checks, step.task.brief, Part(unit="field", name=name))
        for name in field_names(checks)
    }
    is_json = any(check.count == "json" and check.min and not check.within for check in checks)
    has_labels = traits.steerable and not is_json and is_labelled(step.task)
    bare = unlabelled_body(checks) if has_labels else ""
    return wording(language, "form", schemas, aims, is_json, bare) if schemas or aims else ""


def _distinct(findings: tuple[Finding, ...]) -> list[Finding]:
    """Fifty commas are one thing to say."""
    unplaced = {finding.but(span=None): None for finding in findings}
    return list(unplaced)[:_MOST_FINDINGS]


def _context(step: Write) -> tuple[str, str]:
    start, end = step.piece.span
    tokens = max(_LEAST_CONTEXT_TOKENS, min(_CONTEXT_TOKENS, 2 * _CONTEXT_TOKENS // step.edits))
    after = step.base[end : end + 8 * tokens]
    sections = structure.sections(after, tokens)
    return _tail(step.base[:start], tokens), after[: sections[0].end] if sections else ""


def _tail(text: str, tokens: int = _CONTEXT_TOKENS) -> str:
    """The last whole sentences of the text that fit the context."""
    text = text[-8 * tokens :]
    starts = (0, *(sentence.start for sentence in structure.sentences(text)))
    return next((text[n:] for n in starts if estimate_tokens(text[n:]) <= tokens), "")


def _expected_tokens(step: Write) -> int:
    piece = step.piece
    own = estimate_tokens(piece.span.of(step.base)) * 3 // 2
    if piece.ask in ("draft", "rewrite", "polish"):
        low, high = sizes.word_range(step.task.checks, step.base or step.task.brief)
        # Twice its limit is as far as edits can bring a text back from.
        usual = _USUAL_TOKENS if high is None else 100 + 3 * high * _TOKENS_PER_WORD // 2
        return max(min(usual, _USUAL_TOKENS), own, low * _TOKENS_PER_WORD)
    return 60 + max(own, (piece.words or 0) * _TOKENS_PER_WORD)
