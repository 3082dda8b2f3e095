"""How far a text lies from each candidate's texts, by yardsticks that are never fitted.

A method's scores only rank the candidates, and can be high for a text in another genre or
language. Nor would its own distances do: whatever was fitted on the known texts treats them
differently from a new text.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from forensics_core.arrays import Floats, Ints, bounds_of
from forensics_core.distance.sparse import overlap
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.dictionaries import Dictionaries

Yardstick = Callable[[Batch], Dictionaries]


def vocabulary(texts: Batch) -> Dictionaries:
    """Counts of the case-folded words."""
    return Dictionaries.count(texts.words, lambda t: (t.vocabulary.keys[t.ids], t.bounds))


def form(texts: Batch) -> Dictionaries:
    """Counts of marks, and of words with no capital, with a leading one, and in capitals."""
    tokens = texts.texts((), punctuation=True).tokens
    codes, edges = tokens.vocabulary.spellings
    first, last = (np.char.isupper(codes[at].view("U1")) for at in (edges[:-1], edges[1:] - 2))
    kinds = (1 + first + (first & last & (np.diff(edges) > 2))).astype(np.uint64)
    kinds[tokens.vocabulary.word_count :] = 0
    return Dictionaries.count(tokens, lambda t: (kinds[t.ids], t.bounds))


@dataclass(frozen=True, eq=False)
class Likeness:
    """One less the mean Bhattacharyya coefficient of some frequencies with an author's texts."""

    yardstick: Yardstick
    centres: Dictionaries

    @staticmethod
    def of(yardstick: Yardstick, known: Batch, labels: Ints) -> "Likeness":
        roots = _roots(yardstick(known))
        width = len(roots.table)
        cells, places = np.unique(
            np.repeat(labels * width, roots.sizes) + roots.ids, return_inverse=True
        )
        authors, ids = np.divmod(cells, width)
        means = np.bincount(places, roots.values) / np.bincount(labels)[authors]
        bounds = bounds_of(np.bincount(authors))
        centres = Dictionaries(ids.astype(np.int32), means.astype(np.float32), bounds, roots.table)
        return Likeness(yardstick, centres)

    def distances(self, texts: Batch) -> Floats:
        """A row for each text and a column for each author."""
        return 1 - overlap(_roots(self.yardstick(texts)), self.centres).astype(np.float64)


def _roots(counts: Dictionaries) -> Dictionaries:
    return counts.weighted(np.sqrt(counts.values / counts.each(counts.sums())))
