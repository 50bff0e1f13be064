"""A Chat Completions request, and the run that answers it."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from redraft.api.options import Positive, Temperature
from redraft.api.running import Run
from redraft.api.writing import stream
from redraft.brief import read_brief
from redraft.checks.check import Check
from redraft.checks.contradictions import contradictions
from redraft.messages import Language
from redraft.recipes import flow_of
from redraft.server.options import MOST_NUMBER
from redraft.server.refusals import RefusalError
from redraft.server.run_options import RunOptions
from redraft.server.schemas import Body
from redraft.server.validation import few_enough, harmless_check

_Positive = Annotated[Positive, Field(le=MOST_NUMBER)]
# A model's name beside the recipes, for a chat program's own prompts, such as one for a title.
ONE_SHOT = "one-shot"
# With no Critic and no revision, this recipe is one call, and reads no rules from the brief.
_ONE_CALL = {
    "recipe": "reflective",
    "critic_model": "none",
    "min_revisions": 0,
    "max_revisions": 0,
    "polish": 0,
}
_CALLS_NO_TOOLS = "Redraft writes text and calls no tools."
# Fields that would change what a reply is. Others that Redraft has no use for are ignored.
_CANNOT_HONOUR = {
    "audio": "Redraft writes text only.",
    "stop": "A text that is cut short would not be the one that was checked.",
    "logprobs": "The final text comes from several calls.",
    "top_logprobs": "The final text comes from several calls.",
    "logit_bias": "Ban words in the message instead.",
}
_FRAMES: dict[Language, dict[str, str]] = {
    "en": {
        "earlier": "The conversation so far is context only, and sets no requirements:",
        "request": "The request to answer now:",
    },
    "zh": {
        "earlier": "此前的对话仅作背景，不构成要求：",
        "request": "现在要完成的请求：",
    },
}


class ContentPart(BaseModel):
    type: str = Field(examples=["text"])
    text: str | None = None
    refusal: str | None = None


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[ContentPart] | None = None
    tool_calls: list[Any] | None = None
    function_call: Any = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n\n".join(part.text or part.refusal or "" for part in self.content).strip()
        return (self.content or "").strip()


class NamedSchema(BaseModel):
    body: Annotated[dict[str, Any] | None, BeforeValidator(few_enough)] = Field(
        None, alias="schema"
    )


class ResponseFormat(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: NamedSchema | None = None


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ChatRequest(Body):
    model_config = ConfigDict(extra="allow")

    model: str = Field(description=f"A recipe's name, or {ONE_SHOT}.", examples=["verified"])
    messages: list[Message] = Field(
        min_length=1, max_length=10_000, examples=[[{"role": "user", "content": "Describe tea."}]]
    )
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    temperature: Temperature | None = None
    max_tokens: _Positive | None = None
    max_completion_tokens: _Positive | None = None
    seed: int | None = None
    n: _Positive | None = None
    response_format: ResponseFormat | None = None

    @property
    def wants_json(self) -> bool:
        return self.response_format is not None and self.response_format.type != "text"


def answering(allowed: RunOptions, request: ChatRequest) -> Run:
    """The checklist is read before the context joins the brief, so earlier turns add nothing."""
    _ensure_honourable(request)
    _ensure_text_only(request.messages)
    system = [m.text for m in request.messages if m.role in ("system", "developer") and m.text]
    turns = [m for m in request.messages if m.role in ("user", "assistant")]
    if not (turns and turns[-1].role == "user" and turns[-1].text):
        raise _invalid("messages", "The last turn must be the user's, and say what to write.")
    brief, json_checks = turns[-1].text, _json_checks(request)
    recipe = allowed.allowlist.recipes.get(request.model)
    reads_rules = recipe and flow_of(recipe).reader
    asked = {
        "recipe": request.model,
        "checks": [*json_checks, *(_standing_checks(system, brief) if reads_rules else ())],
        "temperature": request.temperature,
        "max_tokens": request.max_completion_tokens or request.max_tokens,
        "seed": None if request.seed is None else request.seed % 2**31,
    } | ({} if recipe else _ONE_CALL)
    options = allowed.for_new_run({n: value for n, value in asked.items() if value is not None})
    run = stream(brief, **options).prepare()

    task = run.task.but(recipe=run.task.recipe.but(name=request.model))
    frames, parts = _FRAMES[task.language], system
    if earlier := [_quoted(turn) for turn in turns[:-1] if turn.text]:
        parts.append("\n".join([frames["earlier"], *earlier]))
    parts.append(f"{frames['request']}\n{brief}" if parts else brief)
    started = run.opening[0].but(task=task.but(brief="\n\n".join(parts)))
    return replace(run, opening=(started,))


def _quoted(turn: Message) -> str:
    closing = f"</{turn.role}>"
    return f"<{turn.role}>\n{turn.text.replace(closing, f'</ {turn.role}>')}\n{closing}"


def _standing_checks(system: list[str], brief: str) -> list[Check]:
    """What system messages require, wherever the user does not say otherwise."""
    standing = read_brief("\n\n".join(system))
    own = read_brief(brief) if standing else ()
    kept = [check for check in standing if not contradictions([check, *own])]
    # Rules that contradict each other are likely meant for different occasions.
    return [] if contradictions([*kept, *own]) else kept


def _json_checks(request: ChatRequest) -> list[Check]:
    if not (request.response_format and request.wants_json):
        return []
    named = request.response_format.json_schema
    try:
        return [harmless_check({"count": "json", "json_schema": named and named.body})]
    except ValueError as error:
        raise _invalid("response_format", str(error)) from None


def _ensure_honourable(request: ChatRequest) -> None:
    other = request.model_extra or {}
    for name, reason in _CANNOT_HONOUR.items():
        if other.get(name):
            raise _unsupported(name, reason)
    for name in ("tool_choice", "function_call"):
        if _forces_a_call(other.get(name)):
            raise _unsupported(name, f"{_CALLS_NO_TOOLS} For JSON, use response_format.")
    if other.get("web_search_options") is not None:
        raise _unsupported("web_search_options", _CALLS_NO_TOOLS)
    if other.get("modalities") not in (None, [], ["text"]):
        raise _unsupported("modalities", "Redraft writes text only.")
    if request.n not in (None, 1):
        raise _unsupported("n", "A run gives one text; send a request for each.")


def _forces_a_call(choice: Any) -> bool:
    """Tools that are only offered may go unused, and chat programs offer some with every turn."""
    match choice:
        case None | "none" | "auto" | {"allowed_tools": {"mode": "auto"}}:
            return False
    return True


def _ensure_text_only(messages: list[Message]) -> None:
    for number, message in enumerate(messages):
        if message.role in ("tool", "function") or message.tool_calls or message.function_call:
            raise _unsupported(f"messages.{number}", _CALLS_NO_TOOLS)
        parts = message.content if isinstance(message.content, list) else []
        for place, part in enumerate(parts):
            if part.type not in ("text", "refusal"):
                raise _unsupported(f"messages.{number}.content.{place}", "Redraft reads text only.")


def _unsupported(name: str, reason: str) -> RefusalError:
    message = f"{name} is not supported: leave it out. {reason}"
    return RefusalError(400, "unsupported_parameter", message, name)


def _invalid(name: str, message: str) -> RefusalError:
    return RefusalError(400, "invalid_request", message, name)
