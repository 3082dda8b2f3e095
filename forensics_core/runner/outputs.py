"""Writes an output folder so that no one else's file is touched and no run is left half there.

A ledger lists the files that the product wrote, with their SHA-256. New files are first written
to a staging folder. One rename marks that complete, and from then on whoever next opens the
folder finishes moving them into place.
"""

import errno
import hashlib
import itertools
import json
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.corpus.limits import MAX_FOLDER_DEPTH
from forensics_core.errors import InputError
from forensics_core.ledger import LEDGER, inside, ledger

_CLOSE = "Close any program that has a result open"
_STAGING, _READY, _LOCK = ".forensics-staging", ".forensics-ready", ".forensics-lock"


def check(root: Path, names: Iterable[str] = ("results.json", "task.toml", "report.html")) -> None:
    """Refuse, before any work, a folder that cannot be written or whose files must not go."""
    with _explained(root):
        _try_writing(root)
        settle(root)
        _refuse_foreign(root, names)
        if held := _held_open(root, ledger(root)):
            raise InputError(f"'{held}' cannot be replaced. {_CLOSE}, or choose another folder.")


def write(
    root: Path, contents: Mapping[str, str | Floats], *, keep: bool = False, archive: bool = False
) -> None:
    """Put these files in the folder. The earlier run's others go, unless `keep` is set.

    With `archive`, an earlier run that differs is first copied to a folder beside this one.
    """
    with _explained(root):
        _try_writing(root)
        settle(root)
        root.mkdir(parents=True, exist_ok=True)
        with _locked(root):
            _refuse_foreign(root, contents)
            _stage(root, contents, ledger(root) if keep else {})
            if held := _held_open(root, contents if keep else ledger(root)):
                _step_aside(root, held, keep)
            if archive and ledger(root) not in ({}, ledger(root / _STAGING)):
                _archive(root)
            with _uninterrupted():
                (root / _STAGING).rename(root / _READY)
                _move_in(root)


def settle(root: Path) -> None:
    """Finish the move of a run that was killed at the last moment."""
    with _explained(root):
        if (root / _READY).is_dir():
            with _locked(root):
                if (root / _READY).is_dir():
                    _move_in(root)


def _try_writing(root: Path) -> None:
    """Makes the folder and a file in it, and leaves neither behind."""
    if len(root.parts) > MAX_FOLDER_DEPTH:
        raise InputError(
            f"The output folder is nested past the limit of {MAX_FOLDER_DEPTH} levels. "
            "Choose another with --out."
        )
    new = [folder for folder in (root, *root.parents) if not os.path.isdir(folder)]
    for folder in filter(os.path.lexists, new):
        cause = "a file" if os.path.exists(folder) else "a link that leads nowhere"
        raise InputError(f"Cannot make the folder '{root}': {cause} is in the way. Choose another.")
    if not new:
        tempfile.TemporaryFile(dir=root, prefix=".forensics-").close()
        return
    # In a folder of its own, since another run may be making the real one.
    with tempfile.TemporaryDirectory(dir=new[-1].parent, prefix=".forensics-") as trial:
        Path(trial, root.relative_to(new[-1].parent)).mkdir(parents=True, exist_ok=True)


def _held_open(root: Path, names: Iterable[str]) -> Path | None:
    """A file that cannot be replaced. Windows refuses while a spreadsheet has it open."""
    for path in filter(Path.is_file, (inside(root, name) for name in names)):
        try:
            os.replace(path, path)
        except PermissionError:
            return path
    return None


def _step_aside(root: Path, held: Path, redrawn: bool) -> None:
    """Neither mix the new results with the old nor lose them."""
    if redrawn:
        shutil.rmtree(root / _STAGING)
        raise InputError(f"'{held}' cannot be replaced. {_CLOSE}, and try again.")
    (root / _STAGING).rename(other := _beside(root, time.time()))
    raise InputError(
        f"'{held}' cannot be replaced, so the earlier results stay in '{root}' and the new ones "
        f"are in '{other}'. {_CLOSE} before the next run."
    )


def _archive(root: Path) -> None:
    """Beside the folder and not in it, so that the paths in its task.toml stay true."""
    other = _beside(root, (root / LEDGER).stat().st_mtime)
    for name in (LEDGER, *ledger(root)):
        if (path := inside(root, name)).is_file():
            (other / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, other / name)
    print(f"The results that were in {root} are kept in {other}", file=sys.stderr)


def _beside(root: Path, moment: float) -> Path:
    stem = f"{os.path.abspath(root)}-{time.strftime('%Y-%m-%d-%H%M%S', time.localtime(moment))}"
    names = (f"{stem}-{number}" if number > 1 else stem for number in itertools.count(1))
    free = Path(next(name for name in names if not os.path.lexists(name)))
    return root.with_name(free.name) if root.name not in ("", "..") else free


@contextmanager
def _explained(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedies = {errno.ENOSPC: "Make room", errno.ENAMETOOLONG: "Shorten its name"}
        remedy = remedies.get(error.errno or 0, f"Check its permissions. {_CLOSE}")
        raise InputError(
            f"Cannot write in '{root}': {error.strerror or error}. {remedy}, or choose another "
            "folder with --out."
        ) from None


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
        (staging / LEDGER).write_text(json.dumps(digests, indent=1), encoding="utf-8")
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
