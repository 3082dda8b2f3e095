"""From scores to likelihood ratios, and the test of whether those ratios are worth giving."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forensics_core import Bools, Floats, Ints, metrics

FEWEST_OF_A_KIND = 5
"""Questioned texts needed in same-author trials, and in different-author ones, for any ratio."""
MOST_VALIDATED = 1000
"""Each validated trial costs one fit, so of more than this an even sample is validated."""
ONE_SIDED_5_PERCENT = 1.645

VERBAL_SCALE = "ENFSI Guideline for Evaluative Reporting in Forensic Science (2015)"
NO_SUPPORT = math.log10(2)
_STEPS = (NO_SUPPORT, 1, 2, 3, 4, 6)
_STRENGTHS = ("weak", "moderate", "moderately strong", "strong", "very strong", "extremely strong")


def verbal(log10_lr: float) -> str:
    """The ratio in the words of `VERBAL_SCALE`. They describe the evidence, not the author."""
    step = bisect_right(_STEPS, abs(log10_lr))
    if step == 0:
        return "no support for either the same author or a different one"
    favoured = "the same author" if log10_lr > 0 else "a different author"
    return f"{_STRENGTHS[step - 1]} support for {favoured}"


@dataclass(frozen=True)
class Calibration:
    """log10 LR = slope * score + intercept, kept between two bounds."""

    slope: float
    intercept: float
    lowest: float
    highest: float

    def log10_lr(self, score: float) -> float:
        return min(max(self.slope * score + self.intercept, self.lowest), self.highest)


@dataclass(frozen=True)
class Validation:
    """Ratios of held-out trials, each from a fit on the trials that share no text with it."""

    scores: Floats
    log10_lrs: Floats
    same: Bools

    @property
    def cllr(self) -> float:
        return metrics.cllr(self.log10_lrs, self.same)


@dataclass(frozen=True)
class ScoredTrials:
    """Trials whose truth is known. Texts are named by any integers."""

    scores: Floats
    same: Bools
    questioned: Sequence[int]
    known: Sequence[Sequence[int]]

    def without(self, texts: Iterable[int]) -> Bools:
        """Which trials hold none of these texts, on either side."""
        kept = np.ones(len(self.scores), dtype=bool)
        for text in texts:
            kept[self._holding.get(text, [])] = False
        return kept

    def counts(self, kept: Bools) -> tuple[int, int]:
        """Distinct questioned texts in the same-author and in the different-author trials kept.

        Trials that question one text again are not new evidence, so they are counted once.
        """
        same, different = self._questioned[kept & self.same], self._questioned[kept & ~self.same]
        return len(np.unique(same)), len(np.unique(different))

    def calibrate(self, kept: Bools) -> Calibration:
        """Fit a logistic curve to the trials kept, with both kinds weighing the same."""
        n_same, n_different = self.counts(kept)
        if not (n_same and n_different):
            return Calibration(0.0, 0.0, 0.0, 0.0)
        same = self.same[kept]
        # Platt's targets, as if the next trial of each kind went wrong, keep the slope finite
        # where the two kinds do not overlap. One target for both keeps the prior odds even.
        doubt = 1 / ((n_same + n_different) / 2 + 2)
        slope, intercept = _logistic(
            self.scores[kept], np.where(same, 1 - doubt, doubt), metrics.balanced_weights(same)
        )
        # A ratio of R claims that at most 1 in R different-author trials scores this high, and
        # n trials cannot show a rate below 1 in n + 1. Likewise on the other side.
        lowest, highest = -math.log10(n_same + 1), math.log10(n_different + 1)
        return Calibration(slope / math.log(10), intercept / math.log(10), lowest, highest)

    def validate(self) -> Validation:
        """Hold each trial out in turn, with every trial that shares a text with it."""
        held = np.concatenate(
            [evenly(np.flatnonzero(kind), MOST_VALIDATED // 2) for kind in (self.same, ~self.same)]
        )
        ratios = [
            self.calibrate(self.without([self.questioned[i], *self.known[i]])).log10_lr(score)
            for i, score in zip(held, self.scores[held], strict=True)
        ]
        return Validation(self.scores[held], np.array(ratios), self.same[held])

    def shortage(self, kept: Bools) -> str | None:
        """Why the trials kept are too few for a ratio, if they are."""
        n_same, n_different = self.counts(kept)
        if min(n_same, n_different) >= FEWEST_OF_A_KIND:
            return None
        return (
            f"too few calibration trials: {n_same} same-author and {n_different} "
            f"different-author, where a ratio needs {FEWEST_OF_A_KIND} of each"
        )

    def no_information(self, validation: Validation) -> str | None:
        """Why validation gives no ground for a ratio, if it gives none."""
        n_same, n_different = self.counts(self.without([]))
        # The spread of the AUC of random scores (Mann and Whitney).
        by_chance = math.sqrt((n_same + n_different + 1) / (12 * n_same * n_different))
        auc = metrics.auc(self.scores, self.same)
        if validation.cllr < 1 and auc > 0.5 + ONE_SIDED_5_PERCENT * by_chance:
            return None
        return (
            f"validation shows no information (Cllr {validation.cllr:.2f}, where 1 is "
            f"uninformative; AUC {auc:.2f} on {n_same} + {n_different} texts)"
        )

    @cached_property
    def _questioned(self) -> Ints:
        return np.array(self.questioned, dtype=np.int64)

    @cached_property
    def _holding(self) -> dict[int, list[int]]:
        trials = defaultdict(list)
        for trial, (questioned, known) in enumerate(zip(self.questioned, self.known, strict=True)):
            for text in (questioned, *known):
                trials[text].append(trial)
        return trials


def evenly(items: Ints, most: int) -> Ints:
    """At most so many of the items, evenly spaced."""
    return np.asarray(items[np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)])


def _logistic(scores: Floats, targets: Floats, weights: Floats) -> tuple[float, float]:
    """Slope and intercept by Newton's method; flat where higher scores do not mean "same"."""
    centre = weights @ scores
    spread = math.sqrt(weights @ (scores - centre) ** 2)
    if np.ptp(scores) == 0 or weights @ ((scores - centre) * targets) <= 0:
        return 0.0, 0.0
    design = np.stack([(scores - centre) / spread, np.ones_like(scores)])
    fit = np.zeros(2)
    for _ in range(100):
        predicted = (1 + np.tanh(fit @ design / 2)) / 2
        curvature = (design * (weights * predicted * (1 - predicted))) @ design.T
        step = np.linalg.solve(curvature, design @ (weights * (targets - predicted)))
        # Far from the optimum a whole step can overshoot.
        fit += step / max(1.0, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-7:
            break
    return float(fit[0] / spread), float(fit[1] - fit[0] * centre / spread)
