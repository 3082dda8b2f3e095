"""The built-in tasks. Each folder declares its `Settings` and its `TASK` in `__init__.py`."""

from forensics_core import Register, hookimpl

FORENSICS_API = 1

NAMES = (
    "attribute",
    "verify",
    "evaluate",
    "cluster",
    "rolling",
    "reuse",
    "classroom",
    "distances",
    "features",
    "contrast",
)


@hookimpl
def register_tasks(register: Register) -> None:
    for name in NAMES:
        register(name, f"{__name__}.{name}:TASK")
