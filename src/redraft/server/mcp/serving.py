"""The MCP server: `write`, `improve` and `check` as tools for agents."""

import asyncio
import sys
from contextlib import redirect_stdout
from importlib.metadata import version
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from redraft.api.checking import check, language_for
from redraft.api.model_pool import ModelPool
from redraft.api.models import with_open_models
from redraft.api.options import CheckOptions, Options, validated
from redraft.api.tasks import Setup
from redraft.api.writing import stream
from redraft.errors import InputError, RedraftError
from redraft.loop.live import Finished
from redraft.loop.result import Report, Result
from redraft.messages import Language, Message
from redraft.server.mcp.progress import Progress
from redraft.server.mcp.replies import failure, reply
from redraft.server.mcp.tools import TOOLS, CheckCall, ImproveCall, WriteCall

MOST_RUNNING, MOST_WAITING = 4, 32

_INSTRUCTIONS = (
    "Redraft makes text meet a brief and shows the evidence. Use `check` to measure text that you "
    "wrote yourself: it is instant and free. `write` and `improve` call a model and can take "
    "minutes. A result with `passed` false is the best attempt, and says what is unmet."
)


def create_server(options: Options) -> Server[Any]:
    """`options` are the operator's. No model is opened until a call needs one."""
    tools = _Tools(options)
    return Server(
        "redraft",
        version=version("redraft"),
        instructions=_INSTRUCTIONS,
        on_list_tools=tools.listing,
        on_call_tool=tools.call,
    )


async def serve(server: Server[Any]) -> None:
    """Until standard input closes. The transport turns all other output to standard error."""
    async with stdio_server() as (incoming, outgoing):
        # Or what was printed would wait in a buffer, and reach the client as the process exits.
        with redirect_stdout(sys.stderr):
            await server.run(incoming, outgoing, server.create_initialization_options())


class _Tools:
    def __init__(self, options: Options) -> None:
        self._options = validated(options, Options)
        Setup.of(self._options)  # a bad recipe or source is for the operator to hear of, now
        self._models = ModelPool()
        self._slots = asyncio.Semaphore(MOST_RUNNING)
        self._runs = 0  # at work or waiting

    async def listing(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[kind.tool(name) for name, kind in TOOLS.items()])

    async def call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in TOOLS:
            message = f"There is no tool {params.name!r}. Choose from {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, message)
        language: Language = "en"
        try:
            call = TOOLS[params.name].read(params.arguments or {})
            language = language_for(call.brief, getattr(call, "text", None))
            if isinstance(call, CheckCall):
                return reply(await asyncio.to_thread(self._check, call), language)
            progress = Progress(context.session.report_progress, language)
            return reply(await self._watch(call, progress), language)
        except RedraftError as error:
            return failure(error, language)

    def _options_for(self, call: WriteCall | ImproveCall | CheckCall) -> Any:
        return {**self._options, **call.changes(self._options)}

    def _check(self, call: CheckCall) -> Report:
        given = self._options_for(call)
        options = {name: given.get(name) for name in CheckOptions.__annotations__}
        report = check(call.text, brief=call.brief, **options)
        if not (report.requirements or call.brief.strip()):
            raise InputError(Message("server.mcp.nothing_to_check"))
        return report

    async def _watch(self, call: WriteCall | ImproveCall, progress: Progress) -> Result:
        if self._runs >= MOST_RUNNING + MOST_WAITING:
            raise InputError(Message("server.mcp.full", n=self._runs))
        self._runs += 1
        # A task of its own is cancelled once. The handler is cancelled again at every await,
        # which would keep the run from closing its connections.
        run = asyncio.create_task(self._run(call, progress))
        try:
            await progress.report_during(run)
            return run.result()
        finally:
            self._runs -= 1
            run.cancel()
            with anyio.CancelScope(shield=True):
                await asyncio.wait([run])

    async def _run(self, call: WriteCall | ImproveCall, progress: Progress) -> Result:
        text = call.text if isinstance(call, ImproveCall) else None
        options = self._options_for(call) | {"on_download": progress.downloading}
        if self._slots.locked():
            progress.say("waiting")
        async with self._slots:
            options = await asyncio.to_thread(self._with_models, call.brief, text, options)
            async for event in stream(call.brief, text=text, **options):
                progress.see(event)
                if isinstance(event, Finished):
                    result = event.result
        return result

    def _with_models(self, brief: str, text: str | None, options: Options) -> dict[str, Any]:
        Setup.of(validated(options, Options)).task(brief, text)  # a bad call starts no download
        return with_open_models(self._models, options)
