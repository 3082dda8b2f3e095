"""A task's settings as the controls of a form, and the filled form as keys.

Only what a control offers is ever taken from a form. Nothing that names a file or code has one.
"""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from forensics_core.errors import unknown
from forensics_core.registry.registry import Registry
from forensics_core.runner.taskfile import value_of
from forensics_core.settings import Setting, Settings, fields_of

Form = Mapping[str, list[str]]
READING = ("encoding", "text_column", "author_column", "keep_gutenberg")
"""These belong to the case, since they decide which texts it has."""
_NEVER = ("plugins", "disable_plugins", "skip_unreadable")
_PATHS = ("_file", "_files", "_folder", "_folders", "_path", "_paths")
_PLAIN = {bool, int, float, str, list, Literal}


class Control(NamedTuple):
    field: Setting
    kind: str
    """One of check, menu, methods, lines and text."""
    values: list[str]


def reading(form: Form) -> list[Control]:
    return [_control(fields_of(Settings)[name], form) for name in READING]


def controls(settings: type[Settings], form: Form) -> Iterator[Control]:
    """With the values of a filled form, or else the defaults."""
    for name, field in fields_of(settings).items():
        path = f"_{name}".endswith(_PATHS) or "Path" in str(field.annotation)
        # A table is offered, as on the command line, only if it can be written as lines.
        plain = _PLAIN.issuperset(field.types) or (field.types == (dict,) and field.flags)
        if plain and not (field.corpus or path or name in (*READING, *_NEVER)):
            yield _control(field, form)


def _control(field: Setting, form: Form) -> Control:
    kind = "text"
    if field.name == "methods":
        kind = "methods"
    elif bool in field.types and field.default is not None:
        kind = "check"
    elif {*field.types} <= {Literal, bool}:
        kind = "menu"
    elif {list, dict} & {*field.types}:
        kind = "lines"
    usual: list[str] = []
    if kind == "methods":
        usual = [name for name in field.default if isinstance(name, str)]
    elif kind == "check" and field.default and not field.required:
        usual = ["true" if field.default is True else str(field.default)]
    return Control(field, kind, form.get(f"key.{field.name}", usual))


def methods(registry: Registry) -> dict[str, str]:
    """A measure's description would import it, and the page would be slow to open."""
    named = {c.name: c.description for c in registry.components("method")}
    return named | {c.name: "" for c in registry.components("measure") if c.name not in named}


def keys(filled: list[Control], registry: Registry) -> dict[str, Any]:
    """As a task file has them. An empty control leaves the default."""
    given: dict[str, Any] = {}
    for field, kind, typed in filled:
        values = [line.strip() for text in typed for line in text.splitlines() if line.strip()]
        if kind == "check":  # A value typed beside the box stands in its place.
            given[field.name] = values[-1] if {*values} - {"true"} else bool(values)
        elif kind == "methods" and values:
            for name in set(values) - (offered := methods(registry)).keys():
                raise unknown("method", name, offered)
            given[field.name] = sorted(values, key=lambda name: name not in field.default)
        elif len(values) == 1 and {int, Literal} & {*field.types} and values[0].isdecimal():
            given[field.name] = values[0] if values[0] in field.choices else int(values[0][:99])
        elif values:
            given[field.name] = values if kind == "lines" else values[0]
        if field.name in given:
            value_of(field, given[field.name])
    return given
