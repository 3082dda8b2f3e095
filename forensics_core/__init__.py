"""text-forensics: who wrote this text, which texts belong together, what was copied from where.

`__init__.pyi` lists every public name. Each is imported on first use, so that loading a plugin or
printing the command's help costs nothing. Each installed task is a function here too.
"""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_HOMES = {name: home for home, name in re.findall(r"(?m)^from (\S+) import (\w+) as \2$", _STUB)}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(__import__(_HOMES[name], fromlist=[name]), name)
    if name == "__all__":
        return __dir__()
    # Python asks here first for a submodule, too.
    free = name.isidentifier() and name[0] != "_" and not find_spec(f"{__name__}.{name}")
    if free and (task := _tasks().get(name)):
        return globals().setdefault(name, __getattr__("task_function")(task))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*_HOMES, *_tasks()})


def _tasks() -> dict[str, str]:
    """Each installed task, by the name of its function."""
    names = (task.name for task in __getattr__("Registry")().components("task"))
    return {name.replace("-", "_"): name for name in names}
