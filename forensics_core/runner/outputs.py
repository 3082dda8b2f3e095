"""Writes an output folder so that no one else's file is touched and no run is left half there.

A ledger lists the files that the product wrote, with their SHA-256. New files are first written
to a staging folder. One rename marks that complete, and from then on whoever next opens the
folder finishes moving them into place.
"""

import hashlib
import json
import os
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.errors import InputError
from forensics_core.ledger import LEDGER, inside, ledger

_STAGING, _READY, _LOCK = ".forensics-staging", ".forensics-ready", ".forensics-lock"


def check(root: Path, names: Iterable[str] = ("results.json", "task.toml", "report.html")) -> None:
    """Refuse a folder in which one of these names is a file that the product must not replace."""
    if any(folder.exists() and not folder.is_dir() for folder in (root, *root.parents)):
        raise InputError(f"Cannot make the folder '{root}': a file is in the way. Choose another.")
    settle(root)
    _refuse_foreign(root, names)


def write(root: Path, contents: Mapping[str, str | Floats], *, keep: bool = False) -> None:
    """Put these files in the folder. The earlier run's others go, unless `keep` is set."""
    check(root, ())
    try:
        root.mkdir(parents=True, exist_ok=True)
        with _locked(root):
            _refuse_foreign(root, contents)
            _stage(root, contents, ledger(root) if keep else {})
            with _uninterrupted():
                (root / _STAGING).rename(root / _READY)
                _move_in(root)
    except PermissionError as error:
        raise InputError(
            f"Cannot write '{error.filename}': {error.strerror}. Close it if a program has it "
            "open, or choose another folder with --out."
        ) from None


def settle(root: Path) -> None:
    """Finish the move of a run that was killed at the last moment."""
    if (root / _READY).is_dir():
        with _locked(root):
            if (root / _READY).is_dir():
                _move_in(root)


def _refuse_foreign(root: Path, names: Iterable[str]) -> None:
    ours = ledger(root)
    for name in names:
        path = inside(root, name)
        blocked = next((p for p in path.parents if p.is_file()), None)
        if blocked or (path.exists() and _digest(path) != ours.get(name)):
            cause = "was changed after it was written" if name in ours else "is not from a run"
            raise InputError(
                f"'{blocked or path}' {cause}, and would be overwritten. "
                "Move it, or choose another folder with --out."
            )


def _stage(root: Path, contents: Mapping[str, str | Floats], digests: dict[str, str]) -> None:
    staging = inside(root, _STAGING)
    shutil.rmtree(staging, ignore_errors=True)
    try:
        for name, content in contents.items():
            (path := staging / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                path.write_bytes(content.encode(errors="backslashreplace"))
            else:
                np.save(path, content, allow_pickle=False)
            digests[name] = _digest(path)
        (staging / LEDGER).write_text(json.dumps(digests, indent=1))
    except BaseException:
        shutil.rmtree(staging, ignore_errors=True)
        raise


def _move_in(root: Path) -> None:
    """Safe to repeat. The ledger goes last, so until then the old one says what is stale."""
    ready = inside(root, _READY)
    if (ready / LEDGER).exists():
        old, new = ledger(root), ledger(ready)
        for name in filter(lambda name: inside(ready, name).exists(), new):
            (path := inside(root, name)).parent.mkdir(parents=True, exist_ok=True)
            os.replace(ready / name, path)
        for name in old.keys() - new.keys():
            if _digest(path := inside(root, name)) == old[name]:
                path.unlink()
                with suppress(OSError):
                    if path.parent != root:
                        path.parent.rmdir()
        os.replace(ready / LEDGER, root / LEDGER)
    shutil.rmtree(ready)


def _digest(path: Path) -> str:
    if not path.is_file():
        return "not a file"
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(inside(root, _LOCK)):
        yield


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and a polite kill for the few renames."""
    held: list[int] = []
    main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if main else ()
    before = {n: signal.signal(n, lambda number, _: held.append(number)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for caught in held:
            signal.raise_signal(caught)
