"""Why a try at a call failed, and the error that its user sees when the call fails for good."""

import json
import math
import re
import time
from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from redraft.errors import ModelError
from redraft.loop.usage import Usage
from redraft.messages import Message
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.hosted.providers import Profile, Provider
from redraft.models.protocol import ContextOverflowError

if TYPE_CHECKING:
    from redraft.models.hosted.wire import TokenCounts

_LONGEST_QUOTE = 300
_TERMINAL_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# OpenAI quotes a wrong key with its middle starred out, which still gives away both ends.
_MASKED_KEY = re.compile(r"[\w-]{1,20}\*{4,}[\w-]*")


class Cause(Enum):
    UNREACHABLE = auto()  # no connection could be made
    BROKEN = auto()  # a server error, or a reply that broke off
    ABORTED = auto()  # the reply ended for a reason that is neither success nor the cap
    THROTTLED = auto()
    DEADLINE = auto()
    KEY = auto()
    QUOTA = auto()
    NOT_FOUND = auto()  # no such model, or no such API at the address
    OVERFLOW = auto()
    FILTERED = auto()  # moderation blocked the prompt or the reply
    REJECTED = auto()  # something else is wrong with the request


class Fault(Exception):
    """One failed try. It holds the server's own words, so it never leaves this package."""

    def __init__(
        self,
        cause: Cause,
        detail: str,
        *,
        status: int | None = None,
        field: str = "",
        retry_after: float | None = None,
        window: int | None = None,
        context_remedy: Message | None = None,  # where the provider's usual one would not help
    ) -> None:
        super().__init__(cause.name)
        self.cause = cause
        self.detail = detail  # the server's words, or a message that quotes them
        self.status = status
        self.field = field  # of the request, where the server named the one at fault
        self.retry_after = retry_after
        self.window = window
        self.context_remedy = context_remedy
        self.counts: TokenCounts | None = None  # what the server had reported by then

    def cleaned(self, clean: Callable[[str], str]) -> str:
        """The detail with the server's words cleaned. A message's arguments are stored too."""
        if not isinstance(self.detail, Message):
            return clean(self.detail)
        arguments = {
            name: clean(value) if isinstance(value, str) else value
            for name, value in self.detail.arguments.items()
        }
        return Message(self.detail.code, **arguments)


