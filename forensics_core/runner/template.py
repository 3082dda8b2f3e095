"""A commented task file to start from."""

import json
import os
from pathlib import Path

from forensics_core.errors import InputError
from forensics_core.registry.registry import Registry
from forensics_core.settings import Setting, fields_of

_SELECT = """\
# To take only some senders or dates from the texts under one of the keys above:
# [select.{key}]
# senders = ["Ann Lee"]
# before = 2021-03-01
"""
_RECIPE = """\
# A method of your own; add "mine" to `methods` to use it. A list of values tries each.
# [method.mine]
# extends = "auto"
# penalty = [0.01, 0.1]
"""


def init(
    path: str | os.PathLike[str] = "task.toml",
    task: str = "attribute",
    *,
    registry: Registry | None = None,
) -> Path:
    """Write a commented task file, or task.toml in a folder. An existing file is never replaced."""
    text = template(task, registry or Registry())
    file = Path(path) / "task.toml" if Path(path).is_dir() else Path(path)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise InputError(f"Cannot write '{file}': {error.strerror}. Give another path.") from None
    return file


def template(task: str, registry: Registry) -> str:
    fields = fields_of(registry.task(task).settings).values()
    lines = [
        f"# {registry.component('task', task).description}",
        "# Run this file with: forensics run FILE. Paths are relative to this file.",
        f"task = {json.dumps(task)}\n",
        *(_entry(field) for field in fields if not field.corpus and dict not in field.types),
        "[corpus]",
        *(_entry(field) for field in fields if field.corpus),
        _SELECT.format(key=next((field.name for field in fields if field.corpus), "KEY")),
        _RECIPE,
    ]
    return "\n".join(lines)


def _entry(field: Setting) -> str:
    """A key under its help: switched on if the task needs it, or else with its default."""
    unset = field.required or field.default is None
    value = field.name if field.corpus else field.example if unset else field.default
    written = '""' if value is None else json.dumps(value, ensure_ascii=False, default=str)
    mark = "" if field.required or (field.corpus and field.basic) else "# "
    return f"# {field.help}\n" * bool(field.help) + f"{mark}{field.name} = {written}\n"
