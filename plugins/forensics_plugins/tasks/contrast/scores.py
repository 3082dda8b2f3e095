"""Zeta and keyness. Each is above 0 for a feature that the first side prefers."""

import numpy as np

from forensics_core import Floats


def craig(shares: Floats) -> Floats:
    """From each side's share of segments that hold the feature."""
    return np.asarray(shares[0] - shares[1])


def eder(shares: Floats) -> Floats:
    """The same difference as a part of the sum, which favours rarer features."""
    return np.asarray(craig(shares) / np.maximum(shares.sum(axis=0), 1e-30))


def log_likelihood(counts: Floats, totals: Floats) -> Floats:
    """Dunning's G² for the table of side against "this feature or another", with a sign."""
    sizes = totals[:, None]
    found = np.stack([counts, np.maximum(sizes - counts, 0)])
    expected = found.sum(axis=1, keepdims=True) * sizes / totals.sum()
    ratios = np.divide(found, expected, out=np.ones_like(found), where=found > 0)
    g2 = np.maximum(2 * (found * np.log(ratios)).sum(axis=0).sum(axis=0), 0)
    return np.asarray(g2 * np.sign(counts[0] * totals[1] - counts[1] * totals[0]))
