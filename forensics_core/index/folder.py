"""An index's folder, changed so that it is whole at every moment.

A writer holds the lock, puts new segments on the disk, and then replaces the manifest by one
rename. Until then readers, who take no lock, see the old index. What no manifest lists is swept.
"""

import os
import re
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from numpy.typing import NDArray

from forensics_core.errors import InputError
from forensics_core.index import MANIFEST, manifest, pages
from forensics_core.index.manifest import Entry, Manifest
from forensics_core.index.segment import Segment
from forensics_core.ledger import inside

_LOCK = ".forensics-lock"
_SEGMENT = re.compile(r"[0-9a-f]{64}\.segment")
_DRAFT = re.compile(r"\.[0-9a-f]{16}\.draft")
_LARGEST_MANIFEST = 1 << 26


def read(root: Path) -> Manifest | None:
    """None where an index could be started: in a new or an empty folder."""
    with _explained(root, "read"):
        # Listed first: a writer makes the manifest before any other visible file.
        names = [n for n in os.listdir(root) if n[0] != "."] if root.is_dir() else []
        if (path := inside(root, MANIFEST)).is_file():
            with path.open("rb") as stream:
                return manifest.decoded(stream.read(_LARGEST_MANIFEST), path)
    if any(map(_SEGMENT.fullmatch, names)):
        raise pages.damaged(path, "is missing")
    if names or root.is_file():
        raise InputError(
            f"'{root}' is not an index, and is not empty. Name an index or a new folder first, "
            "and the texts after it."
        )
    return None


def open_segment(root: Path, entry: Entry) -> Segment:
    with _explained(root, "read"):
        return Segment(pages.Pages(_segment_path(root, entry.digest), entry.digest, entry.shapes))


@contextmanager
def writing(root: Path) -> Iterator[None]:
    """The right to write. A second writer waits here; a killed one's lock goes with it."""
    from filelock import FileLock, Timeout

    with _explained(root, "write"):
        root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(inside(root, _LOCK))
        try:
            lock.acquire(timeout=1)
        except Timeout:
            print("Waiting for another writer of the index to finish.", file=sys.stderr)
            lock.acquire()
        try:
            _sweep(root)
            try:
                yield
            finally:
                _sweep(root)
        finally:
            lock.release()


def put_segment(root: Path, arrays: Iterable[NDArray[Any]]) -> str:
    with _draft(root) as stream:
        digest = pages.write(stream, arrays)
    os.replace(stream.name, _segment_path(root, digest))
    return digest


def commit(root: Path, new: Manifest) -> None:
    with _draft(root) as stream:
        stream.write(new.encoded())
    _flush(root)
    os.replace(stream.name, inside(root, MANIFEST))
    _flush(root)


def _segment_path(root: Path, digest: str) -> Path:
    return inside(root, f"{digest}.segment")


@contextmanager
def _draft(root: Path) -> Iterator[IO[bytes]]:
    with (root / f".{secrets.token_hex(8)}.draft").open("xb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def _flush(root: Path) -> None:
    """Put the folder's renames on the disk, so that a power cut keeps their order."""
    if os.name == "posix":
        descriptor = os.open(root, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _sweep(root: Path) -> None:
    current = read(root)
    kept = {f"{entry.digest}.segment" for entry in current.segments} if current else set()
    for name in set(os.listdir(root)) - kept:
        if _SEGMENT.fullmatch(name) or _DRAFT.fullmatch(name):
            with suppress(OSError):  # Windows keeps a file that a reader has mapped.
                (root / name).unlink()


@contextmanager
def _explained(root: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot {verb} the index '{root}': {error.strerror or error}. "
            "Check the path, the permissions and the room on the disk, and try again."
        ) from error
