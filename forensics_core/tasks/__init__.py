"""The questions that can be asked of a corpus.

Each task is a module with `Settings` (its keys), `run(case) -> Findings`, `tables(result)`,
which uses stored fields only, and a function of the task's name for Python callers.
"""

from importlib import import_module
from types import ModuleType

from forensics_core.errors import unknown

NAMES = ("attribute", "evaluate", "verify", "distances", "cluster", "rolling", "reuse", "features")


def check(name: object) -> None:
    if name not in NAMES:
        raise unknown("task", str(name), NAMES)


def module(name: object) -> ModuleType:
    check(name)
    return import_module(f"forensics_plugins.tasks.{name}.analysis")
