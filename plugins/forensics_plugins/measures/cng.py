"""Kešelj's Common N-Grams distance.

A profile is a text's L most frequent n-grams with their relative frequencies. The distance is
the sum, over the n-grams of either profile, of (2 (f1 - f2) / (f1 + f2))². An n-gram that only
one profile holds adds 4, so all pairs follow from the sizes and the shared n-grams.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import Dictionaries, Floats, Keys, Measure, overlap, shares


@dataclass
class Cng(Measure):
    """Relative differences between the frequencies of each text's L commonest n-grams."""

    L: Annotated[int, Field(ge=1)] = 1000
    symmetric = True

    def block(self, rows: Dictionaries, columns: Dictionaries) -> Floats:
        x = self._profiles(rows)
        y = x if rows is columns else self._profiles(columns)
        block = np.add.outer(x.sizes.astype(np.float64), y.sizes)
        block -= overlap(x, y, "agreement")
        block *= 4
        return np.maximum(block, 0, out=block)

    def explain(
        self, rows: Dictionaries, columns: Dictionaries, weights: Floats
    ) -> tuple[Keys, Floats]:
        x = self._profiles(rows)
        return x.keys, shares(x, self._profiles(columns), 4 * weights, "agreement")

    def _profiles(self, counts: Dictionaries) -> Dictionaries:
        """Among equally frequent n-grams at rank L, the lower keys stay."""
        kept = np.ones(len(counts.ids), np.bool_)
        for start, end in pairwise(counts.bounds.tolist()):
            if end - start > self.L:
                own, keep = counts.values[start:end], kept[start:end]
                least = np.partition(own, -self.L)[-self.L]
                np.greater(own, least, out=keep)
                tied = np.flatnonzero(own == least)
                room = self.L - np.count_nonzero(keep)
                keys = counts.table.keys[counts.ids[start:end][tied]]
                keep[tied[np.argpartition(keys, room - 1)[:room]]] = True
        profiles = counts.where(kept)
        return profiles.weighted(profiles.values / profiles.each(counts.totals))
