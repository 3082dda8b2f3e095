"""What the known texts say about each key's relative frequency, in one pass over their entries."""

from dataclasses import dataclass

import numpy as np

from forensics_core import Dictionaries, Floats, Ints, kernel


@dataclass(frozen=True, eq=False)
class Frequencies:
    """Sums over the texts, for each key of their table and lastly for a key that is not in it."""

    holders: Floats
    roots: Floats
    totals: Floats
    squares: Floats

    @staticmethod
    def of(known: Dictionaries) -> "Frequencies":
        sums = np.zeros((len(known.table) + 1, 4))
        _add(known.ids, known.values, known.bounds, known.totals, sums)
        return Frequencies(*sums.T)


@kernel
def _add(ids: Ints, counts: Floats, bounds: Ints, lengths: Floats, sums: Floats) -> None:
    for text in range(len(bounds) - 1):
        for at in range(bounds[text], bounds[text + 1]):
            key, frequency = np.uint32(ids[at]), counts[at] / lengths[text]
            sums[key, 0] += 1
            sums[key, 1] += np.sqrt(frequency)
            sums[key, 2] += frequency
            sums[key, 3] += frequency * frequency
