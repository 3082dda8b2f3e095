"""The Fast Compression Distance (Cerra, Datcu and Reinartz, section 2).

Each text x has a dictionary D(x) of its words and recurring phrases (see `lzw.py`). Two texts
are near where their dictionaries share many entries:

    FCD(x, y) = 1 - |D(x) ∩ D(y)| / |D(x)|                      (the paper's equation 2)

A long y holds much of any D(x), so the longest known text attracts everything. The balanced
form divides by the geometric mean of |D(x)| and |D(y)| instead.
"""

from dataclasses import dataclass

import numpy as np

from forensics_core import Dictionaries, Floats, Ints, Keys, Measure, overlap, shares

STRIP = 1 << 15
"""Distances worked out at a time, which stay in the processor's cache."""


@dataclass
class Fcd(Measure):
    """The share of dictionary entries that two texts do not have in common."""

    balanced: bool = True

    def __post_init__(self) -> None:
        self.symmetric = self.balanced

    def block(self, rows: Dictionaries, columns: Dictionaries) -> Floats:
        x = _as_sets(rows)
        common = overlap(x, x if rows is columns else _as_sets(columns))
        return self.from_counts(common, rows.sizes, columns.sizes)

    def from_counts(self, common: Floats | Ints, x: Ints, y: Ints) -> Floats:
        """The distances, from each |D(x) ∩ D(y)| and the dictionaries' sizes."""
        block = np.empty(common.shape)
        for top in range(0, len(x), step := STRIP // max(len(y), 1) + 1):
            rows = slice(top, top + step)
            np.subtract(1, common[rows] / self._divisors(x[rows], y), out=block[rows])
        return block

    def explain(
        self, rows: Dictionaries, columns: Dictionaries, weights: Floats
    ) -> tuple[Keys, Floats]:
        one = np.ones(1, np.int64)  # A divisor is a row's factor times a column's.
        found = shares(
            _as_sets(rows), _as_sets(columns), weights / self._divisors(one, columns.sizes)[0]
        )
        return rows.keys, found / rows.each(self._divisors(rows.sizes, one)[:, 0])

    def _divisors(self, x: Ints, y: Ints) -> Floats:
        own, other = np.maximum(x, 1.0), np.maximum(y, 1.0)
        if not self.balanced:
            return np.repeat(own[:, None], len(y), axis=1)
        products = np.multiply.outer(own, other)
        return np.sqrt(products, out=products)


def _as_sets(dictionaries: Dictionaries) -> Dictionaries:
    """Counts play no part, whichever builder made the dictionaries."""
    if (dictionaries.values == 1).all():
        return dictionaries
    return dictionaries.weighted(np.ones_like(dictionaries.values))
