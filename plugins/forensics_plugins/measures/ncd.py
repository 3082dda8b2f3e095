"""The Normalized Compression Distance, right at any length.

    NCD(x, y) = (C(xy) - min(C(x), C(y))) / max(C(x), C(y))

A compressor cannot see past its window, and beyond it this formula puts a text at 0.99 from
itself. So a pair that does not fit is compared in blocks of half a window, taken at the same
relative places in both texts, and the distance is the mean over those pairs of blocks.

The formula also takes it that a second copy of a text costs nothing, and that a stream has no
fixed cost. Neither holds for bzip2. So there the distance is anchored: the saving from compressing
two texts together, S(x, y) = C(x) + C(y) - C(xy) less the cost of a stream, is set against what
a text saves with itself. For an ideal compressor that is C(x), and the two formulas agree.

    NCD(x, y) = 1 - S(x, y) / max(S(x, x), S(y, y))
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from forensics_core import Floats, Measure, Part

Compressor = Callable[[bytes], bytes]
SAFE_WINDOW = 32_000
"""Assumed for a compressor that states none."""
ROUNDING = 8
"""Bytes added to what a text saves with itself, so that chance bytes do not make two words near."""


@dataclass
class Ncd(Measure):
    """How little two texts gain from being compressed together.

    `blocks` is the most pairs of blocks compared for a pair that exceeds the window: "all"
    covers both texts, and "none" is the textbook formula at any length. `anchored` puts a text
    at 0 from itself; by default it is on for a compressor that is far from doing so.
    """

    compressor: Annotated[Compressor, Part("compressor", "zlib")]
    blocks: Annotated[int, Field(ge=1)] | Literal["all", "none"] = 12
    anchored: bool | None = None
    symmetric = True
    workers = "threads"

    def __post_init__(self) -> None:
        self.versions = getattr(self.compressor, "versions", {})
        self._alone: dict[tuple[int, int], int] = {}
        self._twice: dict[tuple[int, int], int] = {}
        if self.anchored is None:
            self.anchored = not getattr(self.compressor, "idempotent", True)

    def block(self, rows: list[bytes], columns: list[bytes]) -> Floats:
        # The longer text goes first: the distance is then symmetric, and the first is shared.
        seconds, once = defaultdict(list), dict[bytes, bytes]()
        for i, x in enumerate(rows):
            for j, y in enumerate(columns[: i + 1] if rows is columns else columns):
                for pair in self._pieces(x, y):
                    second, first = sorted(pair, key=lambda piece: (len(piece), piece))
                    # A block is held once, however many pairs of the tile it is in.
                    seconds[first].append((i, j, once.setdefault(second, second)))
        values = defaultdict(list)
        for first, wanted in seconds.items():
            together = self._after(first)
            for i, j, second in wanted:
                values[i, j].append(self._distance(first, second, together(second)))
        block = np.zeros((len(rows), len(columns)))
        for pair_of_texts, found in values.items():
            block[pair_of_texts] = fmean(found)
        return block + np.tril(block, -1).T if rows is columns else block

    def _distance(self, x: bytes, y: bytes, together: int) -> float:
        least, most = sorted((self._size(x), self._size(y)))
        if not self.anchored:
            return (together - least) / max(most, 1)
        if x == y:
            return 0.0 if x else 1.0
        stream = self._size(b"a")
        saved, own = least + most - together, max(self._saving(x), self._saving(y))
        return 1 - (saved - stream) / (max(own - stream, 0) + ROUNDING)

    def _saving(self, data: bytes) -> int:
        """2 C(x) - C(xx), computed once for each text or block."""
        key = (len(data), hash(data))
        if key not in self._twice:
            size = getattr(self.compressor, "window", SAFE_WINDOW) // 2
            # A text may be over half the window, if its partner is short. Its start stands for it.
            start = data[:size]
            share = 2 - self._after(start)(start) / max(self._size(start), 1)
            self._twice[key] = round(share * self._size(data))
        return self._twice[key]

    def _pieces(self, x: bytes, y: bytes) -> Iterator[tuple[bytes, bytes]]:
        window = getattr(self.compressor, "window", SAFE_WINDOW)
        if self.blocks == "none" or len(x) + len(y) <= window:
            yield x, y
            return
        size = window // 2
        count = -(-max(len(x), len(y)) // size)
        count = count if self.blocks == "all" else min(count, self.blocks)
        for place in range(count):
            yield _block(x, size, place, count), _block(y, size, place, count)

    def _size(self, data: bytes) -> int:
        """C(x), computed once for each text or block."""
        key = (len(data), hash(data))
        if key not in self._alone:
            self._alone[key] = len(self.compressor(data))
        return self._alone[key]

    def _after(self, first: bytes) -> Callable[[bytes], int]:
        if after := getattr(self.compressor, "after", None):
            return after(first)  # type: ignore[no-any-return]
        return lambda second: len(self.compressor(first + second))


def _block(text: bytes, size: int, place: int, count: int) -> bytes:
    """Of the evenly spaced blocks that cover a text, the one `place` of `count` steps along."""
    own = -(-len(text) // size)
    if own < 2:
        return text
    start = (2 * place + 1) * own // (2 * count) * (len(text) - size) // (own - 1)
    return text[start : start + size]
