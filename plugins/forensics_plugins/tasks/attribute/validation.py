"""Puts known texts to a method as if they were questioned, at one band of length.

Each probe is scored twice: by a model that lacks the probe's work, and, as an outsider's text,
by one that lacks its author. The probes depend on the known texts alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from forensics_core import (
    Bools,
    Classifier,
    Floats,
    Probes,
    draw_probes,
    metrics,
    tracked,
)
from forensics_plugins.tasks.attribute.lineup import Lineup

MOST_PROBES, FEWEST_PROBES = 200, 24
"""The second is enough for a slow measure."""
CELLS = 1 << 24
"""Distances kept for one band, which leaves very many known texts fewer probes."""
FOLDS = 5
FEWEST_AUTHORS = 5
"""Among fewer, a model that lacks one author says little about the model that has them all."""
LARGE = 1000
"""From this many known texts on, a refit is dear, so more authors are left out at once."""
QUANTILES = np.linspace(0, 1, 21)


@dataclass(frozen=True, eq=False)
class Validation:
    lineup: Lineup
    classifier: Classifier
    band: int
    _measured: list[Floats] = field(default_factory=list, init=False)

    @cached_property
    def probes(self) -> Probes:
        """Of the authors who have a second work to be found by."""
        source, labels = self.lineup.attributor, self.lineup.labels
        slow = any(view.slow for view in self.classifier.spaces)
        room = CELLS // (len(self.classifier.spaces) * len(self.classifier.known))
        most = FEWEST_PROBES if slow else min(max(room, 2 * FEWEST_PROBES), MOST_PROBES)
        tried = np.flatnonzero(self.lineup.works[labels] > 1)
        texts = source.cache.get("tried", lambda: source.known[tried])
        return draw_probes(texts, labels[tried], source.groups[tried], self.band, source.seed, most)

    @property
    def distances(self) -> Floats:
        Validation.measure([self])
        return self._measured[0]

    @staticmethod
    def measure(bands: Sequence["Validation"]) -> None:
        """The probes of one classifier's bands together, which is quicker than apart."""
        if new := [one for one in bands if not one._measured]:
            blocks = new[0].classifier.distances_of([one.probes.texts for one in new])
            for one, block in zip(new, blocks, strict=True):
                one._measured.append(block)

    @cached_property
    def scores(self) -> Floats:
        """Each probe's, by a model that lacks its work."""
        probes = self.probes
        works, firsts, places = np.unique(probes.works, return_index=True, return_inverse=True)
        turns, labels = firsts.argsort().argsort(), probes.labels[firsts]
        # Works are dealt out in turn, and no fold takes over a fifth of an author's, or one.
        share = np.bincount(labels)[labels] / self.lineup.works[labels]
        count = min(int(np.ceil(FOLDS * share.max())), len(works))
        scores = np.empty((len(places), len(self.classifier.authors)))
        for fold in tracked(range(count), f"Validating {self.classifier.method.name}", count):
            rows = turns[places] % count == fold
            model = self.classifier.without(works[turns % count == fold])
            scores[rows] = model.score(self.distances[:, rows])
        return floored(scores)

    @cached_property
    def outsider_scores(self) -> Floats:
        """Each probe's, by a model that lacks its author; -inf for all where none was fitted."""
        source, labels = self.lineup.attributor, self.probes.labels
        order = labels[np.sort(np.unique(labels, return_index=True)[1])]
        scores = np.full_like(self.scores, -np.inf)
        count = FOLDS if len(source.known) >= LARGE and len(order) > 2 * FOLDS else 2 * FOLDS
        absences = np.array_split(order, min(len(order), count))
        for absent in absences if len(order) >= FEWEST_AUTHORS else ():
            works = np.unique(source.groups[np.isin(self.lineup.labels, absent)])
            key, rows = (self.classifier, works.tobytes()), np.isin(labels, absent)
            model = source.cache.get(key, lambda: self.classifier.without(works))  # noqa: B023
            scores[rows] = model.score(self.distances[:, rows])
        return scores

    @cached_property
    def own(self) -> Bools:
        """Probes × authors: who wrote each."""
        return np.asarray(self.probes.labels[:, None] == np.arange(self.scores.shape[1]))

    @cached_property
    def usual_top(self) -> float:
        """A score that probes seldom exceed for an author who did not write them."""
        return float(np.quantile(self.scores[~self.own], 0.95))

    @cached_property
    def right(self) -> Bools:
        return np.asarray(
            self.scores[self.own] > np.where(self.own, -np.inf, self.scores).max(axis=1)
        )

    @cached_property
    def accuracy(self) -> tuple[float, float, float]:
        """With every author counting equally, and the ends of its 95% interval."""
        weights = self.probes.weights / self.probes.weights.sum()
        share = min(float(weights @ self.right), 1.0)
        works = np.unique(self.probes.works, return_inverse=True)[1]
        # The trials of one work count only as far as their outcomes differ.
        variance = (np.bincount(works, weights * (self.right - share)) ** 2).sum()
        least, most = 1 / (np.bincount(works, weights) ** 2).sum(), 1 / (weights @ weights)
        worth = share * (1 - share) / variance if variance > 1e-12 else least
        return share, *metrics.wilson(share, float(np.clip(worth, least, most)))

    @property
    def guesses(self) -> bool:
        """Whether the trials show that the method does about as well as luck."""
        luck, (_, least, most) = 1 / self.scores.shape[1], self.accuracy
        return bool(least <= luck and most < luck + (1 - luck) / 3)

    @cached_property
    def reliability(self) -> dict[str, Any] | None:
        """How often the top candidate was right. Parts of one work are too alike to show that."""
        tested = float(np.mean((self.lineup.works > 1) & ~self.lineup.split))
        if tested <= 1 / 2:
            return None
        share, least, most = self.accuracy
        return {
            "words": self._words,
            "trials": len(self.right),
            "right": int(self.right.sum()),
            "accuracy": round(share, 4),
            # At worst, the authors with no second work are never found.
            "interval": [round(max(least - (1 - tested), 0), 4), round(most, 4)],
        }

    @property
    def _words(self) -> int:
        return round(float(np.median(self.probes.texts.lengths)))

    def described(self) -> dict[str, Any]:
        """The trials' outcome, and the spread of their scores as quantiles from 0 to 1."""
        lineup, names = self.lineup, np.array(self.classifier.authors, object)
        return {
            **(self.reliability or {"words": self._words}),
            "own_scores": quantiles(self.scores[self.own]),
            "other_scores": quantiles(self.scores[~self.own]),
            "single_work": names[lineup.split].tolist(),
            "untried": names[lineup.works < 2].tolist(),
        }


def floored(scores: Floats) -> Floats:
    """An author that a model could not score comes last."""
    lowest = np.where(np.isfinite(scores), scores, np.inf).min(axis=1, keepdims=True)
    return np.asarray(np.maximum(scores, np.where(np.isfinite(lowest), lowest, 0)))


def quantiles(values: Floats) -> list[float]:
    return np.quantile(values, QUANTILES).round(4).tolist() if len(values) else []
