"""Burrows's Delta and cosine Delta.

Both take the L features with the highest mean relative frequency in the known texts, and turn
each text's relative frequencies into z-scores by the known texts' mean and standard deviation.
Features that do not vary are left out. Most frequencies are 0, so the sums run over the others.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import Dictionaries, Features, Floats, Ints, Keys, KeyTable, Measure, overlap
from forensics_plugins.measures.dense import Dense
from forensics_plugins.measures.frequencies import Frequencies

Count = Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Delta(Measure):
    """Burrows's Delta: the mean absolute difference of z-scores (`root`: of square roots)."""

    L: Count = 2000
    root: bool = False
    symmetric = True

    def fit(self, known: Dictionaries | Features) -> Measure:
        if isinstance(known, Features):
            return Dense.standardised("cityblock", known)
        return _Manhattan(_Scores.fit(known, self.L, self.root))


@dataclass(frozen=True)
class CosineDelta(Measure):
    """One less the cosine of the z-scores. `root` takes the frequencies' square roots first."""

    L: Count = 2000
    root: bool = False
    symmetric = True

    def fit(self, known: Dictionaries | Features) -> Measure:
        if isinstance(known, Features):
            return Dense.standardised("cosine", known)
        return _Angle(_Scores.fit(known, self.L, self.root))


@dataclass(frozen=True, eq=False)
class _Scores:
    """A z-score is `scaled` frequency less `centre`."""

    table: KeyTable
    root: bool
    deviation: Floats
    centre: Floats

    @staticmethod
    def fit(known: Dictionaries, most: int, root: bool) -> "_Scores":
        sums = Frequencies.of(known)
        # Rounding lets equal totals tie, whatever the order in which they were added up.
        totals = sums.totals.astype(np.float32)
        least = np.partition(totals, -most)[-most] if len(totals) > most else 0
        held = np.flatnonzero((totals >= least) & (totals > 0))
        best = held[np.lexsort((known.table.keys[held], -totals[held]))[:most]]
        moments = (sums.roots, sums.totals) if root else (sums.totals, sums.squares)
        mean, square = (moment[best] / max(len(known), 1) for moment in moments)
        deviation = np.sqrt(np.maximum(square - mean**2, 0))
        varies = deviation > 1e-6 * mean
        table = KeyTable()
        table.add(known.table.keys[best[varies]])
        return _Scores(table, root, deviation[varies], mean[varies] / deviation[varies])

    def scaled(self, counts: Dictionaries) -> Dictionaries:
        """The features' frequencies in standard deviations, numbered as in `table`."""
        numbers = counts.numbers_in(self.table)
        some = Dictionaries(numbers, counts.values, counts.bounds, self.table).where(numbers >= 0)
        frequencies = some.values / some.each(counts.sums())
        scale = (1 / self.deviation).astype(np.float32).take(some.ids)
        return some.weighted((np.sqrt(frequencies) if self.root else frequencies) * scale)

    def dense(self, scaled: Dictionaries, features: Ints | None = None) -> Floats:
        """The z-scores of some features."""
        features = np.arange(len(self.centre)) if features is None else features
        places = np.full(len(self.centre), len(features), np.int64)
        places[features] = np.arange(len(features))
        width = len(features) + 1  # The last column takes all the other features.
        scores = np.zeros(len(scaled) * width)
        starts = np.repeat(np.arange(len(scaled)) * width, scaled.sizes)
        scores[starts + places.take(scaled.ids)] = scaled.values
        return scores.reshape(-1, width)[:, :-1] - self.centre[features]


@dataclass(frozen=True, eq=False)
class _OnScores(Measure):
    scores: _Scores
    symmetric = True

    def vectors(self, profiles: Dictionaries) -> tuple[Keys, Floats]:
        return self.scores.table.keys, self.scores.dense(self.scores.scaled(profiles))


class _Manhattan(_OnScores):
    def block(self, rows: Dictionaries, columns: Dictionaries) -> Floats:
        x = self.scores.scaled(rows)
        y = x if rows is columns else self.scores.scaled(columns)
        block = np.add.outer(x.sums(), y.sums())
        block -= 2 * overlap(x, y, "minimum")  # |a - b| = a + b - 2 min(a, b)
        block /= max(len(self.scores.centre), 1)
        return np.maximum(block, 0, out=block)

    def explain(
        self, rows: Dictionaries, columns: Dictionaries, weights: Floats
    ) -> tuple[Keys, Floats]:
        x, y = (self.vectors(side)[1] for side in (rows, columns))
        gaps = np.sum([weights @ np.abs(y - row) for row in x], axis=0)
        return self.scores.table.keys, -gaps / max(x.shape[1], 1)


class _Angle(_OnScores):
    def block(self, rows: Dictionaries, columns: Dictionaries) -> Floats:
        x = self._unit(rows)
        y = x if rows is columns else self._unit(columns)
        # With s the sparse scaled frequencies and c the centre, (s - c)(t - c) is
        # st + (cc/2 - sc) + (cc/2 - tc): two more dense columns carry the brackets.
        block = np.column_stack([x[1], x[2], x[3]]) @ np.column_stack([y[1], y[3], y[2]]).T
        block += overlap(x[0], y[0])
        return np.subtract(1, np.minimum(block, 1, out=block), out=block)

    def explain(
        self, rows: Dictionaries, columns: Dictionaries, weights: Floats
    ) -> tuple[Keys, Floats]:
        x, y = (self.vectors(side)[1] for side in (rows, columns))
        x_lengths, y_lengths = (np.maximum(np.linalg.norm(z, axis=1), 1e-12) for z in (x, y))
        return self.scores.table.keys, ((1 / x_lengths) @ x) * ((weights / y_lengths) @ y)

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
