"""Any pydantic-ai model, as one more wire under the same retries and deadline."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import urlsplit

from redraft.errors import InputError
from redraft.messages import Message
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.hosted.failures import CallFailedError, Cause, Fault, read_fault
from redraft.models.hosted.providers import Profile, Provider
from redraft.models.hosted.wire import (
    SCHEMA_FAILED,
    TokenCounts,
    WireReply,
    WireRequest,
    read_finish,
)
from redraft.models.protocol import Sink

if TYPE_CHECKING:
    from pydantic_ai.exceptions import ModelAPIError
    from pydantic_ai.messages import ModelMessage, ModelResponse
    from pydantic_ai.models import Model, ModelRequestParameters

_PROFILE = Profile(
    cap_fields=("max_tokens",), output_formats=("json_schema",), stream_is_setting=False
)
# pydantic-ai turns a cache point into each one's own mark, or leaves it out if the model has none.
_CACHING_SYSTEMS = ("anthropic", "azure", "bedrock", "openai", "openrouter")


def describe_provider(system: str, address: str | None) -> Provider:
    """The table's row for what pydantic-ai calls `system`, at `address` if one was chosen."""
    foreign = system.startswith("openai") and address and not Endpoint(address).is_openai
    variable = f"{system.partition('-')[0].upper()}_API_KEY"
    caches = system.startswith(_CACHING_SYSTEMS) and not foreign
    return Provider(
        address=None,
        address_variable=Message("models.setting.providers_address"),
        key_variable=Message("models.setting.providers_key", variable=variable),
        profile=replace(
            _PROFILE, caching="marks" if caches else None, is_ollama=system == "ollama"
        ),
        price_list=None if foreign else system,
        billing="free" if system == "ollama" else "listed",
    )


