"""A framework's own model as one more wire, under Redraft's retries, deadline and rate limit."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from pydantic import SecretStr

from redraft.api.options import Options
from redraft.messages import Message
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.hosted.failures import Cause, Fault, read_fault
from redraft.models.hosted.model import HostedModel
from redraft.models.hosted.providers import Profile, Provider
from redraft.models.hosted.usage import Pricing
from redraft.models.hosted.wire import WireReply, WireRequest
from redraft.models.pacing import Pacer
from redraft.models.protocol import CALL_SECONDS, Model, Sink

_DEEPEST_CAUSE = 8
_DEEPEST_KEY = 3  # a chat model holds a resource, which holds a client, which holds the key
# Nothing says who serves the model, so it has no price, and JSON is asked for in words alone.
_PROVIDER = Provider(
    address=None,
    address_variable=Message("models.setting.models_address"),
    key_variable=Message("models.setting.models_key"),
    profile=Profile(cap_fields=("max_tokens",), output_formats=(), stream_is_setting=False),
)


class FrameworkWire:
    framework: ClassVar[str]
    causes: ClassVar[Mapping[type[BaseException], Cause]]  # of the framework's own errors

    def __init__(self, model: Any) -> None:
        self.model = model

    @abstractmethod
    async def stream(self, request: WireRequest, sink: Sink) -> WireReply:
        """One finished reply. Anything may be raised."""

    def opened(self, options: Options) -> Model:
        names = (getattr(self.model, field, None) for field in ("model", "model_name", "model_id"))
        name = next((name for name in names if isinstance(name, str)), type(self.model).__name__)
        return HostedModel(
            f"{self.framework}:{name}",
            self,
            _PROVIDER,
            Endpoint(""),
            Pricing(_PROVIDER, name),
            options.get("timeout") or CALL_SECONDS,
            Pacer(options.get("rate_limit")),
        )

    def prepare(self) -> None:
        """The model's owner has imported all that it needs."""

    async def aclose(self) -> None:
        """The model is its owner's to close."""

    async def send(self, request: WireRequest, sink: Sink) -> WireReply:
        try:
            return await self.stream(request, sink)
        except Fault as unfinished:
            fault = unfinished
        except Exception as error:  # each integration lets its own SDK's errors through
            fault = self._fault(error)
        for key in _keys(self.model, _DEEPEST_KEY):
            fault.detail = fault.cleaned(Endpoint("", key=key).hide_secrets)
        raise fault

    def _fault(self, error: Exception) -> Fault:
        chain = list(_causes(error))
        fault = Fault(Cause.REJECTED, f"{type(error).__name__}: {error}")
        for each in chain:
            response = getattr(each, "response", None)
            status = getattr(each, "status_code", None) or getattr(response, "status_code", None)
            if isinstance(status, int):
                body = getattr(each, "body", None) or str(each)
                headers = getattr(response, "headers", {})
                fault = read_fault(_PROVIDER.profile, status, body, headers)
                break
        if fault.cause is Cause.REJECTED:  # the status, if there was one, told no more than that
            known = (cause for each in chain for cause in self._causes_of(each))
            fault.cause = next(known, fault.cause)
        return fault

    def _causes_of(self, error: BaseException) -> Iterator[Cause]:
        causes = {**self.causes, ConnectionError: Cause.UNREACHABLE, TimeoutError: Cause.BROKEN}
        return (cause for kind, cause in causes.items() if isinstance(error, kind))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(_DEEPEST_CAUSE):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _keys(holder: object, depth: int) -> Iterator[str]:
    """The keys that a model or its clients hold, since an error's message may repeat one."""
    for name, value in getattr(holder, "__dict__", {}).items() if depth else ():
        if isinstance(value, SecretStr):
            yield value.get_secret_value()
        elif isinstance(value, str) and name.endswith(("key", "token")):
            yield value
        elif name.endswith(("client", "bound")):
            yield from _keys(value, depth - 1)
