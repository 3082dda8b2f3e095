"""How often attributions were right, and how sure those figures are."""

import math
from collections import Counter
from collections.abc import Sequence
from math import comb, sqrt
from typing import Any

import numpy as np

from forensics_core.arrays import Bools, Floats, Ints

Z95 = 1.959964
Label = str | None
"""An author, or None for "none of the candidates"."""


def wilson(share: float, count: float) -> tuple[float, float]:
    """The 95% score interval of a share seen in `count` independent trials."""
    pull = Z95**2 / count
    half = Z95 * sqrt(share * (1 - share) / count + pull / (4 * count))
    low, high = ((share + pull / 2 + step) / (1 + pull) for step in (-half, half))
    return max(min(low, share), 0.0), min(max(high, share), 1.0)


def interval(right: Bools, groups: Ints) -> tuple[float, float]:
    """Wilson's interval, with the texts of a group counting only as far as they differ."""
    share, count = float(right.mean()), len(np.unique(groups))
    variance = float((np.bincount(groups, right - share) ** 2).sum()) / len(right) ** 2
    effective = share * (1 - share) / variance if variance > 1e-12 else count
    return wilson(share, min(max(effective, count), len(right)))


def paired_test(right: Bools, rival: Bools, groups: Ints) -> float:
    """McNemar's exact two-sided p-value, with one vote for each group."""
    leads = np.bincount(groups, right.astype(np.float64) - rival)
    wins, losses = int((leads > 0).sum()), int((leads < 0).sum())
    tail = sum(comb(wins + losses, k) for k in range(min(wins, losses) + 1))
    return float(min(2 * tail / 2 ** (wins + losses), 1.0))


def summary(truth: Sequence[Label], named: Sequence[Label]) -> dict[str, Any]:
    """Precision, recall and F1 for each author who wrote a text, their means, and confusions."""
    pairs, written, given = Counter(zip(truth, named, strict=True)), Counter(truth), Counter(named)
    authors = {
        author: {
            "texts": written[author],
            "right": (right := pairs[author, author]),
            "precision": right / (given[author] or 1),
            "recall": right / written[author],
            "f1": 2 * right / (given[author] + written[author]),
        }
        for author in sorted(author for author in written if author is not None)
    }

    def mean(figure: str) -> float:
        return sum(author[figure] for author in authors.values()) / max(len(authors), 1)

    labels = sorted({*written, *given}, key=lambda label: (label is None, label))
    return {
        "accuracy": sum(pairs[label, label] for label in written) / len(truth),
        "macro_f1": mean("f1"),
        "precision": mean("precision"),
        "recall": mean("recall"),
        "per_author": authors,
        "confusion": {"labels": labels, "counts": [[pairs[t, n] for n in labels] for t in labels]},
    }


UNANSWERED = 0.5
"""PAN's answers run from 0 (different authors) to 1 (same author); this one declines."""


def auc(scores: Floats, same: Bools) -> float:
    """How often a same-author trial outscores a different-author one; a tie counts half."""
    different = np.sort(scores[~same])
    below = np.searchsorted(different, scores[same], side="left")
    not_above = np.searchsorted(different, scores[same], side="right")
    return float((below + not_above).mean() / (2 * len(different)))


def cllr(log10_lrs: Floats, same: Bools) -> float:
    """The cost of likelihood ratios in bits: 0 is perfect, and always saying 1 costs 1."""
    against_truth = np.where(same, -log10_lrs, log10_lrs) * np.log(10)
    bits = np.logaddexp(0, against_truth) / np.log(2)
    return float((bits[same].mean() + bits[~same].mean()) / 2)


def cllr_min(scores: Floats, same: Bools) -> float:
    """The Cllr left after the best calibration that keeps the order of the scores."""
    _, level = np.unique(scores, return_inverse=True)
    weights = balanced_weights(same)
    kinds = (np.bincount(level, weights * kind).tolist() for kind in (same, ~same))
    # Pools adjacent violators. SciPy's own would take longer to import than most runs to score.
    pools: list[tuple[float, float]] = []
    for yes, no in zip(*kinds, strict=True):
        while pools and pools[-1][0] * no >= yes * pools[-1][1]:
            yes, no = yes + pools[-1][0], no + pools.pop()[1]
        pools.append((yes, no))
    return sum(part * math.log2(sum(pool) / part) for pool in pools for part in pool if part)


def equal_error_rate(scores: Floats, same: Bools) -> float:
    """The error rate where misses and false alarms are equally frequent, along the ROC curve."""
    cuts = np.append(np.unique(scores), np.inf)
    misses = np.searchsorted(np.sort(scores[same]), cuts) / same.sum()
    false_alarms = 1 - np.searchsorted(np.sort(scores[~same]), cuts) / (~same).sum()
    return float(np.interp(0, misses - false_alarms, misses))


def balanced_weights(same: Bools, weights: Floats | None = None) -> Floats:
    """The weights, or equal ones, scaled so that each kind of trial has half of the total."""
    weights = np.ones(len(same)) if weights is None else weights
    return np.asarray(weights / np.where(same, weights @ same, weights @ ~same) / 2)


def accuracy(values: Floats, same: Bools) -> float:
    """The share of PAN answers that are right; an unanswered problem counts as wrong."""
    return float(np.where(same, values > UNANSWERED, values < UNANSWERED).mean())


def c_at_1(values: Floats, same: Bools) -> float:
    """Accuracy, with each unanswered problem credited at the accuracy over all problems."""
    return accuracy(values, same) * (1 + float((values == UNANSWERED).mean()))


def f1(values: Floats, same: Bools) -> float:
    """F1 of the answer "same author", over the answered problems, as PAN computes it."""
    claimed, actual = values > UNANSWERED, same & (values != UNANSWERED)
    return float(2 * (claimed & actual).sum() / max(claimed.sum() + actual.sum(), 1))


def brier(values: Floats, same: Bools) -> float:
    """The mean squared error of PAN answers: 0 is perfect. PAN's tables print 1 minus this."""
    return float(((values - same) ** 2).mean())
