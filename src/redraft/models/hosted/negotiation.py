"""What one server accepts, learnt from what it rejects."""

import re
from dataclasses import replace
from typing import Any

from redraft.calls.reading import UnusableReplyError, json_object
from redraft.messages import Message
from redraft.models.hosted.caching import shared_prefix
from redraft.models.hosted.failures import Cause, Fault
from redraft.models.hosted.providers import Profile
from redraft.models.hosted.wire import WireReply, WireRequest
from redraft.models.protocol import Request
from redraft.text.counting import estimate_tokens

_CAP_FIELDS = ("max_tokens", "max_completion_tokens")
_ROOM_TO_THINK = 8192
_LOWEST_CEILING = 1024
_LEAST_ROOM = 256  # with less than this for a reply, it is not worth asking
_FORMAT_WORDS = r"response.?format|json.?(schema|object|mode)|output_config|structured.?output"
_FIELD_WORDS = {
    "json_schema": _FORMAT_WORDS,
    "json_object": _FORMAT_WORDS,
    "stream": r"\bstream(ing)?\b(?!.options)",
    "stream_options": "stream.options|include_usage",
    "cache": "cache.?(control|point)|prompt.?cach",
}
_NUMBER = re.compile(r"(?<![\w-])\d{1,9}(?![\w-])")  # but not the date in a model's name
_AFFORDABLE = re.compile(r"can only afford (\d{1,9})")
_PROMPT_TOKENS = re.compile(
    r"(?<!at least )\b(\d{1,9}) (?:input tokens|in the messages|of text input|\+ \d+ >)"
)


class Negotiation:
    """What is refused only ever grows, so calls that learn at the same time cannot disagree."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._refused: set[str] = set() if profile.takes_seed else {"seed"}
        self._ceiling: int | None = None  # the highest token cap that the model takes
        self._needs_schema = False  # words alone have failed to get JSON from the model

    def propose(self, request: Request, suspects: set[str]) -> WireRequest:
        """The request as this server should get it, leaving out `suspects` too."""
        refused = self._refused | suspects
        cap_field = next((name for name in self._profile.cap_fields if name not in refused), None)
        settings: dict[str, Any] = {"temperature": request.temperature, "seed": request.seed}
        if cap_field:
            settings[cap_field] = self._cap(request)
        if self._profile.stream_is_setting and "stream" not in refused:
            settings |= {"stream": True, "stream_options": {"include_usage": True}}
        formats = self._profile.output_formats if request.schema is not None else ()
        cached = bool(
            self._profile.caching and "cache" not in refused and shared_prefix(request.messages)
        )
        if cached and not self._needs_schema:
            # A schema goes before the messages, and each kind of call has its own. With one, the
            # sources would be billed in full every time.
            formats = tuple(name for name in formats if name != "json_schema")
        return WireRequest(
            request.messages,
            {
                name: value
                for name, value in settings.items()
                if value is not None and name not in refused
            },
            next((name for name in formats if name not in refused), None),
            request.schema,
            request.expected_tokens,
            cached,
        )

    def adapt(self, sent: WireRequest, fault: Fault, suspects: set[str]) -> bool:
        """Learn from a rejection of `sent`. True if the next proposal will differ."""
        # Some servers and gateways answer 500, not 400, to a field that they do not know.
        if fault.cause is not Cause.REJECTED and fault.status != 500:
            return False
        field = _blamed_field(sent, fault)
        if field in _CAP_FIELDS:
            return self._adapt_cap(field, sent.settings[field], fault.detail)
        if field == "stream":
            # The word is common in other complaints, so only success without it is remembered.
            suspects.add(field)
            return True
        if field:
            self._refused.add(field)
            return True
        if sent.output_format and fault.cause is Cause.REJECTED:
            # Many servers do not say what they mind. Success without the format will prove it.
            suspects.add(sent.output_format)
            return True
        if sent.cached and fault.cause is Cause.REJECTED:
            suspects.add("cache")
            return True
        return False

    def confirm(self, sent: WireRequest, reply: WireReply, suspects: set[str]) -> None:
        """A call went through without `suspects`."""
        self._refused |= suspects
        if sent.cached and sent.schema and reply.finish == "stop":
            self._needs_schema |= not _has_fields(reply.text, sent.schema)

    def _cap(self, request: Request) -> int | None:
        cap = request.max_tokens
        if cap is None and self._profile.needs_cap:
            cap = _generous_cap(request)
        return min(cap, self._ceiling) if cap and self._ceiling else cap

    def _adapt_cap(self, field: str, cap: int, complaint: str) -> bool:
        lower = [n for n in map(int, _NUMBER.findall(complaint)) if _LOWEST_CEILING <= n < cap]
        if lower:  # it minds the value, and names the most that it takes
            self._ceiling = min(max(lower), self._ceiling or cap)
            return True
        if self._profile.needs_cap:
            return False
        self._refused.add(field)
        return True


def eased(request: Request, sent: WireRequest, fault: Fault) -> Request | None:
    """A request that asks for less, where the fault lies with this call and not with the server."""
    if fault.cause is Cause.ABORTED and fault.field == sent.output_format:
        return replace(request, schema=None)  # the messages describe it as well
    cap, room = cap_of(sent), _room_to_reply(sent, fault)
    if room < _LEAST_ROOM or any(room >= each for each in (cap, request.max_tokens) if each):
        return None
    return replace(request, max_tokens=min(room, cap or _generous_cap(request)))


def cap_of(sent: WireRequest) -> int | None:
    return next((sent.settings[field] for field in _CAP_FIELDS if field in sent.settings), None)


def unmet_settings(name: str, request: Request, sent: WireRequest) -> tuple[str, ...]:
    """A warning for each of the user's settings that `sent` leaves out or lowers."""
    pairs = {
        "temperature": (request.temperature, sent.settings.get("temperature")),
        "seed": (request.seed, sent.settings.get("seed")),
        "token_cap": (request.max_tokens, cap_of(sent)),
    }
    return tuple(
        Message(
            "models.setting_dropped" if used is None else "models.setting_lowered",
            model=name,
            setting=Message(f"models.setting.{setting}"),
            used=str(used),
        )
        for setting, (wanted, used) in pairs.items()
        if wanted is not None and used != wanted
    )


