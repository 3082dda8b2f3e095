"""Which stored texts are worth a task's time. A text's shortlist depends on no other query."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from forensics_core.arrays import Ints, Keys, bounds_of
from forensics_core.documents import Document
from forensics_core.index.snapshot import Snapshot
from forensics_core.names import fold
from forensics_core.profiles import sampling
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline

VOTES = 3
"""An author is as near as the mean of this many nearest texts."""
TEXTS_EACH = 40
WINDOW = 100
"""Words in a stretch of a questioned text; stretches overlap by half."""
RARE = 64
"""A key that more stored texts hold says little about where a passage came from."""
_WINDOWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Candidates:
    """Finds the authors nearest to a text. Every stored text must have an author."""

    snapshot: Snapshot
    count: int

    def texts(self, keys: Keys) -> tuple[int, ...]:
        """The numbers of the nearest authors' nearest texts."""
        order, bounds = self._by_author
        distances, sizes = self.snapshot.distances(keys)[order], np.diff(bounds)
        left, total = distances.copy(), np.zeros(len(sizes))
        for vote in range(VOTES):  # Each author's nearest text, then the next: no sort is needed.
            least = np.minimum.reduceat(left, bounds[:-1])
            total += np.where(vote < sizes, least, 0)
            tied = np.flatnonzero(left == np.repeat(least, sizes))
            left[tied[np.searchsorted(tied, bounds[:-1])]] = np.inf
        authors = np.argsort(total / np.minimum(sizes, VOTES), kind="stable")[: self.count]
        owned = (slice(bounds[author], bounds[author + 1]) for author in authors)
        chosen = [order[o][np.argsort(distances[o], kind="stable")[:TEXTS_EACH]] for o in owned]
        return tuple(np.sort(np.concatenate(chosen)).tolist())

    @cached_property
    def _by_author(self) -> tuple[Ints, Ints]:
        """The texts that have words, by author and then by name; and each author's bounds."""
        names, authors = self.snapshot.names, self.snapshot.authors
        folded = {author: fold(author or "") for author in set(authors)}
        usable = np.flatnonzero(self.snapshot.sizes).tolist()
        order = sorted(usable, key=lambda number: (folded[authors[number]], names[number]))
        sizes = Counter(folded[authors[number]] for number in order)
        return np.array(order, np.int64), bounds_of(sizes.values())


def sources(snapshot: Snapshot, document: Document, count: int) -> set[int]:
    """For each stretch of a text, the `count` stored texts that share most of its rare keys.

    A distance between whole texts would not notice one copied paragraph in a long one.
    """
    batch = Batch.of(Pipeline(snapshot.registry), [document])
    starts = range(0, max(int(batch.lengths[0]) - WINDOW // 2, 1), WINDOW // 2)
    windows = list(sampling.excerpts(batch, 0, [(start, start + WINDOW) for start in starts]))
    runs = (windows[at : at + _WINDOWS_AT_ONCE] for at in range(0, len(windows), _WINDOWS_AT_ONCE))
    return {number for run in runs for number in _likeliest(snapshot, run, count)}


def _likeliest(snapshot: Snapshot, windows: Sequence[Document], count: int) -> list[int]:
    from scipy.sparse import csr_array

    own = snapshot.key_extractor.dictionaries(windows)
    keys, places = np.unique(own.keys, return_inverse=True)
    rare, texts, holders = _rare_holders(snapshot, keys)
    # How unlikely it is that a text of that size is among the key's holders by chance.
    surprise = -np.log(-np.expm1(-holders[rare] * snapshot.sizes[texts] / snapshot.sizes.sum()))
    asked = csr_array((np.ones(len(places)), places, own.bounds), (len(windows), len(keys)))
    scores = asked @ csr_array((surprise, (rare, texts)), (len(keys), len(snapshot)))
    found = []
    for start, stop in pairwise(scores.indptr):
        row = scores.data[start:stop]
        least = np.partition(row, -count)[-count] if count < len(row) else 0
        found += scores.indices[start:stop][row >= least].tolist()
    return found


def _rare_holders(snapshot: Snapshot, keys: Keys) -> tuple[Ints, Ints, Ints]:
    """Pairs of a rare key's place and a text that holds it; and each key's number of holders."""
    spans = [segment.spans(keys) for segment in snapshot.segments]
    holders = np.sum([stops - starts for starts, stops in spans], axis=0)
    rare, places, texts = np.flatnonzero(holders <= RARE), [], []
    for segment, first, (starts, stops) in zip(
        snapshot.segments, snapshot.bounds[:-1], spans, strict=True
    ):
        places.append(np.repeat(rare, (stops - starts)[rare]))
        texts.append(first + segment.holders(starts[rare], stops[rare]))
    return np.concatenate(places), np.concatenate(texts), holders
