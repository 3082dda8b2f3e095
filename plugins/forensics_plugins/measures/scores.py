"""The frequent features of some known texts, as relative frequencies and as z-scores."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from forensics_core import Dictionaries, Floats, Ints, KeyTable
from forensics_plugins.measures.frequencies import Frequencies
from forensics_plugins.measures.wordlist import WordList


@dataclass(frozen=True)
class Standardised(WordList):
    """With the option that z-scores need."""

    deviation: Literal["population", "sample"] = "population"

    def scores(self, known: Dictionaries) -> "Scores":
        """Features that do not vary are left out."""
        sums, texts = Frequencies.of(known), max(len(known), 1)
        best = self.chosen(known, sums)
        moments = (sums.roots, sums.totals) if self.root else (sums.totals, sums.squares)
        mean, square = (moment[best] / texts for moment in moments)
        deviation = np.sqrt(np.maximum(square - mean**2, 0))
        varies = deviation > 1e-6 * mean
        if self.deviation == "sample":
            deviation *= np.sqrt(texts / max(texts - 1, 1))
        scale = 1 / deviation[varies]
        return replace(
            Scores.plain(known, best[varies], self.root), scale=scale, centre=mean[varies] * scale
        )


@dataclass(frozen=True, eq=False)
class Scores:
    """A feature's score is its relative frequency times `scale`, less `centre`."""

    table: KeyTable
    root: bool
    scale: Floats
    centre: Floats

    @staticmethod
    def plain(known: Dictionaries, features: Ints, root: bool) -> "Scores":
        """The relative frequencies as they are."""
        table = KeyTable()
        table.add(known.table.keys[features])
        return Scores(table, root, np.ones(len(table)), np.zeros(len(table)))

    def of(self, counts: Dictionaries) -> Floats:
        """A row of scores for each text."""
        shares = counts.dense(self.table.keys) / np.maximum(counts.totals, 1e-30)[:, None]
        return (np.sqrt(shares) if self.root else shares) * self.scale - self.centre

    def scaled(self, counts: Dictionaries) -> Dictionaries:
        """Sparse, so not yet centred; numbered as in `table`."""
        numbers = counts.numbers_in(self.table)
        some = Dictionaries(numbers, counts.values, counts.bounds, self.table).where(numbers >= 0)
        frequencies = some.values / some.each(counts.totals)
        scale = self.scale.astype(np.float32).take(some.ids)
        return some.weighted((np.sqrt(frequencies) if self.root else frequencies) * scale)

    def dense(self, scaled: Dictionaries, features: Ints) -> Floats:
        """The scores of some features, from what `scaled` gave."""
        places = np.full(len(self.centre), len(features), np.int64)
        places[features] = np.arange(len(features))
        width = len(features) + 1  # The last column takes all the other features.
        scores = np.zeros(len(scaled) * width)
        starts = np.repeat(np.arange(len(scaled)) * width, scaled.sizes)
        scores[starts + places.take(scaled.ids)] = scaled.values
        return scores.reshape(-1, width)[:, :-1] - self.centre[features]
