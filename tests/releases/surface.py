"""The public surface as a set of facts, one to a line, each of the form "owner: fact".

A later version keeps its promise if it has every fact of a release, and asks nothing more of the
owners that the release had.
"""

import inspect
from importlib import import_module

import typer

from rolltune.service.cli.main import app
from rolltune.service.settings import Settings

REQUIRES = ": requires "
_PACKAGES = "roll", "tuners", "service"


def surface(http, output):
    """`http` is a client of the REST API, and `output` a result of `tune`."""
    model = output.models[output.best_method]
    return {
        *_python(),
        *_returned("tune(...)", output, ["save", "trials", "models", *output.model_dump()]),
        *_returned("load_model(...)", model, ["decision_function", "predict", "threshold"]),
        *_command("rolltune", typer.main.get_command(app)),
        *(f"settings: has {name}" for name in Settings.model_fields),
        *_routes(http.get("/openapi.json").json()),
        *_methods(http.get("/v1/methods").json()["items"]),
        *(f"searchers: has {item['name']}" for item in http.get("/v1/searchers").json()["items"]),
    }


def breaks(released, today):
    """The facts that are gone, and the new demands on what the release had."""
    owners = {fact.partition(": ")[0] for fact in released}
    gone = {fact for fact in released - today if REQUIRES not in fact}
    demands = {f for f in today - released if REQUIRES in f and f.partition(": ")[0] in owners}
    return sorted([*(f"gone: {fact}" for fact in gone), *(f"new: {fact}" for fact in demands)])


def _python():
    for package in _PACKAGES:
        module = import_module(f"rolltune.{package}")
        for name in module.__all__:
            owner, value = f"{package}.{name}", getattr(module, name)
            yield f"{package}: has {name}"
            if not inspect.isclass(value):
                yield from _signature(owner, value)
                continue
            for base in value.__mro__[1:]:
                if not base.__name__.startswith("_") and base is not object:
                    yield f"{owner}: is a {base.__name__}"
            for member, function in own_methods(value).items():
                yield from _signature(f"{owner}.{member}", function)


def own_methods(cls):
    """The public methods that rolltune defines, the constructor among them."""
    return {
        name: function
        for name, function in inspect.getmembers(cls, inspect.isfunction)
        if function.__module__.startswith("rolltune.")
        and (not name.startswith("_") or name in ("__init__", "__enter__", "__exit__"))
    }


def _returned(owner, value, names):
    for name in names:
        if hasattr(value, name):
            yield f"{owner}: has {name}"
            member = getattr(value, name)
            if inspect.ismethod(member):
                yield from _signature(f"{owner}.{name}", member)


def _signature(owner, function):
    yield f"{owner}: can be called"
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters, start=1):
        name, kind = parameter.name, parameter.kind
        if kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{owner}: takes any {kind.description} arguments"
            continue
        if kind != parameter.KEYWORD_ONLY:
            yield f"{owner}: takes {name} as argument {position}"
        if kind != parameter.POSITIONAL_ONLY:
            yield f"{owner}: takes {name} by name"
        if parameter.default is parameter.empty:
            yield f"{owner}{REQUIRES}{name}"
        else:
            yield f"{owner}: {name} defaults to {parameter.default!r}"


def _command(owner, command):
    yield f"{owner}: can be run"
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    for parameter in command.params:
        names = [*parameter.opts, *parameter.secondary_opts]
        if parameter in arguments:
            names = [f"argument {arguments.index(parameter) + 1}"]
        for name in names:
            yield f"{owner}: takes {name} ({parameter.type_descriptor.annotation.__name__})"
        if parameter.required:
            yield f"{owner}{REQUIRES}{names[0]}"
        elif parameter.default is not None:
            yield f"{owner}: {names[0]} defaults to {parameter.default!r}"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _command(f"{owner} {name}", subcommand)


def _routes(openapi):
    schemas = openapi["components"]["schemas"]
    for path, operations in openapi["paths"].items():
        for verb, operation in operations.items():
            owner = f"{verb.upper()} {path}"
            yield f"{owner}: is named {operation['operationId']}"
            for parameter in operation.get("parameters", []):
                name = f"{parameter['in']} {parameter['name']}"
                yield from _schema(f"{owner} {name}", parameter["schema"], schemas, is_sent=True)
                if parameter["required"]:
                    yield f"{owner}{REQUIRES}{name}"
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                yield f"{owner}: takes {kind}"
                yield from _schema(f"{owner} body", body["schema"], schemas, is_sent=True)
            for status, answer in operation["responses"].items():
                if status.startswith("2"):
                    yield f"{owner}: answers {status}"
                    for kind, body in answer.get("content", {}).items():
                        yield f"{owner}: answers with {kind}"
                        schema = body.get("schema", {})
                        yield from _schema(f"{owner} answer", schema, schemas, is_sent=False)


def _schema(owner, schema, schemas, *, is_sent):
    """Schemas go by where they are used, since their own names are no promise."""
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    for form in [*schema.get("anyOf", []), *schema.get("oneOf", [])]:
        yield from _schema(owner, form, schemas, is_sent=is_sent)
    if "type" in schema and (is_sent or schema["type"] != "null"):
        yield f"{owner}: may be {schema['type']}"
    for value in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield f"{owner}: may be {value!r}"
    if is_sent and isinstance(schema.get("default"), str | int | float):
        yield f"{owner}: defaults to {schema['default']!r}"
    for name in schema.get("required", []) if is_sent else []:
        yield f"{owner}{REQUIRES}{name}"
    parts = {f".{name}": part for name, part in schema.get("properties", {}).items()}
    parts |= {"[]": schema.get("items"), "{}": schema.get("additionalProperties")}
    for suffix, part in parts.items():
        if isinstance(part, dict):
            yield from _schema(owner + suffix, part, schemas, is_sent=is_sent)


def _methods(methods):
    for method in methods:
        owner = f"method {method['name']}"
        yield f"{owner}: has the scorer {method['scorer']}"
        yield from (f"{owner}: is in the set {name}" for name in method["sets"])
        yield from (f"{owner}: has the parameter {name}" for name in method["space"])
