"""Burrows's Delta and its relatives, which compare the frequencies of the commonest features.

The Deltas turn each text's relative frequencies into z-scores by the known texts' mean and
standard deviation. Most frequencies are 0, so sums in single precision run over the others alone.
Those in double precision run over all, which is slower.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from forensics_core import Dictionaries, Features, Floats, Keys, Measure, kernel, overlap
from forensics_plugins.measures.dense import Dense
from forensics_plugins.measures.frequencies import Frequencies
from forensics_plugins.measures.scores import Scores, Standardised
from forensics_plugins.measures.wordlist import WordList

Precision = Literal["single", "double"]
TILE = 128
"""Texts whose scores stay in the processor's cache together."""


@dataclass(frozen=True)
class Delta(Standardised, Measure):
    """Burrows's Delta: the mean absolute difference of z-scores (`root`: of square roots)."""

    precision: Precision = "single"
    symmetric = True

    def fit(self, known: Dictionaries | Features) -> Measure:
        if isinstance(known, Features):
            return Dense.standardised("cityblock", known)
        scores = self.scores(known)
        return _Manhattan(scores, self.precision, max(len(scores.table), 1))


@dataclass(frozen=True)
class CosineDelta(Standardised, Measure):
    """One less the cosine of the z-scores. `root` takes the frequencies' square roots first."""

    precision: Precision = "single"
    symmetric = True

    def fit(self, known: Dictionaries | Features) -> Measure:
        if isinstance(known, Features):
            return Dense.standardised("cosine", known)
        return _Angle(self.scores(known), self.precision)


@dataclass(frozen=True)
class EderDelta(Standardised, Measure):
    """Eder's Delta: the sum of the z-scores' differences, the commoner features weighing more."""

    precision: Precision = "double"
    symmetric = True

    def fit(self, known: Dictionaries) -> Measure:
        scores = self.scores(known)
        weights = np.arange(len(scores.table) + 1, 1, -1) / max(len(scores.table), 1)
        weighted = replace(scores, scale=scores.scale * weights, centre=scores.centre * weights)
        return _Manhattan(weighted, self.precision, 1)


@dataclass(frozen=True)
class MinMax(WordList, Measure):
    """Ruzicka's distance: one less the sum of the lower frequencies over that of the higher."""

    precision: Precision = "double"
    symmetric = True

    def fit(self, known: Dictionaries) -> Measure:
        chosen = self.chosen(known, Frequencies.of(known))
        return _Ratio(Scores.plain(known, chosen, self.root), self.precision)


@dataclass(frozen=True, eq=False)
class _OnScores(Measure):
    scores: Scores
    precision: Precision
    symmetric = True

    def vectors(self, profiles: Dictionaries) -> tuple[Keys, Floats]:
        return self.scores.table.keys, self.scores.of(profiles)

    def _gaps(self, rows: Dictionaries, columns: Dictionaries) -> Floats:
        """For each pair, the sum of the scores' absolute differences."""
        if self.precision == "double":
            return _paired(self.scores.of(rows), self.scores.of(columns), products=False)
        x = self.scores.scaled(rows)
        y = x if rows is columns else self.scores.scaled(columns)
        block = np.add.outer(x.sums(), y.sums())
        block -= 2 * overlap(x, y, "minimum")  # |a - b| = a + b - 2 min(a, b)
        return np.maximum(block, 0, out=block)


def _paired(rows: Floats, columns: Floats, *, products: bool) -> Floats:
    """Sums of products or of absolute differences. BLAS would round by its number of threads."""
    block = np.zeros((len(rows), len(columns)))
    rows = np.ascontiguousarray(rows)
    for start in range(0, len(columns), TILE):
        tile = np.ascontiguousarray(columns[start : start + TILE].T)
        _add_pairs(rows, tile, products, sums := np.zeros((len(rows), tile.shape[1])))
        block[:, start : start + TILE] = sums
    return block


@kernel
def _add_pairs(rows: Floats, by_feature: Floats, products: bool, block: Floats) -> None:
    for row in range(len(rows)):
        sums = block[row]
        for feature in range(len(by_feature)):
            own, others = rows[row, feature], by_feature[feature]
            for column in range(len(sums)):
                sums[column] += own * others[column] if products else abs(own - others[column])


