"""text-forensics: who wrote this text, which texts belong together, what was copied from where.

`__init__.pyi` lists every public name. Each is imported on first use, so that loading a plugin or
printing the command's help costs nothing.
"""

import re
from pathlib import Path
from typing import Any

_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_HOMES = {name: home for home, name in re.findall(r"(?m)^from (\S+) import (\w+) as \2$", _STUB)}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(__import__(_HOMES[name], fromlist=[name]), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
