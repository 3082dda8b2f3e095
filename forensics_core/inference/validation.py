"""Puts known texts to a method as if they were questioned, at a questioned text's length.

Each probe is scored twice: by a model that lacks the probe's work, and, as a stranger, by one
that lacks its author. The probes depend on the known texts alone, and their number is bounded.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log2
from typing import Any, cast

import numpy as np

from forensics_core.arrays import Bools, Floats, Ints, bounds_of
from forensics_core.documents import Document
from forensics_core.inference import folds
from forensics_core.inference.attributor import Attributor
from forensics_core.inference.classifier import CELLS, Classifier
from forensics_core.inference.likeness import Likeness
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.sampling import excerpts
from forensics_core.runtime import tracked

LONGEST_BAND = 16_000
"""Bands of length double up to this many words. Beyond it, whole texts are the probes."""
WHOLE = 0
STRETCHES = (2**-0.5, 1, 2**0.5)
"""Probes span their band, so that the effect of length within it can be seen."""
ENOUGH, MOST, MOST_WORDS = 60, 250, 500_000
"""Probes in one band: a text gives several until there are enough."""
FEW = 24
"""Enough for a slow measure, or for long probes."""
FOLDS = 10
LARGE = 1000
"""From this many known texts on, a refit is dear and one of them yields many strangers."""


@dataclass(frozen=True)
class Trials:
    """One band's probes. A row of scores is NaN where that trial could not be made."""

    lengths: Ints
    labels: Ints
    groups: Ints
    held_out: Floats
    strangers: Floats
    apart: Floats
    """A column for each `Likeness`: the distance to the nearest author but the probe's own."""

    @cached_property
    def tried(self) -> Bools:
        """Whether each probe's author, and a rival, still had a work to be found by."""
        finite = np.isfinite(self.held_out)
        return np.asarray(finite[np.arange(len(finite)), self.labels] & (finite.sum(axis=1) > 1))

    @cached_property
    def right(self) -> Bools:
        """For those that were tried."""
        return np.asarray(self.held_out.argmax(axis=1) == self.labels)[self.tried]


