"""What Redraft offers, found only through its public doors.

Each entry of the surface may have these lists of names:

    positional   in order; more may follow
    takes        what may be given
    needs        what must be given
    gives        what may come back
    always       what always comes back

A JSON field is its dotted path, and one of its fixed values is `path=value`.
"""

import asyncio
import dataclasses
import inspect
import os
import re
import subprocess
import sys
import typing
from importlib import import_module
from importlib.metadata import entry_points

import httpx2
import typer
from mcp import Client, StdioServerParameters
from pydantic import BaseModel
from typing_extensions import is_typeddict

import redraft

MODULES = (
    "redraft",
    "redraft.events",
    "redraft.hosts.agent_framework",
    "redraft.hosts.langgraph",
    "redraft.hosts.temporal",
)
COMMAND = [sys.executable, "-m", "redraft"]
UNUSED_MODEL = ["--model=openai:unused", "--base-url=http://unused.invalid/v1"]  # never called


def losses(released, current):
    """All that a user of `released` would miss in `current`."""
    lost = [f"{name} is gone" for name in released if name not in current]
    for name in released.keys() & current.keys():
        old, new = released[name], current[name]
        order = old.get("positional", [])
        if new.get("positional", [])[: len(order)] != order:
            lost.append(f"{name} no longer starts with {order}")
        for kind in ("takes", "gives", "always"):
            missing = set(old.get(kind, ())) - set(new.get(kind, ()))
            lost += [f"{name} lost {each} ({kind})" for each in missing]
        for each in set(new.get("needs", ())) - set(old.get("needs", ())):
            parent = each.rpartition(".")[0]
            if not parent or parent in old.get("takes", ()):  # a new object may need anything
                lost.append(f"{name} now needs {each}")
    return sorted(lost)


def entry(positional=(), **names):
    lists = {"positional": list(positional)} | {k: sorted(set(v)) for k, v in names.items()}
    return {kind: found for kind, found in lists.items() if found}


def python():
    found = {}
    for module in map(import_module, MODULES):
        found[module.__name__] = entry(gives=module.__all__)
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(value):
                found |= _class(path, value)
            elif callable(value):
                found[path] = _signature(value)
    # This is reached only as what a public name gives.
    found |= _class("redraft.stream()", type(redraft.stream("Tea.")), made_by_users=False)
    return found


def _class(path, kind, made_by_users=True):
    if is_typeddict(kind):
        return {path: entry(gives=kind.__annotations__, needs=kind.__required_keys__)}
    if issubclass(kind, BaseModel):
        takes, needs = _fields(kind.model_json_schema())
        return {path: entry(takes=takes, needs=needs)}
    members = {
        name: member
        for name, member in inspect.getmembers(kind, inspect.isfunction)
        if not name.startswith("_") or name in ("__iter__", "__aiter__")
    }
    found = {f"{path}.{name}": _signature(member, skip=1) for name, member in members.items()}
    if made_by_users:
        made = _signature(kind.__init__, skip=1) if inspect.isfunction(kind.__init__) else {}
        declared = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
        fields = [field.name for field in declared]
        bases = [base.__name__ for base in kind.__mro__ if issubclass(base, Exception)]
        found[path] = made | entry(gives=[*fields, *bases])
    return found


def _signature(function, skip=0):
    positional, takes, needs = [], [], []
    for parameter in list(inspect.signature(function).parameters.values())[skip:]:
        if parameter.kind is parameter.VAR_KEYWORD:
            for options in typing.get_args(typing.get_type_hints(function).get(parameter.name)):
                takes += options.__annotations__
                needs += options.__required_keys__
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            if parameter.kind is not parameter.KEYWORD_ONLY:
                positional.append(parameter.name)
            if parameter.kind is not parameter.POSITIONAL_ONLY:
                takes.append(parameter.name)
            if parameter.default is parameter.empty:
                needs.append(parameter.name)
    awaited = inspect.iscoroutinefunction(function)
    return entry(positional, takes=takes, needs=needs, gives=["awaitable" if awaited else "value"])