@dataclass(frozen=True, eq=False)
class _Manhattan(_OnScores):
    divisor: int

    def block(self, rows: Dictionaries, columns: Dictionaries) -> Floats:
        block = self._gaps(rows, columns)
        return np.divide(block, self.divisor, out=block)

    def explain(
        self, rows: Dictionaries, columns: Dictionaries, weights: Floats
    ) -> tuple[Keys, Floats]:
        x, y = map(self.scores.of, (rows, columns))
        gaps = np.sum([weights @ np.abs(y - row) for row in x], axis=0)
        return self.scores.table.keys, -gaps / self.divisor


class _Ratio(_OnScores):
    def block(self, rows: Dictionaries, columns: Dictionaries) -> Floats:
        gaps = self._gaps(rows, columns)
        x, y = (self.scores.scaled(side).sums() for side in (rows, columns))
        higher = (np.add.outer(x, y) + gaps) / 2  # max(a, b) = (a + b + |a - b|) / 2
        return np.minimum(gaps / np.maximum(higher, 1e-30), 1)

    def explain(
        self, rows: Dictionaries, columns: Dictionaries, weights: Floats
    ) -> tuple[Keys, Floats]:
        x, y = map(self.scores.of, (rows, columns))
        higher = (np.maximum(np.maximum(y, row).sum(axis=1), 1e-30) for row in x)
        gaps = [(weights / most) @ np.abs(y - row) for row, most in zip(x, higher, strict=True)]
        return self.scores.table.keys, -np.sum(gaps, axis=0)


class _Angle(_OnScores):
    def block(self, rows: Dictionaries, columns: Dictionaries) -> Floats:
        if not len(self.scores.table):  # Nothing varies, so nothing tells two texts apart.
            return np.zeros((len(rows), len(columns)))
        if self.precision == "double":
            a, b = (_unit_rows(self.scores.of(side)) for side in (rows, columns))
            return np.asarray(1 - np.minimum(_paired(a, b, products=True), 1))
        x = self._unit(rows)
        y = x if rows is columns else self._unit(columns)
        # With s the sparse scaled frequencies and c the centre, (s - c)(t - c) is
        # st + (cc/2 - sc) + (cc/2 - tc): two more dense columns carry the brackets.
        left, right = np.column_stack([x[1], x[2], x[3]]), np.column_stack([y[1], y[3], y[2]])
        block = overlap(x[0], y[0])
        for top in range(0, len(block), 128):  # In strips, which stay in the cache.
            block[top : top + 128] += left[top : top + 128] @ right.T
        return np.subtract(1, np.minimum(block, 1, out=block), out=block)

    def explain(
        self, rows: Dictionaries, columns: Dictionaries, weights: Floats
    ) -> tuple[Keys, Floats]:
        # The columns are many, so their unit vectors are summed without making them dense.
        scaled, centre = self.scores.scaled(columns), self.scores.centre
        values = scaled.values.astype(np.float64)
        squares = scaled.sums(values * (values - 2 * centre[scaled.ids])) + centre @ centre
        parts = weights / np.sqrt(np.maximum(squares, 1e-12))
        y = np.bincount(scaled.ids, values * scaled.each(parts), len(centre)) - parts.sum() * centre
        return self.scores.table.keys, _unit_rows(self.scores.of(rows)).sum(axis=0) * y

    def _unit(self, counts: Dictionaries) -> tuple[Dictionaries, Floats, Floats, Floats]:
        """Unit vectors: the sparse part, the dense part, the bracket, and 1 / the length.

        Features whose mean exceeds their deviation are dense: their terms would cancel badly.
        """
        scaled, centre = self.scores.scaled(counts), self.scores.centre
        common = centre > 1
        dense = self.scores.dense(scaled, np.flatnonzero(common))
        sparse = scaled.where(~common.take(scaled.ids))
        bracket = (centre[~common] ** 2).sum() / 2 - sparse.sums(sparse.values * centre[sparse.ids])
        squares = sparse.sums(sparse.values**2) + 2 * bracket + np.einsum("ij,ij->i", dense, dense)
        inverse = 1 / np.sqrt(np.maximum(squares, 1e-12))
        unit = sparse.weighted(sparse.values * sparse.each(inverse))
        return unit, dense * inverse[:, None], bracket * inverse, inverse


def _unit_rows(scores: Floats) -> Floats:
    return np.asarray(scores / np.maximum(np.linalg.norm(scores, axis=1), 1e-12)[:, None])
