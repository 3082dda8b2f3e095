"""Cosine distances between weighted counts: tf-idf, and Pareto scaling."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from forensics_core import Dictionaries, Features, Floats, Keys, KeyTable, Measure, overlap, shares
from forensics_plugins.measures.dense import Dense
from forensics_plugins.measures.frequencies import Frequencies

FEW = 8
"""A key is asked to recur only where there are this many known texts for each holder asked."""


@dataclass(frozen=True)
class Cosine(Measure):
    """One less the cosine of two texts' counts, weighted by how few known texts hold each key."""

    tf: Literal["log", "root", "count", "binary"] = "log"
    idf: Annotated[float, Field(ge=0)] = 1.0
    symmetric = True

    def fit(self, known: Dictionaries | Features) -> Measure:
        if isinstance(known, Features):
            return Dense("cosine")
        # The last weight, which the number -1 reaches, is that of a key that no text holds.
        holders = np.bincount(known.ids, minlength=len(known.table) + 1)
        rarity = (1 + np.log((1 + len(known)) / (1 + np.arange(len(known) + 1)))) ** self.idf
        return _Fitted(self.tf, known.table, rarity.astype(np.float32)[holders])


@dataclass(frozen=True)
class Pareto(Measure):
    """One less the cosine of root frequencies, each divided by the root of its deviation.

    Pareto scaling lies halfway between raw frequencies, where common keys drown the rest, and
    z-scores, where rare ones do. Keys that fewer than `least` known texts hold are left out,
    unless the known texts are very few.
    """

    least: Annotated[int, Field(ge=1)] = 2
    symmetric = True

    def fit(self, known: Dictionaries | Features) -> Measure:
        if isinstance(known, Features):
            return Dense.standardised("cosine", known, power=0.5)
        sums, least = Frequencies.of(known), self.least if len(known) >= FEW * self.least else 1
        held = np.flatnonzero(sums.holders >= least)
        spread = np.maximum(sums.totals[held] - sums.roots[held] ** 2 / len(known), 0)
        # One occurrence's worth of variance is added, so that no key seems constant by chance.
        spread += np.mean(1 / np.maximum(known.totals, 1))
        weights = np.zeros(len(sums.holders), np.float32)
        weights[held] = spread**-0.25
        return _Fitted("root", known.table, weights)


@dataclass(frozen=True, eq=False)
class _Fitted(Measure):
    tf: str
    table: KeyTable
    rarity: Floats
    symmetric = True

    def block(self, rows: Dictionaries, columns: Dictionaries) -> Floats:
        x = self._unit(rows)
        cosines = overlap(x, x if rows is columns else self._unit(columns))
        return np.subtract(1, np.minimum(cosines, 1, out=cosines), out=cosines)

    def explain(
        self, rows: Dictionaries, columns: Dictionaries, weights: Floats
    ) -> tuple[Keys, Floats]:
        return rows.keys, shares(self._unit(rows), self._unit(columns), weights)

    def _unit(self, counts: Dictionaries) -> Dictionaries:
        weights = self.rarity.take(counts.numbers_in(self.table))
        if self.tf == "log":
            weights *= 1 + np.log(counts.values)
        elif self.tf != "binary":
            weights *= np.sqrt(counts.values) if self.tf == "root" else counts.values
        weights /= counts.each(np.sqrt(np.maximum(counts.sums(weights * weights), 1e-30)))
        return counts.weighted(weights)
