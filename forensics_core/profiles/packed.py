"""The dictionaries of a very large batch, kept compressed in a third of the memory."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import zstandard

from forensics_core.arrays import Floats, Ints, bounds_of, take_rows
from forensics_core.profiles.dictionaries import Dictionaries
from forensics_core.profiles.keys import KeyTable
from forensics_core.runtime import spread


@dataclass(frozen=True, eq=False)
class _Part:
    """Some consecutive texts. Like bytes of their numbers lie together, which compresses best."""

    ids: bytes
    values: bytes
    counts: bool
    """Whether each value fits a byte."""

    @staticmethod
    def of(ids: Ints, values: Floats) -> "_Part":
        small = values.clip(0, 255).astype(np.uint8)
        counts = bool((small == values).all())
        planes = ids.astype("<i4", copy=False).view(np.uint8).reshape(-1, 4).T.tobytes()
        kept = small.tobytes() if counts else values.astype(np.float32).tobytes()
        # A copy, or the result would hold on to a buffer as large as the input.
        first, second = (bytes(memoryview(zstandard.compress(b, 1))) for b in (planes, kept))
        return _Part(first, second, counts)

    def opened(self) -> tuple[Ints, Floats]:
        planes = np.frombuffer(zstandard.decompress(self.ids), np.uint8).reshape(4, -1)
        ids = np.empty((planes.shape[1], 4), np.uint8)
        for place, plane in enumerate(planes):
            ids[:, place] = plane
        kind = np.uint8 if self.counts else np.float32
        return ids.view("<i4")[:, 0], np.frombuffer(zstandard.decompress(self.values), kind)


@dataclass(frozen=True, eq=False)
class Packed:
    """`take` unpacks some texts' `Dictionaries`; `only` selects texts without unpacking."""

    parts: list[_Part]
    firsts: Ints
    """The first text of each part, and then the number of texts."""
    bounds: Ints
    rows: Ints
    empty: Dictionaries
    """Has the table and whatever else the dictionaries carry."""

    @staticmethod
    def of(built: Iterable[Dictionaries]) -> "Packed":
        table, parts, sizes = KeyTable(), [], []
        for some in built:
            parts.append(_Part.of(table.add(some.table.keys)[some.ids], some.values))
            sizes.append(some.sizes)
        firsts, bounds = bounds_of(map(len, sizes)), bounds_of(np.concatenate(sizes))
        empty = replace(Dictionaries.gather([]), table=table)
        return Packed(parts, firsts, bounds, np.arange(firsts[-1]), empty)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, text: int) -> dict[int, float]:
        return self.take(np.array([text]))[0]

    def only(self, texts: Ints) -> "Packed":
        return replace(self, rows=self.rows[texts])

    def take(self, texts: Ints) -> Dictionaries:
        wanted, places = np.unique(self.rows[texts], return_inverse=True)
        bounds = bounds_of(np.diff(self.bounds)[wanted])
        ids, values = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.float32)
        cuts = np.searchsorted(wanted, self.firsts)

        def unpack(part: int) -> None:
            first, stop = self.firsts[part : part + 2]
            own = self.bounds[first : stop + 1] - self.bounds[first]
            rows, room = wanted[cuts[part] : cuts[part + 1]], bounds[cuts[part : part + 2]]
            for target, source in zip((ids, values), self.parts[part].opened(), strict=True):
                target[room[0] : room[1]] = take_rows(source, own, rows - first)

        list(spread(unpack, np.flatnonzero(np.diff(cuts)).tolist()))
        return replace(self.empty, ids=ids, values=values, bounds=bounds).take(places)