@dataclass(frozen=True, eq=False)
class Validator:
    """Without `likenesses`, the set is closed and no author is left out."""

    attributor: Attributor
    likenesses: Sequence[Likeness]

    def bands(self, lengths: Ints) -> list[int]:
        """For each questioned length, the length of the probes that speak for it, or WHOLE."""
        usual = np.quantile(self.attributor.known.lengths, 0.25)
        nearest = (125 * 2.0 ** round(log2(max(words, 1) / 125)) for words in lengths.tolist())
        return [
            max(round(band), 1) if words < usual and band <= LONGEST_BAND else WHOLE
            for words, band in zip(lengths.tolist(), nearest, strict=True)
        ]

    def trials(self, classifier: Classifier, bands: Sequence[int]) -> dict[int, Trials]:
        """All bands at once, so that they share the distances' preparation and the refits."""
        probes = [self._probes(classifier, band) for band in bands]
        texts = np.concatenate([own for own, _ in probes])
        distances, batches = self._measured(classifier, bands, probes)
        labels, groups = self.attributor.classifier.labels[texts], self.attributor.groups[texts]
        held_out, strangers = np.full((2, len(texts), len(classifier.authors)), np.nan)
        rounds = [(held_out, fold, np.isin(texts, fold)) for fold in self._folds]
        for absent in self._absences() if self.likenesses else ():
            theirs = np.flatnonzero(np.isin(self.attributor.classifier.labels, absent))
            rounds.append((strangers, theirs, np.isin(labels, absent)))
        for scores, fold, rows in tracked(
            rounds, f"Validating {classifier.method.name}", len(rounds)
        ):
            out = self.attributor.groups[fold]
            if rows.any() and not np.isin(classifier.groups, out).all():
                own = distances if rows.all() else distances[:, rows]
                scores[rows] = classifier.without(out).score(own)
        lengths = np.concatenate([batch.lengths for batch in batches])
        columns = (lengths, labels, groups, held_out, strangers, self._apart(batches, labels))
        edges = bounds_of(len(own) for own, _ in probes).tolist()
        return {
            band: Trials(*(cast(Any, column[own]) for column in columns))
            for band, own in zip(bands, map(slice, edges, edges[1:]), strict=True)
        }

    @cached_property
    def _folds(self) -> list[Ints]:
        """Folds of a tenth or less of the known texts, which hold about MOST texts in all."""
        source = self.attributor
        count = min(max(FOLDS, len(source.known) // MOST), len(np.unique(source.groups)))
        split = folds.stratified(
            source.known, source.classifier.labels, source.groups, count, source.seed
        )
        return split[: np.searchsorted(np.cumsum(list(map(len, split))), 0.9 * MOST) + 1]

    def _absences(self) -> Sequence[Ints]:
        """Sets of authors to leave out. Each leaves at least two, and most of a long list."""
        authors = len(self.attributor.authors)
        order = np.random.default_rng(self.attributor.seed).permutation(authors)
        if len(self.attributor.known) >= LARGE and authors > FOLDS:
            return np.array_split(order, 5)[:2]
        return np.array_split(order, min(authors, FOLDS)) if authors > 2 else []

    def _probes(self, classifier: Classifier, band: int) -> tuple[Ints, list[Document]]:
        """The known text behind each probe, and the probes."""
        known, labels = self.attributor.known, self.attributor.classifier.labels
        lengths, texts = known.lengths, np.concatenate(self._folds)
        texts = texts[np.lexsort((lengths[texts], labels[texts]))]
        room = max(CELLS // (4 * len(classifier.spaces) * len(classifier.known)), FEW)
        if band == WHOLE:
            texts = _thinned(texts, room)
            return texts, [known.documents[text] for text in texts.tolist()]
        texts = texts[lengths[texts] >= min(band * STRETCHES[0], np.median(lengths[texts]))]
        slow = any(space.measure.worker.workers != "own" for space in classifier.spaces)
        most = max(min(len(known) // 4 if slow else MOST, MOST_WORDS // band, room), FEW)
        each = np.clip(lengths[texts] // band, 1, -(-min(ENOUGH, most) // len(texts)))
        texts, each = (_thinned(column, most) for column in (texts, each))
        probes: list[Document] = []
        for text, count in zip(texts.tolist(), each.tolist(), strict=True):
            length, ranges = int(lengths[text]), []
            for at in range(count):
                size = min(max(round(band * STRETCHES[(length + at) % 3]), 1), length)
                start = (length - size) * (2 * at + 1) // (2 * count)
                ranges.append((start, start + size))
            probes += excerpts(known, text, ranges)
        return np.repeat(texts, each), probes

    def _measured(
        self,
        classifier: Classifier,
        bands: Sequence[int],
        probes: list[tuple[Ints, list[Document]]],
    ) -> tuple[Floats, list[Batch]]:
        """The probes' distances, and the probes. WHOLE, if asked for, must be the first band."""
        known, blocks, batches = self.attributor.known, [], []
        if bands[0] == WHOLE and classifier.known is known and len(known) < LARGE:
            (texts, _), *probes = probes
            batches.append(known[texts])
            blocks.append(classifier.distances_among(texts))
        if probes:
            batches.append(known.fresh([probe for _, own in probes for probe in own]))
            blocks.append(classifier.distances(batches[-1]))
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks, axis=1), batches

    def _apart(self, batches: list[Batch], labels: Ints) -> Floats:
        apart = np.empty((len(labels), len(self.likenesses)))
        for likeness, column in zip(self.likenesses, apart.T, strict=True):
            distances = np.concatenate([likeness.distances(batch) for batch in batches])
            distances[np.arange(len(labels)), labels] = np.inf
            column[:] = distances.min(axis=1)
        return apart


def _thinned(values: Ints, most: int) -> Ints:
    return values[np.arange(most) * len(values) // most] if len(values) > most else values
