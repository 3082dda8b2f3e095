"""Which stored texts are worth a task's time. A text's shortlist depends on no other query."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from forensics_core.arrays import Ints, Keys, bounds_of
from forensics_core.documents import Document
from forensics_core.index.snapshot import Snapshot
from forensics_core.names import fold
from forensics_core.profiles import sampling
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.runtime import spread, tracked, warn

VOTES = 3
"""An author is as near as the mean of this many nearest texts."""
TEXTS_EACH = 40
WINDOW = 100
"""Words in a stretch of a questioned text; stretches overlap by half."""
RARE = 64
"""A key that more stored texts hold says little about where a passage came from."""
_WINDOWS_AT_ONCE = 1000


SHORTLIST = 10

WHOLE_TEXTS, WHOLE_CHARACTERS = 5000, 100_000_000
"""An index within both is used whole, unless the task sets `shortlist`."""

_KEYED_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Shortlister:
    """Chooses `count` authors or sources for each text, from an index too large to use whole."""

    snapshot: Snapshot
    count: int

    @staticmethod
    def of(snapshot: Snapshot, wanted: int | Literal["all"] | None) -> "Shortlister | None":
        """None where the index is to be used whole."""
        characters = sum(entry.characters for entry in snapshot.manifest.segments)
        small = len(snapshot) <= WHOLE_TEXTS and characters <= WHOLE_CHARACTERS
        if wanted == "all" or (small and wanted is None) or not snapshot.sizes.any():
            return None
        return Shortlister(snapshot, wanted or SHORTLIST)

    @property
    def account(self) -> dict[str, Any]:
        """What was searched, for the results."""
        manifest = self.snapshot.manifest
        facts = {"texts": len(self.snapshot), "shortlist": self.count}
        return {**facts, "checksum": manifest.checksum, "recipe": manifest.recipe.model_dump()}

    def candidates(self, questioned: Sequence[Document]) -> Iterator[tuple[int, ...]]:
        """For each text, the numbers of its nearest authors' texts."""
        finder = Candidates(self.snapshot, self.count)
        starts = range(0, len(questioned), _KEYED_AT_ONCE)
        for start in tracked(starts, "Searching the index", len(starts)):
            keys = self.snapshot.key_extractor.keys(questioned[start : start + _KEYED_AT_ONCE])
            yield from spread(finder.texts, keys)

    def sources(self, questioned: Sequence[Document]) -> list[Document]:
        """The stored texts from which any of these may have a passage."""
        snapshot = self.snapshot
        _ = snapshot.key_extractor
        found = spread(lambda text: sources(snapshot, text, self.count), questioned)
        numbers = set[int]().union(*tracked(found, "Searching the index", len(questioned)))
        # With no rare key in common anywhere, the search is still run, and finds nothing.
        numbers = numbers or {min(range(len(snapshot)), key=snapshot.names.__getitem__)}
        if len(numbers) < len(snapshot):
            warn(
                "shortlist",
                f"Searched the {len(numbers):,} of the index's {len(snapshot):,} texts that share "
                "most rare phrases with the questioned ones. A short or much reworded passage "
                'from another can be missed: shortlist = "all" searches every text.',
            )
        return snapshot.documents(numbers)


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