def _has_fields(reply: str, schema: dict[str, Any]) -> bool:
    wanted = {name.lower() for name in schema.get("required", ())}
    try:
        return wanted <= json_object(reply, *wanted).keys()
    except UnusableReplyError:
        return False


def _generous_cap(request: Request) -> int:
    return 2 * request.expected_tokens + _ROOM_TO_THINK


def _room_to_reply(sent: WireRequest, fault: Fault) -> int:
    """The tokens that a server has left for the reply, if it minded how many were reserved."""
    # Without a cap, OpenRouter wants credit for the longest reply that the model can give.
    if fault.cause is Cause.QUOTA and (affordable := _AFFORDABLE.search(fault.detail)):
        return int(affordable[1])
    # vLLM and others count the cap against the context, and then name it in their complaint.
    if fault.window and str(cap_of(sent)) in _NUMBER.findall(fault.detail):
        named = _PROMPT_TOKENS.search(fault.detail)
        return fault.window - (int(named[1]) if named else estimate_tokens(sent.prompt))
    return 0


def _blamed_field(sent: WireRequest, fault: Fault) -> str | None:
    """Of the optional fields that were sent, the one that the complaint names first."""
    complaint = f"{fault.field} {fault.detail}"
    fields = [*sent.settings, *([sent.output_format] if sent.output_format else [])]
    fields += ["cache"] if sent.cached else []
    if fault.cause is not Cause.REJECTED:  # a 500 about a stream is one that broke
        fields = [field for field in fields if field != "stream"]
    places = {
        field: found.start()
        for field in fields
        if (found := re.search(_FIELD_WORDS.get(field, rf"\b{field}\b"), complaint, re.IGNORECASE))
    }
    return min(places, key=places.__getitem__, default=None)
