"""The errors that end a hosted call, and their wording."""

import re

from redraft.errors import ModelError
from redraft.loop.usage import Usage
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.hosted.faults import Cause, Fault
from redraft.models.hosted.providers import Provider
from redraft.models.protocol import ContextOverflowError

_LONGEST_QUOTE = 300
_TERMINAL_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
# OpenAI quotes a wrong key with its middle starred out, which still gives away both ends.
_MASKED_KEY = re.compile(r"[\w-]{1,20}\*{4,}[\w-]*")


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


_HAPPENED = {
    Cause.UNREACHABLE: "could not be reached",
    Cause.BROKEN: "failed",
    Cause.ABORTED: "did not finish its reply",
    Cause.THROTTLED: "is limiting the rate of calls",
    Cause.DEADLINE: "timed out",
    Cause.KEY: "denied access",
    Cause.QUOTA: "has no quota or credit left",
    Cause.NOT_FOUND: "was not found",
    Cause.OVERFLOW: "has too small a context for the prompt",
    Cause.REJECTED: "rejected the request",
}
_REMEDY = {
    Cause.UNREACHABLE: "Check that the server is running and that {address} is right.",
    Cause.BROKEN: "Try again later, or name a --fallback-model.",
    Cause.ABORTED: "Try again later, or choose another model.",
    Cause.THROTTLED: "Try again later, or slow down with --rate-limit.",
    Cause.DEADLINE: "Allow more seconds with --timeout, or choose a faster model.",
    Cause.KEY: "Set {key} to a valid key that may use this model.",
    Cause.QUOTA: "Add credit to the account behind {key}, or set it to another key.",
    Cause.NOT_FOUND: "Check the model's name, and {address} (most addresses end in /v1).",
    Cause.OVERFLOW: "{context}, or shorten the text and sources.",
    Cause.REJECTED: "Check the model's name and the settings that it is given.",
}


class FailureWording:
    """Puts one model's faults into words that are safe to print and to store."""

    def __init__(self, name: str, provider: Provider, endpoint: Endpoint) -> None:
        self._subject = f"{name} at {endpoint.url}" if endpoint.url else name
        self._provider = provider
        self._endpoint = endpoint

    def reason(self, fault: Fault) -> str:
        """What happened, as a sentence without its full stop."""
        status = f" (HTTP {fault.status})" if fault.status else ""
        quote = self._quote(fault.detail)
        return f"{self._subject} {_HAPPENED[fault.cause]}{status}{': ' if quote else ''}{quote}"

    def failure(self, fault: Fault, usage: Usage) -> ModelError:
        sentences = [f"{self.reason(fault)}."]
        if usage.retries > 1:
            sentences.append(f"It was tried {usage.retries} times.")
        if fault.retry_after and fault.cause is not Cause.QUOTA:
            sentences.append(f"The server asks for a wait of {fault.retry_after:g} s.")
        message = " ".join([*sentences, self._remedy(fault.cause)])
        if fault.cause is Cause.OVERFLOW:
            return PromptTooLongError(message, fault.window, usage)
        if fault.cause is Cause.REJECTED:
            return RequestRejectedError(message, usage)
        return CallFailedError(message, usage)

    def silent_cut(self, estimate: int, usage: Usage) -> PromptTooLongError:
        message = (
            f"{self._subject} read only {usage.input_tokens} tokens of about {estimate}: the "
            f"server cut the prompt silently, so its reply cannot be trusted. "
            f"{self._remedy(Cause.OVERFLOW)}"
        )
        return PromptTooLongError(message, usage.input_tokens, usage)

    def _remedy(self, cause: Cause) -> str:
        address = self._provider.address_variable
        return _REMEDY[cause].format(
            key=self._provider.key_variable,
            address=f"--base-url or {address}" if address == "OPENAI_BASE_URL" else address,
            context=self._provider.context_remedy,
        )

    def _quote(self, text: str) -> str:
        # Secrets go after the control characters that could split one, and before the cut.
        text = " ".join(_TERMINAL_ESCAPE.sub("", text).split())
        text = self._endpoint.hide_secrets("".join(filter(str.isprintable, text)))
        short = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
        return _MASKED_KEY.sub("[hidden]", short).rstrip(".")
