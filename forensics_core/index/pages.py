"""A file of arrays that is mapped into memory, and whose pages are checked as they are first used.

Each array starts on a page. A CRC-32 of every page follows the last, and the file is named after
the SHA-256 of that table, so the name vouches for every byte without all of them being read.
"""

import hashlib
import mmap
import os
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from forensics_core.arrays import Ints
from forensics_core.errors import InputError

PAGE = 4096
_CRC = np.dtype("<u4")


def damaged(path: Path, cause: str) -> InputError:
    return InputError(
        f"The index '{path.parent}' is damaged: '{path.name}' {cause}. "
        "Restore it from a copy, or add the texts to a new index."
    )


def write(stream: IO[bytes], arrays: Iterable[NDArray[Any]]) -> str:
    """Write the arrays and their checksums, and return the digest."""
    sums: list[int] = []
    for array in arrays:
        data = array.view(np.uint8).data
        whole = len(data) - len(data) % PAGE
        for part in (data[:whole], bytes(data[whole:]) + bytes(-len(data) % PAGE)):
            stream.write(part)
            sums += [zlib.crc32(part[at : at + PAGE]) for at in range(0, len(part), PAGE)]
    stream.write(table := np.array(sums, _CRC).tobytes())
    return hashlib.sha256(table).hexdigest()


class Pages:
    """`arrays` are unchecked: call `check` on the parts that an answer rests on, or use `read`."""

    def __init__(self, path: Path, digest: str, shapes: Mapping[str, tuple[str, int]]) -> None:
        self.path, self._first, pages = path, dict[str, int](), 0
        for name, (kind, length) in shapes.items():
            self._first[name] = pages
            pages += -(-length * np.dtype(kind).itemsize // PAGE)
        if not path.is_file():
            raise damaged(path, "is missing")
        with path.open("rb") as stream:
            self._opened = _signs(status := os.fstat(stream.fileno()))
            if status.st_size != pages * (PAGE + _CRC.itemsize):
                raise damaged(path, "has the wrong size")
            self._data = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        table = bytes(self._data[pages * PAGE :])
        if hashlib.sha256(table).hexdigest() != digest:
            raise damaged(path, "fails its checksum")
        self._sums, self._unchecked = np.frombuffer(table, _CRC), np.ones(pages, np.bool_)
        self.arrays: dict[str, NDArray[Any]] = {
            name: np.frombuffer(self._data, kind, length, self._first[name] * PAGE)
            for name, (kind, length) in shapes.items()
        }

    def untouched(self) -> bool:
        """Whether the file is, by its size and date, still the one whose pages were checked."""
        try:
            return _signs(self.path.stat()) == self._opened
        except OSError:
            return False

    def read(self, name: str, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        array = self.arrays[name]
        stop = len(array) if stop is None else stop
        self.check(name, np.array([start]), np.array([stop]))
        return array[start:stop]

    def check(self, name: str, starts: Ints, stops: Ints) -> None:
        """Make sure that these ranges of an array lie within it, and are as they were written."""
        if not len(starts):
            return
        array, starts, stops = self.arrays[name], starts.astype(np.int64), stops.astype(np.int64)
        if starts.min() < 0 or stops.max() > len(array) or (stops < starts).any():
            raise damaged(self.path, "points outside itself")
        each = PAGE // array.itemsize
        firsts, ends = starts // each, -(-stops // each)
        low, high = int(firsts.min()), int(ends.max())
        edges = np.bincount(firsts - low, minlength=high - low + 1) - np.bincount(ends - low)
        low, high = low + self._first[name], high + self._first[name]
        wanted = (edges.cumsum()[:-1] > 0) & self._unchecked[low:high]
        for page in (np.flatnonzero(wanted) + low).tolist():
            if zlib.crc32(self._data[page * PAGE : (page + 1) * PAGE]) != self._sums[page]:
                raise damaged(self.path, "fails its checksum")
            self._unchecked[page] = False


def _signs(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_ino, status.st_size, status.st_mtime_ns
