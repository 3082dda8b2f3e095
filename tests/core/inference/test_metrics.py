import math

import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import f1_score, roc_auc_score

from forensics_core.inference import metrics


def trials(seed):
    """Unbalanced, and with ties."""
    random = np.random.default_rng(seed)
    same = np.append(random.random(60) < 0.3, [True, False])
    return (random.normal(size=62) + same).round(1), same


@pytest.mark.parametrize("seed", range(5))
def test_auc_and_cllr_equal_their_definitions(seed):
    scores, same = trials(seed)
    assert metrics.auc(scores, same) == pytest.approx(roc_auc_score(same, scores))
    costs = [
        np.mean([math.log2(1 + 10**-x) for x in scores[same]]),
        np.mean([math.log2(1 + 10**x) for x in scores[~same]]),
    ]
    assert metrics.cllr(scores, same) == pytest.approx(sum(costs) / 2)


@pytest.mark.parametrize("seed", range(5))
def test_cllr_min_is_the_cllr_after_pooling_adjacent_violators(seed):
    scores, same = trials(seed)
    posterior = IsotonicRegression().fit_transform(scores, same).clip(1e-12, 1 - 1e-12)
    ratios = np.log10(posterior / (1 - posterior) / (same.sum() / (~same).sum()))
    assert metrics.cllr_min(scores, same) == pytest.approx(metrics.cllr(ratios, same))
    assert metrics.cllr_min(scores, same) <= metrics.cllr(scores, same)


@pytest.mark.parametrize(
    ("scores", "rate"), [([1, 2, 3, 4], 0), ([4, 3, 2, 1], 1), ([1, 3, 2, 4], 0.5), ([1] * 4, 0.5)]
)
def test_equal_error_rate(scores, rate):
    assert metrics.equal_error_rate(np.array(scores), np.array([0, 0, 1, 1], bool)) == rate


def test_equal_error_rate_of_two_normal_distributions():
    same = np.arange(40_000) % 4 == 0
    scores = np.random.default_rng(0).normal(size=len(same)) + 2 * same
    assert metrics.equal_error_rate(scores, same) == pytest.approx(0.1587, abs=0.005)


def test_pan_measures_on_a_worked_example():
    values = np.array([0.9, 0.8, 0.5, 0.2, 0.1, 0.6])
    same = np.array([1, 1, 1, 1, 0, 0], bool)
    assert metrics.accuracy(values, same) == 3 / 6
    assert metrics.c_at_1(values, same) == pytest.approx((3 + 1 * 3 / 6) / 6)
    answered = values != 0.5
    assert metrics.f1(values, same) == f1_score(same[answered], values[answered] > 0.5)
    assert metrics.brier(values, same) == pytest.approx(1.31 / 6)
