"""A task's command, made from its settings."""

from collections.abc import Iterator
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import typer

from forensics_core.cli.commands import carried_out
from forensics_core.registry.registry import Registry
from forensics_core.settings import Setting, fields_of

_KEY, _PLACED = "key_", "placed_"
"""Before each parameter's name, so that none clashes with the options of a run."""


def task_command(name: str, registry: Registry) -> typer.Typer:
    settings = registry.task(name).settings
    # A table has an option only if it names a flag, and its `convert` then gets a list.
    fields = {k: f for k, f in fields_of(settings).items() if f.flags or dict not in f.types}

    def keys(**arguments: Any) -> dict[str, Any]:
        given, corpus = {}, {}
        for key, field in fields.items():
            value = arguments.get(_KEY + key)
            if field.corpus and (path := value or arguments.get(_PLACED + key)):
                corpus[key] = path
            elif value is not None and value != []:
                given[key] = _listed(field, value) if list in field.types else value
        return {"task": name, **given, "corpus": settings.arguments(corpus)}

    parameters = [parameter for field in fields.values() for parameter in _parameters(field)]
    vars(keys)["__signature__"] = Signature(parameters)
    keys.__doc__ = registry.component("task", name).description
    return carried_out(keys)


def _parameters(field: Setting) -> Iterator[Parameter]:
    """A corpus that may be left out can be given by its place or by its name."""
    flag = "--" + field.name.replace("_", "-")
    default = Parameter.empty if field.required else None
    if field.corpus and not field.option:
        name = field.name.upper()
        argument = typer.Argument(metavar=name, help=field.help)
        yield _parameter(_PLACED + field.name, Path, argument, default)
        if not field.required:
            option = typer.Option(flag, help=f"The same as {name}.")
            yield _parameter(_KEY + field.name, Path, option, None)
        return
    kind = _kind(field)
    if kind is bool:
        flag += f"/--no-{flag[2:]}" * (field.default is not False)
    choices = "|".join(map(str, field.choices)) if len(field.types) == 1 else ""
    text = field.help + " Repeat it for several." * (list in field.types) + _default(field)
    option = typer.Option(
        *field.flags or [flag],
        help=text,
        metavar="TEXT" if list in field.types else choices or None,
    )
    yield _parameter(_KEY + field.name, kind, option, default)


def _parameter(name: str, kind: Any, how: Any, default: Any) -> Parameter:
    kind = kind if default is Parameter.empty else kind | None
    annotation: Any = Annotated[kind, how]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _kind(field: Setting) -> Any:
    """What the command line parses. Anything else arrives as a string, and is checked later."""
    if field.corpus:
        return Path
    if list in field.types or dict in field.types:
        return list[str]
    plain = len(field.types) == 1 and field.types[0] in (bool, int, float, Path)
    return field.types[0] if plain else str


def _default(field: Setting) -> str:
    if field.required or not field.default:
        return ""
    value = ", ".join(map(str, field.default)) if list in field.types else field.default
    return f" By default {'on' if value is True else value}."


def _listed(field: Setting, values: list[str]) -> Any:
    if int in field.types and len(values) == 1 and values[0].isdecimal():
        return int(values[0])
    if field.name == "methods":
        return [name.strip() for value in values for name in value.split(",")]
    return values
