"""An Agent Framework chat client in any role."""

from collections.abc import Mapping
from typing import Any, ClassVar

from agent_framework import ChatResponse, Message, SupportsChatGetResponse, exceptions

from redraft.api.options import Options
from redraft.hosts.shared.wire import FrameworkWire
from redraft.models.hosted.failures import Cause
from redraft.models.hosted.wire import TokenCounts, WireReply, WireRequest, read_count, read_finish
from redraft.models.protocol import Sink


def adapt(model: Any, options: Options) -> Any:
    is_client = isinstance(model, SupportsChatGetResponse)
    return _ChatClientWire(model).opened(options) if is_client else model


class _ChatClientWire(FrameworkWire):
    framework = "agent-framework"
    causes: ClassVar[Mapping[type[BaseException], Cause]] = {
        exceptions.ChatClientContentFilterException: Cause.FILTERED,
        exceptions.ChatClientInvalidAuthException: Cause.KEY,
        exceptions.ChatClientInvalidResponseException: Cause.ABORTED,
        exceptions.ResponseInvalidatedException: Cause.ABORTED,
    }

    async def stream(self, request: WireRequest, sink: Sink) -> WireReply:
        messages = [Message(message.role, [message.content]) for message in request.messages]
        updates = []
        async for update in self.model.get_response(
            messages, stream=True, options=dict(request.settings)
        ):
            updates.append(update)
            sink.write(update.text)
        response = ChatResponse.from_updates(updates)
        used = response.usage_details
        counts = TokenCounts(
            read_count(used, "input_token_count"), read_count(used, "output_token_count")
        )
        # The response's own `text` is stripped, and a continuation needs its white space.
        parts = (content for message in response.messages for content in message.contents)
        text = "".join(part.text or "" for part in parts if part.type == "text")
        return WireReply(text, read_finish(response.finish_reason or "stop"), counts)
