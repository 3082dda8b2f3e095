"""The one way from a method and labelled texts to scores, for every task that names authors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from forensics_core.arrays import Floats, Ints
from forensics_core.inference.classifier import Classifier
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.cache import Cache
from forensics_core.profiles.sampling import samples
from forensics_core.registry.recipes import Method
from forensics_core.runtime import tracked

PIECE_SIZES = (500, 2000, 8000)
"""In words. Each serves questioned texts of less than twice its size."""
LONGER = 4
"""Known texts are cut only where they are this many times as long as a piece."""
FAR_LONGER = 3
"""Known texts this many times as long as a questioned one are cut, if any size allows it."""
MOST_PIECES, MOST_WORDS = 2000, 1_200_000
"""Bounds on the pieces of one size, taken together."""
RARE = 20
"""Cross-validation makes no pieces for under one text in this many: they cost a second fit."""
FEWEST_EACH = 3
"""Where the bounds leave each text fewer pieces, cutting would lose more than it gains."""


@dataclass(frozen=True, eq=False)
class Attributor:
    """Scores have a row for each text and a column for each of `authors`."""

    method: Method
    known: Batch
    groups: Ints
    seed: int = 0
    cache: Cache = field(default_factory=Cache, init=False)
    """What has been learned about this method on these texts."""

    @cached_property
    def classifier(self) -> Classifier:
        """The method on the whole known texts."""
        return Classifier(self.method, self.known, self.groups, self.seed)

    @property
    def authors(self) -> list[str]:
        return self.classifier.authors

    def classifier_for(self, words: int) -> Classifier:
        """The one that scores a text of that length. Its known texts may be pieces."""
        return self._sized(self._size_for(words))

    def classifiers(self, texts: Batch, fewest: int = 1) -> Iterator[tuple[Classifier, Ints]]:
        """Each classifier that the texts need, with its texts. Pieces must serve `fewest` texts."""
        sizes = np.array([self._size_for(words) for words in texts.lengths.tolist()], np.int64)
        sizes[np.bincount(sizes)[sizes] < fewest] = 0
        for size in np.unique(sizes).tolist():
            yield self._sized(size), np.flatnonzero(sizes == size)

    def score(self, texts: Batch) -> Floats:
        scores = np.empty((len(texts), len(self.authors)))
        for classifier, rows in self.classifiers(texts):
            for part in classifier.parts(len(rows)):
                scores[rows[part]] = classifier.model.score(classifier.distances(texts[rows[part]]))
        return scores

    def cross_score(self, folds: Sequence[Ints]) -> Floats:
        """Each known text's scores from a model that never saw the labels of its fold."""
        scores = np.empty((len(self.known), len(self.authors)))
        for classifier, rows in self.classifiers(self.known, len(self.known) // RARE):
            # Known texts are cut only where they are few, so one block holds their distances.
            cut = None if classifier is self.classifier else classifier.distances(self.known[rows])
            for fold in tracked(folds, f"Validating {self.method.name}", len(folds)):
                texts, places, _ = np.intersect1d(rows, fold, True, return_indices=True)
                if not len(texts):
                    continue
                model = None
                for part in classifier.parts(len(texts)):
                    # Measured first, so that the fit finds the distances that it needs at hand.
                    distances = (
                        classifier.distances_among(texts[part])
                        if cut is None
                        else cut[:, places[part]]
                    )
                    model = model or classifier.without(self.groups[fold])
                    scores[texts[part]] = model.score(distances)
        return scores

    def _size_for(self, words: int) -> int:
        """The size of piece for a text of that length, or 0 for whole texts."""
        # A long text resembles long texts, so no author may have longer ones than the rest.
        fitting = [size for size in self._piece_sizes if min(words, self._least_longest) < 2 * size]
        # Known texts can be too short to cut to the fitting size, yet far too long to stay whole.
        wanted = next((size for size in PIECE_SIZES if words < 2 * size), 0)
        between = FAR_LONGER * words <= self._usual_length < LONGER * wanted
        shorter = self._piece_sizes[-1:] if between else []
        return (fitting or shorter or [0])[0]

    def _sized(self, size: int) -> Classifier:
        return self.cache.get(size, lambda: self._cut(size)) if size else self.classifier

    def _cut(self, size: int) -> Classifier:
        pieces, texts = samples(self.known, size, self._pieces_each(size))
        known = self.known.fresh(pieces)
        return Classifier(self.method, known, self.groups[texts], self.seed)

    @cached_property
    def _least_longest(self) -> int:
        """The length that every author reaches in some text."""
        longest = np.zeros(len(self.authors), np.int64)
        np.maximum.at(longest, self.classifier.labels, self.known.lengths)
        return int(longest.min())

    @cached_property
    def _usual_length(self) -> float:
        return float(np.median(self.known.lengths))

    @cached_property
    def _piece_sizes(self) -> list[int]:
        lengths = self.known.lengths
        return [
            size
            for size in (PIECE_SIZES if self.method.match_length else ())
            if 2 * lengths[lengths >= LONGER * size].sum() > lengths.sum()
            and self._pieces_each(size) >= FEWEST_EACH
        ]

    def _pieces_each(self, size: int) -> int:
        return min(MOST_PIECES, MOST_WORDS // size) // len(self.known)
