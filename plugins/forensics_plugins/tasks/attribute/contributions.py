"""Each feature's real part in the margin between two candidates.

A rule's score is a constant less a weighted sum of distances, and a measure can split such a sum
over its features. A feature's share is what it adds to the text's margin beyond what it adds, on
average, to the margins of the two candidates' own texts. So a word that everyone uses earns
nothing by being there, and a word of the runner-up's counts by being absent.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from forensics_core import (
    Batch,
    Cache,
    Classifier,
    FittedView,
    Floats,
    Keys,
    KeyTable,
    among,
    blame,
    keys_of,
)

TYPICAL = 12
"""Known texts of each candidate, evenly spread, that stand for the average."""
MOST_TEXTS, SAMPLE = 6000, 3000
"""Beyond the first number of known texts, shares are estimated from the second."""


@dataclass(frozen=True)
class Term:
    """One feature of one view. Its share is in the units of the scores."""

    view: int
    key: int
    name: str | None
    share: float


@dataclass(frozen=True, eq=False)
class Contributions:
    classifier: Classifier
    _averages: Cache = field(default_factory=Cache)
    _names: dict[int, str] = field(default_factory=dict)

    def terms(
        self, text: Batch, distances: Floats, pair: Sequence[str], most: int
    ) -> tuple[list[Term], float]:
        """Each view's `most` strongest features for the first of the pair, and for the second.

        With them comes the weight of all features, listed or not, whichever way they point.
        """
        classifier = self.classifier
        authors = tuple(classifier.authors.index(author) for author in pair)
        best, rival = (classifier.model.weights(distances, author) for author in authors)
        if best is None or rival is None:
            return [], 0.0
        views, strong = {}, set[int]()
        for view, (space, weights) in enumerate(zip(classifier.spaces, best - rival, strict=True)):
            keys, shares = self._split(space, text, weights)
            if not len(keys):
                continue
            # With most rules the weights are the same for every text.
            make = partial(self._average, space, authors, weights)
            usual_keys, usual = self._averages.get((view, authors, weights.tobytes()), make)
            keys, shares = _summed(np.append(keys, usual_keys), np.append(shares, -usual))
            views[view] = keys, shares
            strong.update(*(keys[_highest(keys, sign * shares, most)].tolist() for sign in (1, -1)))
        # A word has one key in every view, so its lesser shares elsewhere come along.
        terms = []
        for view, (keys, shares) in views.items():
            some = among(keys, np.array(sorted(strong), np.uint64))
            for key, share in zip(keys[some].tolist(), shares[some].tolist(), strict=True):
                terms.append(Term(view, key, self._names.get(key), share))
        return terms, sum(float(np.abs(shares).sum()) for _, shares in views.values())

    def _average(
        self, space: FittedView, authors: Sequence[int], weights: Floats
    ) -> tuple[Keys, Floats]:
        """The shares of a text midway between the two authors' own."""
        known, lengths = self.classifier.known, self.classifier.known.lengths
        own = [np.flatnonzero(self.classifier.labels == author) for author in authors]
        count = min(TYPICAL, *map(len, own))
        steps = 2 * np.arange(count) + 1
        # Spread by length, not by name, so that renaming files changes nothing.
        texts = [
            t[np.argsort(lengths[t], kind="stable")][steps * len(t) // (2 * count)] for t in own
        ]
        keys, shares = self._split(space, known[np.concatenate(texts)], weights)
        return _summed(keys, shares / (2 * count))

    def _thinned(self, weights: Floats) -> Floats:
        """Of very many known texts, a priority sample: its weighted sums are right on average."""
        if np.count_nonzero(weights) <= MOST_TEXTS:
            return weights
        priorities = np.abs(weights) / ((self.classifier.lots + 1) / 2**32)
        least = np.partition(priorities, -SAMPLE)[-SAMPLE]
        return np.where(priorities > least, np.sign(weights) * np.maximum(abs(weights), least), 0)

    def _split(self, space: FittedView, texts: Batch, weights: Floats) -> tuple[Keys, Floats]:
        explained = None
        if len(used := np.flatnonzero(weights := self._thinned(weights))):
            rows, columns = space.profiles(texts), space.profiles(self.classifier.known[used])
            with blame(space.measure.component, f"'{texts.names[0]}'"):
                explained = space.measure.worker.explain(rows, columns, weights[used])
        features, shares = explained or ((), ())
        if not (isinstance(features, np.ndarray) and features.dtype == np.uint64):
            names = list(map(str, features))
            features = keys_of(names)
            self._names.update(zip(features.tolist(), names, strict=True))
        return features, np.asarray(shares, np.float64)


def _summed(keys: Keys, shares: Floats) -> tuple[Keys, Floats]:
    table = KeyTable()
    table.reserve(len(keys))
    numbers = table.add(keys)
    return table.keys, np.bincount(numbers, shares).astype(np.float64)


def _highest(keys: Keys, shares: Floats, most: int) -> list[int]:
    """Equal shares, to single precision, go in the order of their keys."""
    rounded = shares.astype(np.float32)
    least = np.partition(rounded, -most)[-most] if len(rounded) > most else rounded.min()
    some = np.flatnonzero(rounded >= least)
    return [int(at) for at in some[np.lexsort((keys[some], -rounded[some]))[:most]]]
