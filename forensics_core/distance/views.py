"""A view fitted on known texts: the source of every distance."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from forensics_core.arrays import Floats, Ints, Keys
from forensics_core.distance.capacity import need_matrices
from forensics_core.distance.resuming import identity
from forensics_core.distance.tiles import LARGE, Job, Side, fill, symmetrize
from forensics_core.errors import blame
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.occurrences import Occurrences, occurrences
from forensics_core.profiles.pipeline import Stage
from forensics_core.profiles.texts import Texts
from forensics_core.profiles.vectors import Features
from forensics_core.protocols import Measure, Profiles
from forensics_core.registry.recipes import Method, View

MOST_FEATURES = 2000
ROUNDING = 1e-5
KEPT = 6000
"""The distances among at most this many known texts are computed once and kept."""
SINGLE = 1000
"""From this many known texts on, rules get distances in single precision: half the memory."""


@dataclass(frozen=True, eq=False)
class FittedView:
    """Get one with `FittedView.of`, which fits each view once for a batch of known texts."""

    view: View
    known: Batch
    texts: Texts
    builder: Stage
    measure: Stage
    _matrices: dict[bool, Floats] = field(default_factory=dict)
    _rows: dict[tuple[int, bool], Floats] = field(default_factory=dict)
    """Both among the known texts, and by whether the two directions were averaged."""

    @staticmethod
    def of(view: View, known: Batch) -> "FittedView":
        def make() -> FittedView:
            texts = known.texts(view.normalizers, view.tokenizer, view.punctuation)
            builder = texts.fitted(known.pipeline.stage("dictionary", view.dictionary, known))
            measure = known.pipeline.stage("measure", view.measure, known)
            if measure.overrides(Measure, "fit"):
                profiles = texts.profiles(builder)
                with blame(measure.component):
                    # On a copy: a `fit` that stores what it learns must not touch other views.
                    measure = Stage(measure.component, copy(measure.worker).fit(profiles))
            return FittedView(view, known, texts, builder, measure)

        return known.own.get(view, make)

    @property
    def symmetric(self) -> bool:
        return bool(self.measure.worker.symmetric)

    @property
    def slow(self) -> bool:
        """Whether the measure works pair by pair."""
        return bool(self.measure.worker.workers != "own")

    @property
    def measured(self) -> bool:
        """Whether the distances among all the known texts are at hand."""
        return bool(self._matrices)

    def profiles(self, batch: Batch) -> Profiles:
        return self.texts.of(batch).profiles(self.builder)

    def occurrences(self, batch: Batch, keys: Keys) -> dict[int, Occurrences]:
        """Where each key stands in these texts."""
        return occurrences(self.texts.of(batch), self.builder, keys)

    def vectors(self, batch: Batch) -> tuple[Keys | Sequence[str], Floats]:
        """The features, and a row of their values for each text.

        They are the measure's own or, if it offers none, the builder's: its named features, or
        the relative frequencies of the known texts' commonest keys.
        """
        profiles: Any = self.profiles(batch)
        with blame(self.measure.component):
            if own := self.measure.worker.vectors(profiles):
                return own[0], np.asarray(own[1], np.float64)
        if isinstance(profiles, Features):
            return profiles.names, profiles.values
        counts = profiles.dense(self._commonest)
        return self._commonest, counts / np.maximum(profiles.totals, 1)[:, None]

    @cached_property
    def _commonest(self) -> Keys:
        known: Any = self.profiles(self.known)
        totals = np.bincount(known.ids, known.values / known.each(known.totals))
        held = np.flatnonzero(totals)
        keys: Keys = known.table.keys[held]
        return keys[np.lexsort((keys, -totals[held].astype(np.float32)))[:MOST_FEATURES]]

    def between(
        self, rows: Batch, columns: Batch, *, symmetric: bool = False, out: Floats | None = None
    ) -> Floats:
        """The distance from each row to each column; `symmetric` averages both directions."""
        left = self._side(rows)
        right = left if columns is rows else self._side(columns)
        component = self.measure.component
        job = Job(self.measure.worker, str(component), left, right, component.provider.distribution)
        facts = partial(identity, self.view, self.known, rows, columns)
        block = fill(job, f"Measuring {self.view.measure.name}", facts, out)
        if symmetric and not self.symmetric and columns is rows:
            symmetrize(block)
        elif symmetric and not self.symmetric:
            block += self.between(columns, rows).T
            block /= 2
        return block

    def _side(self, batch: Batch) -> Side:
        texts = self.texts.of(batch)
        profiles = texts.deferred if len(batch) > LARGE else texts.profiles
        return Side(profiles(self.builder), batch.names)

    def among(self, rows: Ints, columns: Ints | None = None, *, symmetric: bool = False) -> Floats:
        """The distances between some of the known texts. Do not change the array."""
        if len(self.known) > KEPT:
            some = self.known[rows]
            others = some if columns is None else self.known[columns]
            return self.between(some, others, symmetric=symmetric)
        whole = self._matrix(symmetric and not self.symmetric)
        if columns is None and np.array_equal(rows, np.arange(len(whole))):
            return whole
        return whole.take(rows, axis=0).take(rows if columns is None else columns, axis=1)

    def to_all(self, rows: Ints, *, symmetric: bool = False) -> Floats:
        """From some known texts to all of them, measuring no more than that, and none twice."""
        evened, width = symmetric and not self.symmetric, len(self.known)
        if self.measured:
            return self._matrix(evened)[rows]
        kept, block = self._rows, room_for((len(rows), width))
        if not self.slow:
            return self.between(self.known[rows], self.known, symmetric=evened, out=block)
        if new := [row for row in np.unique(rows).tolist() if (row, evened) not in kept]:
            found = self.between(self.known[new], self.known, symmetric=evened)
            kept.update(zip([(row, evened) for row in new], found, strict=True))
        return np.stack([kept[row, evened] for row in rows.tolist()], out=block)

    def _matrix(self, evened: bool) -> Floats:
        if not self.measured:
            room = room_for((len(self.known), len(self.known)))
            self._matrices[False] = self.between(self.known, self.known, out=room)
        if evened not in self._matrices:
            self._matrices[True] = (self._matrices[False] + self._matrices[False].T) / 2
        return self._matrices[evened]


def room_for(shape: tuple[int, ...]) -> Floats:
    """For distances to the known texts, which are the last axis."""
    return np.empty(shape, np.float32 if shape[-1] >= SINGLE else np.float64)


def distance_matrix(method: Method, batch: Batch, *, symmetric: bool = False) -> Floats:
    """A method's distances among documents, fitted on them all and with no use of labels.

    Several views count equally: each is divided by the standard deviation of its distances
    between different texts, and the sum is scaled so that those distances average 1.
    """
    views = method.unlabelled_views
    need_matrices(len(batch), held=min(len(views), 2))
    if len(views) == 1:
        return FittedView.of(views[0], batch).between(batch, batch, symmetric=symmetric)
    total, usual = np.zeros((len(batch), len(batch))), 0.0
    block = np.empty_like(total)
    for view in views:
        FittedView.of(view, batch).between(batch, batch, symmetric=symmetric, out=block)
        mean, deviation = moments(block)
        if max(abs(mean), deviation) < ROUNDING:
            continue  # The texts are all the same, and scaling would blow rounding errors up to 1.
        # With two texts, or all equally far apart, there is no deviation to divide by.
        scale = deviation if deviation > 1e-6 * abs(mean) else abs(mean) or 1.0
        block /= scale
        total += block
        usual += mean / scale
    total /= abs(usual) or 1.0
    return total


def need_room(methods: Sequence[Method], texts: int) -> None:
    """Refuse at the start a run whose matrix of each method could not be held, or saved."""
    working = any(len(method.unlabelled_views) > 1 for method in methods)
    need_matrices(texts, held=len(methods) + working, saved=len(methods))


def moments(block: Floats) -> tuple[float, float]:
    """The mean and standard deviation of a square block, without its diagonal."""
    pairs, diagonal = max(block.size - len(block), 1), np.diagonal(block)
    mean = (block.sum(dtype=np.float64) - diagonal.sum(dtype=np.float64)) / pairs
    square = (np.einsum("ij,ij", block, block, dtype=np.float64) - diagonal @ diagonal) / pairs
    return float(mean), float(np.sqrt(max(square - mean**2, 0)))