def _fields(schema, root=None, path="", within=()):
    """Every field of a JSON schema, and those that their object requires."""
    root = root or schema
    if reference := schema.get("$ref"):
        if reference in within:
            return set(), set()
        target = root
        for key in reference.split("/")[1:]:
            target = target[key]
        return _fields(target, root, path, (*within, reference))
    values = [schema["const"]] if "const" in schema else schema.get("enum", ())
    names, required = {f"{path}={value}" for value in values}, set()
    prefix = f"{path}." if path else ""
    parts = [(path, part) for key in ("anyOf", "oneOf", "allOf") for part in schema.get(key, ())]
    parts += [(path, schema.get(key)) for key in ("items", "additionalProperties")]
    parts += [(prefix + name, part) for name, part in schema.get("properties", {}).items()]
    names |= {prefix + name for name in schema.get("properties", ())}
    required |= {prefix + name for name in schema.get("required", ())}
    for at, part in parts:
        if isinstance(part, dict):
            more, more_required = _fields(part, root, at, within)
            names, required = names | more, required | more_required
    return names, required


def results():
    return {
        kind.__name__: entry(gives=_fields(kind.model_json_schema(mode="serialization"))[0])
        for kind in (redraft.Result, redraft.Report)
    }


def commands():
    (script,) = entry_points(group="console_scripts", name="redraft")
    held = vars(import_module(script.module)).values()
    root = typer.main.get_command(next(each for each in held if isinstance(each, typer.Typer)))
    found = {"redraft": _command(root)}
    return found | {f"redraft {name}": _command(each) for name, each in root.commands.items()}


def _command(command):
    positional, takes, needs = [], [], []
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            positional.append(parameter.name + ("..." if parameter.nargs == -1 else ""))
            name = positional[-1]
        else:
            spellings = [*parameter.opts, *parameter.secondary_opts]
            name = max(parameter.opts, key=len)
            takes += [each if parameter.is_flag else f"{each} VALUE" for each in spellings]
            takes += [f"{each} for {name}" for each in parameter.opts if each != name]
            takes += [f"{name} repeated"] if parameter.multiple else []
            takes += [f"${parameter.envvar}"] if parameter.envvar else []
        if parameter.required:
            needs.append(name.removesuffix("..."))
    return entry(positional, takes=takes, needs=needs)


def http():
    document, found = _openapi(), {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route, takes, needs = f"{method.upper()} {path}", set(), set()
            for parameter in operation.get("parameters", ()):
                name = f"{parameter['in']}:{parameter['name']}"
                takes |= {name} | _fields(parameter["schema"], document, name)[0]
                needs |= {name} if parameter.get("required") else set()
            body = operation.get("requestBody", {})
            needs |= {"a body"} if body.get("required") else set()
            for media, content in body.get("content", {}).items():
                names, required = _fields(content.get("schema", {}), document)
                takes, needs = takes | names | {media}, needs | required
            found[route] = entry(takes=takes, needs=needs)
            for status, response in operation["responses"].items():
                gives, always = set(), set()
                for media, content in response.get("content", {}).items():
                    names, required = _fields(content.get("schema", {}), document)
                    gives, always = gives | names | {media}, always | required
                found[f"{route} {status}"] = entry(gives=gives, always=always)
    return found


def _openapi():
    serve = [*COMMAND, "serve", "--port=0", *UNUSED_MODEL]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", said)):
                line = server.stderr.readline()
                assert line, said
                said += line
            return httpx2.get(f"{address[0]}/openapi.json", timeout=120, trust_env=False).json()
        finally:
            server.kill()


def mcp():
    async def listed():
        arguments = [*COMMAND[1:], "mcp", *UNUSED_MODEL]
        server = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
        async with Client(server) as client:
            return (await client.list_tools()).tools

    found = {}
    for tool in asyncio.run(listed()):
        (takes, needs), (gives, always) = _fields(tool.input_schema), _fields(tool.output_schema)
        found[tool.name] = entry(takes=takes, needs=needs, gives=gives, always=always)
    return found


DOORS = {door.__name__: door for door in (python, results, commands, http, mcp)}
