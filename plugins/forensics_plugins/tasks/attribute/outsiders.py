"""How the outsiders of one case score: its own authors left out in turn, and unnamed texts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from forensics_core import Batch, Floats, Ints, draw_probes, equal_weights
from forensics_plugins.tasks.attribute.experience import Outsiders, experience
from forensics_plugins.tasks.attribute.predictors import Nearness
from forensics_plugins.tasks.attribute.validation import Validation, quantiles

UNNAMED = 4
"""So many reference texts with no author count as one writer."""


@dataclass(frozen=True, eq=False)
class OutsiderTest:
    """For one lineup and band of length. `unnamed` are reference texts with no author."""

    validation: Validation
    unnamed: Batch

    @cached_property
    def nearness(self) -> Nearness:
        return Nearness(self.validation)

    @cached_property
    def outsiders(self) -> Outsiders:
        """Authors left out in turn, and the unnamed texts, which no model has seen."""
        trials, found = self.validation, []
        if len(rows := np.flatnonzero(np.isfinite(self._tops(trials.outsider_scores)[1]))):
            best = self._tops(trials.outsider_scores[rows])[0]
            weights = equal_weights(trials.probes.labels[rows])
            found.append((self.nearness.of_outsiders(rows, best), weights))
        if len(self.unnamed):
            each, seed = np.arange(len(self.unnamed)), trials.classifier.seed
            probes = draw_probes(self.unnamed, each, each, trials.band, seed)
            best = self._tops(trials.lineup.nearness(probes.texts)[0])[0]
            predictors = self.nearness.of(probes.texts, np.arange(len(best)), best)
            found.append((predictors, probes.weights / UNNAMED))
        return found

    def described(self, risk: float, scores: bool) -> dict[str, Any]:
        """How the case's own outsiders fared."""
        chances = [experience().p_values(trials, self.outsiders) for trials, _ in self.outsiders]
        tops = self._tops(self.validation.outsider_scores)[1]
        return {
            "strangers": sum(map(len, chances)),
            "strangers_answered": sum(int((own <= risk).sum()) for own in chances),
            "stranger_scores": quantiles(tops[np.isfinite(tops) & scores]),
        }

    def _tops(self, scores: Floats) -> tuple[Ints, Floats]:
        """The top candidate of each row, and their score."""
        scores = np.where(self.validation.lineup.candidates >= 0, scores, -np.inf)
        return scores.argmax(axis=1), scores.max(axis=1)
