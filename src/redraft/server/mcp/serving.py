"""The MCP server: Redraft as tools for agents."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, redirect_stdout, suppress
from functools import partial
from importlib.metadata import version
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from redraft.api.checking import check, language_for
from redraft.api.history import show
from redraft.api.model_pool import ModelPool
from redraft.api.models import with_default_models, with_open_models
from redraft.api.options import CheckOptions, Options, validated
from redraft.api.running import new_run_id
from redraft.api.tasks import Setup
from redraft.api.verifying import VerifyOptions, averify
from redraft.api.writing import stream
from redraft.errors import InputError, RedraftError
from redraft.files.config import configured_recipe
from redraft.files.recipes import default_recipe
from redraft.loop.live import Finished
from redraft.loop.result import Report, Result, no_result
from redraft.messages import Language, Message, plain
from redraft.runs.journal import open_journal
from redraft.server.mcp.jobs import Job, Jobs
from redraft.server.mcp.progress import Progress, Send
from redraft.server.mcp.replies import failure, reply, unfinished
from redraft.server.mcp.tools import (
    TOOLS,
    CancelCall,
    CheckCall,
    CollectCall,
    ImproveCall,
    TextCall,
    VerifyCall,
    WriteCall,
)
from redraft.server.settings import MCP_WAIT_SECONDS

_INSTRUCTIONS = (
    "Redraft makes text meet a brief and shows the evidence. Use `check` to measure text that you "
    "wrote yourself: it is instant and free. `verify` checks a text's facts against sources. "
    "It, `write` and `improve` call a model and can take "
    "minutes: while a reply has `status` running, call `collect` with its `run_id`. A finished "
    "result with `passed` false is the best attempt, and says what is unmet."
)


def create_server(options: Options, wait: float = MCP_WAIT_SECONDS) -> Server[Any]:
    """`options` are the operator's. No model is opened until a call needs one.

    A call is answered within `wait` seconds, finished or not. 0 is no limit.
    """
    tools = _Tools(options, wait)
    return Server(
        "redraft",
        version=version("redraft"),
        instructions=_INSTRUCTIONS,
        lifespan=tools.lifespan,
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
    def __init__(self, options: Options, wait: float) -> None:
        self._options, self._wait = validated(options, Options), wait
        if "recipe" not in self._options and configured_recipe():
            self._options["recipe"] = default_recipe()  # as the operator's, so no call can shed it
        Setup.of(self._options)  # a bad recipe or source is for the operator to hear of, now
        self._models, self._jobs = ModelPool(), Jobs()

    @asynccontextmanager
    async def lifespan(self, _: Server[Any]) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await self._jobs.stop_all()

    async def listing(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[kind.tool(name) for name, kind in TOOLS.items()])

    async def call(
        self, context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in TOOLS:
            message = f"There is no tool {params.name!r}. Choose from {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, message)
        language: Language = "en"
        send = context.session.report_progress
        try:
            call = TOOLS[params.name].read(params.arguments or {})
            if isinstance(call, CollectCall | CancelCall):
                job = self._jobs.find(call.run_id)
                if isinstance(call, CancelCall):
                    await job.stop()
                return await self._answer(job, send)
            language = language_for(call.brief, getattr(call, "text", None))
            if isinstance(call, CheckCall):
                return reply(await asyncio.to_thread(self._check, call), language)
            job = self._start(call, Progress(language))
            try:
                return await self._answer(job, send)
            except BaseException:  # the client has not learnt the id, so could never collect it
                await job.stop()
                raise
        except RedraftError as error:
            return failure(error, language)

    async def _answer(self, job: Job, send: Send) -> types.CallToolResult:
        """The job's outcome or, if that would take too long, what it has made so far."""
        language = job.progress.language
        with suppress(TimeoutError):
            async with asyncio.timeout(self._wait or None):
                await job.progress.report_during(job.task, send)
        try:
            if not job.task.done():
                so_far = await asyncio.to_thread(job.so_far)
                return unfinished(so_far, job.run_id, job.progress.latest, language)
            if job.task.cancelled():
                return reply(await asyncio.to_thread(job.so_far), language)
            return reply(job.task.result(), language)
        except RedraftError as error:
            return failure(error, language)

    def _options_for(self, call: TextCall) -> Any:
        return {**self._options, **call.changes(self._options)}

    def _check(self, call: CheckCall) -> Report:
        given = self._options_for(call)
        options = {name: given.get(name) for name in CheckOptions.__annotations__}
        report = check(call.text, brief=call.brief, **options)
        if not (report.requirements or call.brief.strip()):
            raise InputError(Message("server.mcp.nothing_to_check"))
        return report

    def _start(self, call: WriteCall | ImproveCall | VerifyCall, progress: Progress) -> Job:
        run_id = new_run_id(None)  # now, since the call may end while a model is still downloading
        options = self._options_for(call) | {"run_id": run_id, "on_download": progress.downloading}
        if isinstance(call, VerifyCall):
            verifying = partial(self._verify, call, options, progress)
            return self._jobs.start(
                run_id, progress, verifying, partial(_no_verdicts, progress.language)
            )
        work = partial(self._run, call, options, progress)
        return self._jobs.start(run_id, progress, work, partial(_so_far, run_id, progress.language))

    async def _verify(self, call: VerifyCall, given: Any, progress: Progress) -> Report:
        named = with_default_models(given)
        options: Any = {name: named[name] for name in named.keys() & VerifyOptions.__annotations__}
        # Only the model that judges is opened, and not for a bad call, since it may be a download.
        judge = options.get("critic_model", options["model"])
        options |= {"model": judge, "reviser_model": judge, "summary_model": judge}
        if call.text.strip() and (options.get("sources") or call.brief.strip()):
            options = await asyncio.to_thread(with_open_models, self._models, options)
        else:
            options["critic_model"] = "none"
        progress.say("verifying")
        return await averify(call.text, brief=call.brief, **options)

    async def _run(self, call: WriteCall | ImproveCall, options: Any, progress: Progress) -> Result:
        text = call.text if isinstance(call, ImproveCall) else None
        options = await asyncio.to_thread(self._with_models, call.brief, text, options)
        async for event in stream(call.brief, text=text, **options):
            progress.see(event)
            if isinstance(event, Finished):
                result = event.result
        return result

    def _with_models(self, brief: str, text: str | None, options: Options) -> dict[str, Any]:
        Setup.of(validated(options, Options)).task(brief, text)  # a bad call starts no download
        return with_open_models(self._models, options)


def _no_verdicts(language: Language) -> Report:
    warning = Message("server.verify.unfinished")
    return plain(Report(passed=False, requirements=(), warnings=(warning,)), language)


def _so_far(run_id: str, language: Language) -> Result:
    """A run reaches the journal only once it has its turn and its models."""
    if open_journal().entry(run_id):
        return show(run_id)
    nothing = no_result(run_id).but(
        summary=Message("server.mcp.reply.not_begun"),
        headline=Message("server.mcp.reply.not_passed"),
        language=language,
    )
    return plain(nothing, language)