class PydanticAIWire:
    def __init__(self, model: "Model | str") -> None:
        self._given = model

    def prepare(self) -> None:
        from pydantic_ai.exceptions import UserError
        from pydantic_ai.models import infer_model

        try:
            self._given = self._model = infer_model(self._given)
        except ImportError as error:  # its message names the package to install
            raise InputError(self._cannot_open(error)) from None
        except UserError as error:  # its message names the variable to set, or the nearest model
            kind = InputError if str(error).startswith("Unknown") else CallFailedError
            raise kind(self._cannot_open(error)) from None

    async def send(self, request: WireRequest, sink: Sink) -> WireReply:
        from pydantic_ai import exceptions

        try:
            # Entering renews an HTTP client that belongs to an earlier event loop.
            async with self._model:
                response = await self._request(request, sink)
            return self._reply(response)
        except exceptions.ContentFilterError:
            fault = Fault(Cause.FILTERED, "")
        except exceptions.ModelAPIError as error:
            fault = self._read_error(error)
        except (exceptions.AgentRunError, exceptions.FallbackExceptionGroup) as error:
            fault = Fault(Cause.ABORTED, str(error))
        except exceptions.UserError as error:
            fault = Fault(Cause.REJECTED, str(error))
        except Fault as unfinished:
            fault = unfinished
        fault.detail = fault.cleaned(self._credentials().hide_secrets)
        raise fault

    async def aclose(self) -> None:
        """Nothing is held between calls: leaving the model closes its client."""

    def _cannot_open(self, error: Exception) -> Message:
        return Message("models.setup.pydantic_ai", model=str(self._given), error=str(error))

    async def _request(self, request: WireRequest, sink: Sink) -> "ModelResponse":
        from pydantic_ai.direct import model_request

        options: dict[str, Any] = {
            "model_settings": {**request.settings, "max_retries": 0},
            "model_request_parameters": self._parameters(request),
        }
        # A FunctionModel that cannot stream fails an assertion instead of saying so.
        if getattr(self._model, "stream_function", True):
            with suppress(NotImplementedError):
                return await self._stream(_history(request), options, sink)
        response = await model_request(self._model, _history(request), **options)
        sink.write(_text(response))
        return response

    async def _stream(
        self, history: "list[ModelMessage]", options: dict[str, Any], sink: Sink
    ) -> "ModelResponse":
        from pydantic_ai.direct import model_request_stream
        from pydantic_ai.messages import PartDeltaEvent, PartStartEvent, TextPart, TextPartDelta

        async with model_request_stream(self._model, history, **options) as stream:
            async for event in stream:
                match event:
                    case (
                        PartStartEvent(part=TextPart(content=text))
                        | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
                    ) if text:
                        sink.write(text)
            response = stream.get()
        # For a Chat Completions stream that gave no reason, pydantic-ai makes up "stop". Only this
        # attribute tells (pydantic_ai/models/openai/_chat_streaming.py).
        if response.finish_reason == "stop" and not getattr(stream, "_has_finish_reason", True):
            return replace(response, state="incomplete")
        return response

    def _parameters(self, request: WireRequest) -> "ModelRequestParameters":
        from pydantic_ai.models import ModelRequestParameters
        from pydantic_ai.output import OutputObjectDefinition

        if not (request.output_format and self._model.profile.get("supports_json_schema_output")):
            return ModelRequestParameters()
        output = OutputObjectDefinition(request.schema or {}, name="reply", strict=True)
        return ModelRequestParameters(output_mode="native", output_object=output)

    def _reply(self, response: "ModelResponse") -> WireReply:
        used = response.usage
        details = response.provider_details or {}
        reported = "cost" in details or "upstream_inference_cost" in details  # by OpenRouter
        counts = TokenCounts(
            used.input_tokens,
            used.output_tokens,
            used.cache_read_tokens,
            used.cache_write_tokens,
            cost=float(used.cost) if used.cost is not None and reported else None,
        )
        # A model with no server gives no reason, and has no connection that could have broken.
        reason: str | None = response.finish_reason or (None if self._model.base_url else "stop")
        if details.get("finish_reason") == SCHEMA_FAILED:  # pydantic-ai has no word for it
            reason = SCHEMA_FAILED
        try:
            finish = read_finish(reason if response.state == "complete" else None)
        except Fault as unfinished:
            unfinished.counts = counts
            raise
        return WireReply(_text(response), finish, counts, response.model_name or "")

    def _read_error(self, error: "ModelAPIError") -> Fault:
        from pydantic_ai import exceptions

        status, headers = getattr(error, "status_code", None), getattr(error, "headers", None)
        fault = read_fault(_PROFILE, status, error.body or error.message, headers or {})
        fault.retry_after = fault.retry_after or error.retry_after
        # pydantic-ai knows the codes of providers that the table does not.
        causes = {
            exceptions.ModelContextWindowExceededError: Cause.OVERFLOW,
            exceptions.ModelQuotaExceededError: Cause.QUOTA,
            exceptions.ModelAuthenticationError: Cause.KEY,
            exceptions.ModelNotFoundError: Cause.NOT_FOUND,
            exceptions.ModelRateLimitError: Cause.THROTTLED,
            exceptions.ModelFeatureUnsupportedError: Cause.REJECTED,
        }
        known = (cause for kind, cause in causes.items() if isinstance(error, kind))
        if fault.cause is not Cause.QUOTA:  # a spend limit comes with a throttle's status
            fault.cause = next(known, fault.cause)
        if isinstance(error, exceptions.ModelConnectionError) and error.phase == "connect":
            fault.cause = Cause.UNREACHABLE
        return fault

    def _credentials(self) -> Endpoint:
        """The key and login of the model's SDK client, where it shows them."""
        key = getattr(getattr(self._model, "client", None), "api_key", None)
        login = urlsplit(self._model.base_url or "").netloc.rpartition("@")[0]
        return Endpoint("", key=key if isinstance(key, str) else "", login=login)


def _history(request: WireRequest) -> "list[ModelMessage]":
    from pydantic_ai import messages

    history: list[ModelMessage] = []
    for message in request.messages:
        if message.role == "assistant":
            history.append(messages.ModelResponse([messages.TextPart(message.content)]))
            continue
        part: messages.SystemPromptPart | messages.UserPromptPart
        shared, rest = message.content[: message.shared], message.content[message.shared :]
        if message.role == "system":
            part = messages.SystemPromptPart(message.content)
        elif request.cached and shared and rest.strip():
            part = messages.UserPromptPart([shared, messages.CachePoint(), rest])
        else:
            part = messages.UserPromptPart(message.content)
        joins_last = history and isinstance(history[-1], messages.ModelRequest)
        earlier = cast("messages.ModelRequest", history.pop()).parts if joins_last else ()
        history.append(messages.ModelRequest([*earlier, part]))
    return history


def _text(response: "ModelResponse") -> str:
    return "".join(part.content for part in response.parts if part.part_kind == "text")
