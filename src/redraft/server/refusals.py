"""Errors as responses. Every route uses OpenAI's shape, so that a client learns only one."""

import json
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from redraft.errors import InputError, ModelError, RedraftError
from redraft.files.settings import NOT_BLANK
from redraft.runs.journal import RunEntry
from redraft.runs.queue_store import QueueStore

BUG = "Redraft has a bug. The server's log shows where."
_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "5"},
    502: {"X-Should-Retry": "false"},  # read by OpenAI's clients; the model was retried already
}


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
        usual = "server_error" if self.status >= 500 else "invalid_request_error"
        kind = _TYPES.get(self.status, usual)
        fault = {"message": str(self), "type": kind, "param": self.param, "code": self.code}
        return json.dumps({"error": fault}).encode()  # in ASCII: it may quote a lone surrogate

    def response(self) -> Response:
        return Response(self.body, self.status, _HEADERS.get(self.status), "application/json")


def no_such_run(run_id: str) -> RefusalError:
    message = f"There is no run {run_id[:200]!r}. GET /api/runs lists them."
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
            return RefusalError(invalid, "invalid_request", str(error))
        case ModelError():
            return RefusalError(502, "model_failed", str(error))
        case RedraftError():
            return RefusalError(503, "storage_failed", str(error))
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            return RefusalError(error.status_code, code, str(error.detail))
    return RefusalError(500, "internal_error", BUG)


def _first_complaint(error: RequestValidationError) -> tuple[str, str | None]:
    first = error.errors()[0]
    name = ".".join(map(str, first["loc"][1:]))[:200]
    if first["type"] == "json_invalid":
        return f"The body is not JSON: {first['ctx']['error']}, at character {name}.", None
    if first["type"] == "value_error":
        message = first["msg"].removeprefix("Value error, ")
        return f"{name}: {message}" if name else message, name or None
    if not name:
        return "The body should be a JSON object, with Content-Type: application/json.", None
    if first["type"] == "missing":
        return f"{name} is missing. Add it.", name
    if first["type"] == "extra_forbidden":
        return f"A request cannot set {name}. /openapi.json lists what it can.", name
    if first.get("ctx", {}).get("pattern") == NOT_BLANK:
        return f"{name} cannot be blank. Give words, or leave it out.", name
    return f"{name}: {first['msg']}.", name
