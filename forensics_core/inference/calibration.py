"""From scores to likelihood ratios with intervals, by logistic regression."""

import math
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from forensics_core.arrays import Bools, Floats, Ints
from forensics_core.inference.metrics import Z95, balanced_weights

MOST_STEPS = 50
PRIOR = 2.5
"""The standard deviation of a weak normal prior on each standardised slope. It keeps the slopes
finite where the two kinds of trial do not overlap."""

VERBAL_SCALE = "ENFSI Guideline for Evaluative Reporting in Forensic Science (2015)"
_STEPS = (math.log10(2), 1, 2, 3, 4, 6)
_STRENGTHS = ("weak", "moderate", "moderately strong", "strong", "very strong", "extremely strong")


def strength(log10_lr: float) -> str | None:
    """The word of `VERBAL_SCALE` for a ratio or its inverse; None for odds under 2 to 1."""
    step = bisect_right(_STEPS, abs(log10_lr))
    return _STRENGTHS[step - 1] if step else None


def softmax_regression(
    inputs: Floats,
    targets: Floats,
    penalty: Floats,
    *,
    start: Floats | None = None,
    positive: Bools | None = None,
    tolerance: float = 1e-6,
) -> tuple[Floats, Floats]:
    """The coefficients of a conditional logit by Newton's method, and the loss's curvature there.

    `inputs` is [input, trial, choice]. `targets` is [trial, choice]: a trial's weight, laid on the
    choice that was right. The loss gains `c @ penalty @ c / 2`. The coefficients that are marked
    `positive` stay at 0 or above.
    """
    count, weights = len(inputs), targets.sum(axis=1)
    flat = inputs.reshape(count, -1)
    wanted = flat @ targets.ravel()
    floor = np.full(count, -np.inf) if positive is None else np.where(positive, 0, -np.inf)

    def at(terms: Floats) -> tuple[float, Floats]:
        odds = (terms @ flat).reshape(targets.shape)
        top = odds.max(axis=1, keepdims=True)
        np.exp(odds - top, out=odds)
        total = odds.sum(axis=1, keepdims=True)
        fit = weights @ (np.log(total) + top)[:, 0] - wanted @ terms
        return float(fit + terms @ penalty @ terms / 2), odds / total

    terms = np.zeros(count) if start is None else start
    loss, chances = at(terms)
    for _ in range(MOST_STEPS):
        means = np.einsum("vna,na->vn", inputs, chances)
        slope = means @ weights - wanted + penalty @ terms
        curvature = (flat * (chances * weights[:, None]).ravel()) @ flat.T
        curvature += penalty - (means * weights) @ means.T
        free, step = (terms > floor) | (slope < 0), np.zeros(count)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        # Far from the optimum a whole step can overshoot.
        while np.abs(step).max() > tolerance:
            tried = np.maximum(terms - step, floor)
            if (found := at(tried))[0] < loss:
                terms, (loss, chances) = tried, found
                break
            step /= 2
        else:
            break
    return terms, curvature


@dataclass(frozen=True)
class Calibration:
    """log10 LR = slopes · scores + intercept, kept between two bounds.

    Scores are [trial] if there is one slope, and otherwise [trial, input].
    """

    slopes: tuple[float, ...]
    intercept: float
    lowest: float
    highest: float
    covariance: tuple[tuple[float, ...], ...]
    """Of the slopes and then the intercept."""

    @staticmethod
    def fit(
        scores: Floats,
        same: Bools,
        weights: Floats | None = None,
        groups: Ints | None = None,
        *,
        rising: bool = True,
    ) -> "Calibration":
        """Fit trials of both kinds. Each kind weighs half, so the odds are a likelihood ratio.

        Trials of one of the `groups`, such as those that question one text, count as one piece of
        evidence. With `rising`, a higher score never lowers the ratio.
        """
        weights = balanced_weights(same, weights)
        groups = np.arange(len(same)) if groups is None else groups
        n_same, n_different = len(np.unique(groups[same])), len(np.unique(groups[~same]))
        inputs = scores.reshape(len(same), -1).T
        centre = inputs @ weights
        spread = np.sqrt((inputs - centre[:, None]) ** 2 @ weights) + 1e-9
        standardise = np.diag([*1 / spread, 1])
        standardise[:-1, -1] = -centre / spread
        design = standardise @ np.vstack([inputs, np.ones(len(same))])
        # The variance of a weighted mean over the groups, where one trial's is 1.
        scarcity = (1 / n_same + 1 / n_different) / 4
        terms, curvature = softmax_regression(
            np.stack([design, np.zeros_like(design)], axis=2),
            np.column_stack([same, ~same]) * weights[:, None],
            np.diag([*[scarcity / PRIOR**2] * len(inputs), 1e-9]),
            positive=np.append(np.full(len(inputs), rising), False),
        )
        # The sandwich estimate, summed by group, holds for weighted trials that share texts.
        errors = design * weights * (same - (1 + np.tanh(terms @ design / 2)) / 2)
        members = np.unique(groups, return_inverse=True)[1]
        sums = np.stack([np.bincount(members, row) for row in errors])
        to_log10 = standardise.T / math.log(10)
        influence = to_log10 @ np.linalg.solve(curvature, sums)
        # It is too small where the kinds do not overlap, so that of independent groups is a floor.
        independent = scarcity * to_log10 @ np.linalg.solve(curvature, to_log10.T)
        covariance = max(influence @ influence.T, independent, key=np.linalg.det)
        *slopes, intercept = (to_log10 @ terms).tolist()
        # A ratio of R claims that at most 1 in R different-author trials scores this high, and
        # n trials cannot show a rate below 1 in n + 1. Likewise on the other side.
        bounds = -math.log10(n_same + 1), math.log10(n_different + 1)
        return Calibration(
            tuple(slopes), intercept, *bounds, tuple(map(tuple, covariance.tolist()))
        )

    def log_odds(self, scores: Floats) -> Floats:
        """The log10 ratios before they are bounded, which keep the order of the scores."""
        return np.asarray(self._design(scores) @ [*self.slopes, self.intercept])

    def log10_lr(self, scores: Floats) -> Floats:
        return np.clip(self.log_odds(scores), self.lowest, self.highest)

    def interval(self, scores: Floats) -> tuple[Floats, Floats]:
        """The ends of each ratio's 95% interval: how far other such trials might have moved it."""
        design, middle = self._design(scores), self.log_odds(scores)
        half = Z95 * np.sqrt(np.einsum("ni,ij,nj->n", design, np.array(self.covariance), design))
        low, high = np.clip([middle - half, middle + half], self.lowest, self.highest)
        return low, high

    def _design(self, scores: Floats) -> Floats:
        inputs = np.reshape(scores, (-1, len(self.slopes)))
        return np.column_stack([inputs, np.ones(len(inputs))])
