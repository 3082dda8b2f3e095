"""Keeps a slow block's finished tiles in the output folder, so that a second run goes on from them.

A journal holds distances only. Its name is a digest of everything that they depend on, and each
record is a tile's number, its distances and a CRC-32: a torn or damaged record is computed again.
"""

import hashlib
import json
import os
import shutil
import struct
import sys
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.ledger import inside
from forensics_core.profiles.batch import Batch
from forensics_core.registry.recipes import View
from forensics_core.registry.registry import Registry
from forensics_core.runtime import warn

FOLDER = ".forensics-resume"
PATIENCE = 1.0
"""A run that ends within this many seconds writes no journal."""
_WORD = struct.Struct("<I")


@dataclass(frozen=True)
class Journals:
    """One run's journals."""

    out: Path
    started: float = field(default_factory=time.monotonic)

    @property
    def folder(self) -> Path:
        return inside(self.out, FOLDER)

    def clear(self) -> None:
        shutil.rmtree(self.out / FOLDER, ignore_errors=True)  # It follows no link.


def journals_in(out: Path, registry: Registry) -> Journals | None:
    """None where components came from a script: nothing would tell that they were changed."""
    return Journals(out) if all(p.version or p.sha256 for p in registry.providers) else None


def can_resume(out: Path) -> bool:
    """Whether a run left finished tiles in this output folder."""
    return any((out / FOLDER).glob("*.tiles"))


def identity(view: View, known: Batch, rows: Batch, columns: Batch) -> object:
    """All that the distances from rows to columns depend on, in a view fitted on known texts."""
    pipeline = known.pipeline
    texts = [b.own.get("digest", partial(_digest, b)) for b in (known, rows, columns)]
    plugins = [(p.plugin, p.distribution, p.version, p.sha256) for p in pipeline.registry.providers]
    software = [plugins, pipeline.versions(), np.__version__, sys.version]
    return [view.plain(), pipeline.language, texts, rows is columns, software]


def _digest(batch: Batch) -> str:
    texts = (document.text.encode(errors="surrogatepass") for document in batch)
    return hashlib.sha256(b"".join(hashlib.sha256(text).digest() for text in texts)).hexdigest()


@dataclass(eq=False)
class Journal:
    """One block's tiles. `identity` says what its distances are of; `sizes` counts their cells."""

    journals: Journals
    identity: Callable[[], object]
    sizes: Sequence[int]
    _waiting: list[bytes] = field(default_factory=list)
    _failed: bool = False

    def replay(self) -> Iterator[tuple[int, Floats]]:
        """The sound records. What follows them is cut off, so that new ones can be read later."""
        if not self.journals.folder.is_dir() or not self._path.is_file():
            return
        with self._path.open("r+b") as stream:
            sound = 0
            while len(head := stream.read(_WORD.size)) == _WORD.size:
                (number,) = _WORD.unpack(head)
                cells = stream.read(8 * self.sizes[number]) if number < len(self.sizes) else b""
                if not cells or stream.read(_WORD.size) != self._seal(head + cells):
                    break
                sound = stream.tell()
                yield number, np.frombuffer(cells, "<f8")
            stream.truncate(sound)

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)

    def record(self, number: int, block: Floats) -> None:
        if self._failed:
            return
        self._waiting.append(_WORD.pack(number) + block.astype("<f8").tobytes())
        if time.monotonic() - self.journals.started < PATIENCE:
            return
        try:
            self._append(b"".join(record + self._seal(record) for record in self._waiting))
        except OSError as error:
            self._failed = True
            with suppress(OSError):  # Leave the room to the results.
                self.discard()
            warn("resume", f"Could not keep this run's progress on disk: {error.strerror}.")
        self._waiting.clear()

    def _append(self, data: bytes) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("ab") as stream:
            stream.write(data)

    def _seal(self, record: bytes) -> bytes:
        return _WORD.pack(zlib.crc32(record, zlib.crc32(os.fsencode(self._path.name))))

    @cached_property
    def _path(self) -> Path:
        facts = [self.identity(), list(self.sizes)]
        key = hashlib.sha256(json.dumps(facts, sort_keys=True, default=repr).encode()).hexdigest()
        return inside(self.journals.out, f"{FOLDER}/{key}.tiles")
