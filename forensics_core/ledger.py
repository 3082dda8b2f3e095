"""The list, in each output folder, of the files that the product wrote there."""

import json
from collections.abc import Callable
from os.path import islink, realpath
from pathlib import Path

from forensics_core.errors import InputError

LEDGER = ".forensics-files.json"


def inside(root: Path, name: str) -> Path:
    """A path within the folder. Results travel, so a name in them may not lead elsewhere."""
    path = root / name
    if (
        Path(realpath(path)) != Path(realpath(root), name)
        or Path(name).is_absolute()
        or islink(path)
    ):
        raise InputError(f"'{path}' is a link or leads out of '{root}'. Choose another folder.")
    return path


def ledger(root: Path) -> dict[str, str]:
    """The files that the product wrote in a folder, with their digests."""
    return listed((root / LEDGER).read_bytes)


def listed(read: Callable[[], bytes]) -> dict[str, str]:
    """What a ledger holds. Where it is missing or damaged, no file counts as the product's."""
    try:
        return dict(json.loads(read()))
    except (OSError, ValueError, TypeError, RecursionError):
        return {}