class CallFailedError(ModelError):
    """A call failed for good. `usage` counts the tries that broke."""

    def __init__(self, message: str, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.usage = usage or Usage()


class RequestRejectedError(CallFailedError):
    """The server turned down this one request, and may well take the next."""


class PromptTooLongError(ContextOverflowError):
    """`usage` is what finding out has cost: a server that cuts in silence still charges."""

    def __init__(self, message: str, window: int | None = None, usage: Usage | None = None) -> None:
        super().__init__(message, window)
        self.usage = usage or Usage()


def usage_of(error: ModelError) -> Usage:
    """What a failed call cost."""
    return error.usage if isinstance(error, CallFailedError | PromptTooLongError) else Usage()


class FailureWording:
    """Puts one model's faults into words that are safe to print and to store."""

    def __init__(self, name: str, provider: Provider, endpoint: Endpoint) -> None:
        self._model = Message("models.at", name=name, url=endpoint.url) if endpoint.url else name
        self._provider = provider
        self._endpoint = endpoint

    def reason(self, fault: Fault) -> Message:
        """What happened, as a sentence without its full stop."""
        reason = Message(f"models.cause.{fault.cause.name.lower()}", model=self._model)
        if fault.status:
            reason = Message("models.with_status", reason=reason, status=fault.status)
        if detail := fault.cleaned(self._quote):
            reason = Message("models.with_detail", reason=reason, detail=detail)
        return reason

    def failure(self, fault: Fault, usage: Usage) -> ModelError:
        notes = []
        if usage.retries > 1:
            notes.append(Message("models.tried", n=usage.retries))
        if fault.retry_after and fault.cause is not Cause.QUOTA:
            notes.append(Message("models.asks_to_wait", seconds=fault.retry_after))
        notes.append(self._remedy(fault.cause, fault.context_remedy))
        message = Message("models.failure", reason=self.reason(fault), notes=notes)
        if fault.cause is Cause.OVERFLOW:
            return PromptTooLongError(message, fault.window, usage)
        if fault.cause is Cause.REJECTED:
            return RequestRejectedError(message, usage)
        return CallFailedError(message, usage)

    def silent_cut(self, read: int, estimate: int, usage: Usage) -> PromptTooLongError:
        message = Message(
            "models.silent_cut",
            model=self._model,
            read=read,
            estimate=estimate,
            remedy=self._remedy(Cause.OVERFLOW),
        )
        return PromptTooLongError(message, read, usage)

    def _remedy(self, cause: Cause, context: Message | None = None) -> Message:
        provider = self._provider
        address = provider.address_variable
        if address == "OPENAI_BASE_URL":
            address = Message("models.setting.base_url_or", variable=address)
        arguments = {
            Cause.UNREACHABLE: {"address": address},
            Cause.NOT_FOUND: {"address": address},
            Cause.KEY: {"key": provider.key_variable},
            Cause.QUOTA: {"key": provider.key_variable},
            Cause.OVERFLOW: {"context": context or provider.context_remedy},
        }
        return Message(f"models.remedy.{cause.name.lower()}", **arguments.get(cause, {}))

    def _quote(self, text: str) -> str:
        # Secrets go after the control characters that could split one, and before the cut.
        text = " ".join(_TERMINAL_ESCAPE.sub("", text).split())
        text = self._endpoint.hide_secrets("".join(filter(str.isprintable, text)))
        short = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
        return _MASKED_KEY.sub("[hidden]", short).rstrip(".")


# Codes and types that mean the same wherever they appear, in lower case.
_CAUSE_OF_CODE = {
    "context_length_exceeded": Cause.OVERFLOW,
    "exceed_context_size_error": Cause.OVERFLOW,
    "request_too_large": Cause.OVERFLOW,
    "string_above_max_length": Cause.OVERFLOW,
    "content_filter": Cause.FILTERED,
    "content_policy_violation": Cause.FILTERED,
    "data_inspection_failed": Cause.FILTERED,
    "datainspectionfailed": Cause.FILTERED,
    "invalid_api_key": Cause.KEY,
    "api_key_invalid": Cause.KEY,
    "authentication_error": Cause.KEY,
    "model_not_found": Cause.NOT_FOUND,
}
# OpenAI sends these with a 429, and has one for each level at which a limit can be set.
_SPENT_CODE = re.compile(r"credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)")
# An error inside a 200 has no status of its own, but its type implies one.
_STATUS_OF_CODE = {
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "permission_error": 403,
    "not_found_error": 404,
    "invalid_request_error": 400,
}
_CAUSE_OF_STATUS = {
    401: Cause.KEY,
    402: Cause.QUOTA,
    403: Cause.KEY,
    404: Cause.NOT_FOUND,
    405: Cause.NOT_FOUND,
    408: Cause.BROKEN,
    409: Cause.BROKEN,
    413: Cause.OVERFLOW,
    429: Cause.THROTTLED,
}
# These come under a code that many errors share, so that only their wording tells them apart.
_CAUSE_OF_WORDING = {
    Cause.OVERFLOW: re.compile(
        r"maximum context length|prompt is too long|range of input length|input token count"
        r"|(exceed(s|ed|ing)?|(longer|larger|greater) than|too (long|large) for) (\S+ ){0,4}"
        r"(context(?! deadline)|model length)"
        r"|context (length|window|size|limit) (of only|(\S+ ){0,2}exceeded)",
        re.IGNORECASE,
    ),
    Cause.KEY: re.compile(r"API key not valid|pass a valid API key", re.IGNORECASE),  # Gemini
    Cause.QUOTA: re.compile(r"credit balance is too low|API usage limits", re.IGNORECASE),  # Claude
}
_WINDOW = re.compile(
    r"(?:context (?:length|window|size)(?: is| of only| of)?|model length of|tokens allowed"
    r"|\d (?:tokens )?>|length should be \[1,) \(?(\d[\d,]{2,10})",
    re.IGNORECASE,
)


def read_fault(
    profile: Profile, status: int | None, body: Any, headers: Mapping[str, str]
) -> Fault:
    """The fault in an error's body. `status` is None for an error that came inside a 200."""
    error = _error_object(body)
    details = [each for each in _as_list(error.get("details")) if isinstance(each, dict)]
    labels = [error.get("code"), error.get("type"), *(each.get("reason") for each in details)]
    codes = [str(label).lower() for label in labels if label]
    message = _message(error)
    status = status or _implied_status(codes)
    retry_after = _retry_after(headers, details)

    spent = profile.quota_codes.intersection(codes) or any(map(_SPENT_CODE.search, codes))
    if spent or _names_daily_quota(details):
        cause = Cause.QUOTA
    elif status == 402 and retry_after is not None:
        cause = Cause.THROTTLED  # openrouter.ai/docs/api/reference/errors-and-debugging
    elif status == 403 and "flagged_input" in _as_dict(error.get("metadata")):
        cause = Cause.FILTERED  # the same page
    else:
        cause = _common_cause(status, codes, message)
    return Fault(
        cause,
        message,
        status=status,
        field=str(error.get("param") or ""),
        retry_after=retry_after,
        window=_window(error, message) if cause is Cause.OVERFLOW else None,
    )


def _common_cause(status: int | None, codes: list[str], message: str) -> Cause:
    for code in codes:
        if code in _CAUSE_OF_CODE:
            return _CAUSE_OF_CODE[code]
    if status != 429 or "usage limits" in message:  # a throttle may speak of tokens too
        for cause, wording in _CAUSE_OF_WORDING.items():
            if wording.search(message):
                return cause
    if status is None or (status >= 500 and status != 501):
        return Cause.BROKEN
    return _CAUSE_OF_STATUS.get(status, Cause.REJECTED)


def _error_object(body: Any) -> dict[str, Any]:
    """The error, out of Gemini's array, the usual `error` member or LM Studio's plain string."""
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    return body if isinstance(body, dict) else {"message": str(body or "")}


def _message(error: dict[str, Any]) -> str:
    message = error.get("message") or error.get("detail") or ""
    if isinstance(message, list):
        # A FastAPI server's complaints. Their `input` repeats the request, and so names any field.
        return "; ".join(f"{each.get('loc')} {each.get('msg')}" for each in map(_as_dict, message))
    upstream = _as_dict(error.get("metadata")).get("raw")  # OpenRouter passes this along
    if upstream:
        return f"{message}: {upstream}"
    return str(message) if message or "message" in error else json.dumps(error, ensure_ascii=False)


def _implied_status(codes: list[str]) -> int | None:
    for code in codes:
        if re.fullmatch(r"[45]\d\d", code):
            return int(code)
        if code in _STATUS_OF_CODE:
            return _STATUS_OF_CODE[code]
    return None


def _names_daily_quota(details: list[dict[str, Any]]) -> bool:
    """Gemini words a daily quota like a throttle, but for the quota's id."""
    violations = (each for detail in details for each in _as_list(detail.get("violations")))
    return any("PerDay" in str(_as_dict(each).get("quotaId")) for each in violations)


def _window(error: dict[str, Any], message: str) -> int | None:
    if isinstance(window := error.get("n_ctx"), int):
        return window
    named = _WINDOW.search(message)
    return int(named[1].replace(",", "")) if named else None


def _retry_after(headers: Mapping[str, str], details: list[dict[str, Any]]) -> float | None:
    """Seconds to wait, from milliseconds, seconds, an HTTP date or Google's `RetryInfo`."""
    if (milliseconds := _duration(headers.get("retry-after-ms"))) is not None:
        return milliseconds / 1000
    header = headers.get("retry-after", "")
    if (seconds := _duration(header)) is not None:
        return seconds
    if (date := _timestamp(header)) is not None:
        # The server's own clock, where it tells the time, is proof against skew.
        return max(0.0, date - (_timestamp(headers.get("date", "")) or time.time()))
    delays = (_duration(detail.get("retryDelay")) for detail in details)
    return next((delay for delay in delays if delay is not None), None)


def _duration(value: object) -> float | None:
    try:
        number = float(str(value).removesuffix("s"))
    except ValueError:
        return None
    return number if 0 <= number < math.inf else None


def _timestamp(http_date: str) -> float | None:
    parsed = parsedate_tz(http_date)
    try:
        return mktime_tz(parsed) if parsed else None
    except (ValueError, OverflowError):
        return None


def _as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
