"""From ridge's raw scores to deviations above what other authors' held-out texts score."""

import numpy as np

from forensics_core import Bools, Floats, Ints

UNSEEN = 0.1
"""One rival's texts do not show how rivals differ. So this share of the usual gap between own
and others' scores, divided by the number of rivals, is added to the spread."""


def standards(
    held: Floats, labels: Ints, alone: Bools, lengths: Floats, present: Bools, prior: int
) -> tuple[Floats, Floats]:
    """The mean and deviation of each author's held-out scores on other authors' texts.

    A text is `alone` if its author has no other group. `lengths` are the squared lengths of the
    authors' directions in feature space, with which the noise in a score grows. The spread
    pooled over all authors counts as `prior` texts in each author's own.
    """
    others = labels[:, None] != np.arange(held.shape[1])
    trials = np.maximum(others.sum(axis=0), 1)
    mean = (held * others).sum(axis=0) / trials
    squares = ((held - mean) ** 2 * others).sum(axis=0)
    pooled = (squares[present] / lengths[present]).sum() / max((trials[present] - 1).sum(), 1)
    variance = (squares + prior * pooled * lengths) / (trials - 1 + prior)
    gaps = (held[np.arange(len(held)), labels] - mean[labels])[~alone]
    unseen = UNSEEN * max(gaps.mean(), 0) / (present.sum() - 1) if len(gaps) else 0
    deviation = np.sqrt(variance + unseen**2)
    return mean, np.where(deviation > 1e-6, deviation, 1)
