"""A LangChain chat model in any role."""

from collections.abc import Mapping
from typing import Any, ClassVar

from langchain_core import exceptions
from langchain_core.messages import AIMessage, convert_to_messages
from langchain_core.messages.ai import UsageMetadata, add_usage
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.constants import TAG_NOSTREAM

from redraft.api.options import Options
from redraft.hosts.shared.wire import FrameworkWire
from redraft.messages import Message
from redraft.models.hosted.failures import Cause, Fault
from redraft.models.hosted.wire import (
    Finish,
    TokenCounts,
    WireReply,
    WireRequest,
    read_count,
    read_finish,
)
from redraft.models.protocol import Sink

# LangChain's own field, then those of integrations that do not fill it in.
_REASONS = ("normalized_finish_reason", "finish_reason", "stop_reason", "stopReason", "done_reason")
_SYNONYMS = {"complete": "stop", "context_exceeded": "length", "max_output_tokens": "length"}


def adapt(model: Any, options: Options) -> Any:
    return _ChatModelWire(model).opened(options) if isinstance(model, Runnable) else model


class _ChatModelWire(FrameworkWire):
    framework = "langchain"
    causes: ClassVar[Mapping[type[BaseException], Cause]] = {
        exceptions.ContextOverflowError: Cause.OVERFLOW,
        exceptions.IncompleteStreamError: Cause.BROKEN,
        exceptions.ModelAPIError: Cause.BROKEN,
        exceptions.ModelAuthenticationError: Cause.KEY,
        exceptions.ModelConnectionError: Cause.UNREACHABLE,
        exceptions.ModelNotFoundError: Cause.NOT_FOUND,
        exceptions.ModelPermissionDeniedError: Cause.KEY,
        exceptions.ModelRateLimitError: Cause.THROTTLED,
        exceptions.ModelRefusalError: Cause.FILTERED,
        exceptions.ModelTimeoutError: Cause.BROKEN,
    }

    async def stream(self, request: WireRequest, sink: Sink) -> WireReply:
        messages = convert_to_messages(
            (message.role, message.content) for message in request.messages
        )
        # The node streams every model's tokens itself, so LangGraph is not to send these again.
        config: RunnableConfig = {"tags": [TAG_NOSTREAM]}
        pieces: list[str] = []
        metadata: dict[str, Any] = {}
        used: UsageMetadata | None = None
        async for chunk in self.model.astream(messages, config, **request.settings):
            if not isinstance(chunk, AIMessage):
                kind = type(chunk).__name__
                raise Fault(Cause.REJECTED, Message("models.detail.not_a_reply", kind=kind))
            pieces.append(str(chunk.text))
            sink.write(pieces[-1])
            metadata |= {name: value for name, value in chunk.response_metadata.items() if value}
            used = add_usage(used, chunk.usage_metadata)
        counts = TokenCounts(read_count(used, "input_tokens"), read_count(used, "output_tokens"))
        return WireReply("".join(pieces), _finish(metadata), counts)


def _finish(metadata: dict[str, Any]) -> Finish:
    """Many chat models give no reason. LangChain itself raises where a missing one is a fault."""
    incomplete = metadata.get("incomplete_details", {}).get("reason")  # OpenAI's Responses API
    reasons = (metadata[name] for name in _REASONS if name in metadata)
    reason = str(incomplete or next(reasons, "stop")).lower()
    return read_finish(_SYNONYMS.get(reason, reason))
