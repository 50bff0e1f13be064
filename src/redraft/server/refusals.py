"""Errors as responses. Every route uses OpenAI's shape, so that a client learns only one.

They are in English unless the request has `?language=zh`, which the page adds for its reader.
The page also sends `Redraft-Reader: editor`, and gets them in an editor's words.
"""

import json
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from redraft.errors import InputError, ModelError, RedraftError
from redraft.files.settings import NOT_BLANK
from redraft.messages import Language, Message, worded
from redraft.runs.journal import RunEntry
from redraft.runs.queue_store import QueueStore
from redraft.server.page.wording import for_editor

BUG = Message("page.bug")
_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "5"},
    502: {"X-Should-Retry": "false"},  # read by OpenAI's clients; the model was retried already
}
# What a person can get wrong on the page. Other fields and faults are only a program's.
_LABELLED = ("added", "checks", "max", "max_revisions", "min", "sources")
_COMPLAINTS = ("greater_than_equal", "less_than_equal", "int_from_float", "too_long")


class Fault(BaseModel):
    message: str
    type: str
    param: str | None
    code: str


class Problem(BaseModel):
    error: Fault


class RefusalError(RedraftError):
    def __init__(self, status: int, code: str, message: str, param: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.param = status, code, param

    @property
    def body(self) -> bytes:
        return self.body_in("en")

    def body_in(self, language: Language) -> bytes:
        usual = "server_error" if self.status >= 500 else "invalid_request_error"
        kind, message = _TYPES.get(self.status, usual), worded(self.message, language)
        fault = {"message": message, "type": kind, "param": self.param, "code": self.code}
        return json.dumps({"error": fault}).encode()  # in ASCII: it may quote a lone surrogate

    def response(self) -> Response:
        return _ErrorResponse(self)


class _ErrorResponse(Response):
    """It is worded as it is sent, so that whoever refuses need not know the language."""

    def __init__(self, error: RefusalError) -> None:
        super().__init__(None, error.status, _HEADERS.get(error.status), "application/json")
        self._error = error

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, error = Request(scope), self._error
        if request.headers.get("Redraft-Reader") == "editor":
            error = RefusalError(error.status, error.code, for_editor(error.message), error.param)
        self.body = error.body_in("zh" if request.query_params.get("language") == "zh" else "en")
        self.headers["Content-Length"] = str(len(self.body))
        await super().__call__(scope, receive, send)


def no_such_run(run_id: str) -> RefusalError:
    message = Message("page.no_such_run", run=repr(run_id[:200]))
    return RefusalError(404, "run_not_found", message)


def known_run(store: QueueStore, run_id: str) -> RunEntry:
    if not (entry := store.entry(run_id)):
        raise no_such_run(run_id)
    return entry


def explain_errors(app: FastAPI) -> None:
    for kind in (RedraftError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _respond)


async def _respond(request: Request, error: Exception) -> Response:
    # OpenAI's clients expect 400 where the rest of the API says 422.
    response = refusal_of(error, 400 if request.url.path.startswith("/v1/") else 422).response()
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def refusal_of(error: Exception, invalid: int) -> RefusalError:
    match error:
        case RefusalError():
            return error
        case RequestValidationError():
            return RefusalError(invalid, "invalid_request", *_first_complaint(error))
        case InputError():
            return RefusalError(invalid, "invalid_request", error.message)
        case ModelError():
            return RefusalError(502, "model_failed", error.message)
        case RedraftError():
            return RefusalError(503, "storage_failed", error.message)
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            return RefusalError(error.status_code, code, Message("page.http", why=error.detail))
    return RefusalError(500, "internal_error", BUG)


def _first_complaint(error: RequestValidationError) -> tuple[str, str | None]:
    first = error.errors()[0]
    kind, context, last = first["type"], first.get("ctx", {}), first["loc"][-1]
    path = ".".join(map(str, first["loc"][1:]))[:200]
    name = Message(f"page.field.{last}", path=path) if last in _LABELLED else path
    if kind == "json_invalid":
        return Message("page.invalid.json", why=context["error"], place=path), None
    if kind == "value_error":
        why = next(iter(context["error"].args), "")
        return Message("page.invalid.value", name=name, why=why) if path else why, path or None
    if not path:
        return Message("page.invalid.body"), None
    if kind in ("missing", "extra_forbidden"):
        return Message(f"page.invalid.{kind}", name=name), path
    if context.get("pattern") == NOT_BLANK:
        return Message("page.invalid.blank", name=name), path
    code = kind if kind in _COMPLAINTS else "other"
    limit = context.get("ge", context.get("le", context.get("max_length")))
    return Message(f"page.invalid.{code}", name=name, why=first["msg"], n=limit), path
