import json
import math
from dataclasses import asdict

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from forensics_core import Calibration, softmax_regression, strength

LN10 = math.log(10)


def normal(n_same, n_different, gap, seed=0):
    """Scores whose true natural log ratio is gap * (score - gap / 2)."""
    same = np.arange(n_same + n_different) < n_same
    return np.random.default_rng(seed).normal(size=len(same)) + gap * same, same


@pytest.mark.parametrize("seed", range(4))
def test_the_solver_finds_the_least_loss_that_its_constraints_allow(seed):
    random = np.random.default_rng(seed)
    inputs, targets = random.normal(size=(4, 30, 3)), random.random((30, 3)) ** 4
    positive, penalty = np.array([1, 1, 0, 0], bool), np.diag(random.random(4))

    def loss(c):
        chances = log_softmax(np.tensordot(c, inputs, 1), axis=1)
        return c @ penalty @ c / 2 - (targets * chances).sum()

    best = minimize(loss, np.zeros(4), bounds=[(0 if p else None, None) for p in positive])
    found, _ = softmax_regression(inputs, targets, penalty, positive=positive)
    assert found == pytest.approx(best.x, abs=1e-3)


@pytest.mark.parametrize("counts", [(20_000, 20_000), (4_000, 36_000)])
def test_the_true_ratio_is_recovered_whatever_the_share_of_each_kind(counts):
    scores = np.array([-1, 1, 2.5])
    found = Calibration.fit(*normal(*counts, gap=2)).log10_lr(scores)
    assert found == pytest.approx((2 * scores - 2) / LN10, abs=0.06)


def test_each_of_several_inputs_gets_its_true_slope():
    (first, same), (second, _) = normal(9000, 9000, 2), normal(9000, 9000, -1, seed=1)
    inputs = np.column_stack([first, 100 * second])
    free = Calibration.fit(inputs, same, rising=False)
    assert free.slopes == pytest.approx((2 / LN10, -0.01 / LN10), rel=0.06)
    assert Calibration.fit(inputs, same).slopes[1] == 0


def test_a_weight_of_two_is_the_trial_twice():
    scores, same = normal(20, 20, gap=1)
    order = np.append(np.arange(40), [0, 1, 39])
    twice = Calibration.fit(scores[order], same[order], groups=order)
    weighted = Calibration.fit(scores, same, np.bincount(order) * 1.0)
    assert weighted.interval(scores)[0] == pytest.approx(twice.interval(scores)[0], abs=1e-5)


def test_intervals_hold_the_true_ratio_about_nineteen_times_in_twenty():
    fits = (Calibration.fit(*normal(40, 80, gap=1.5, seed=seed)) for seed in range(200))
    ends = np.array([fit.interval(np.array([1.5])) for fit in fits])[..., 0]
    assert 0.92 <= ((ends[:, 0] < 1.125 / LN10) & (ends[:, 1] > 1.125 / LN10)).mean() < 1


def test_questioning_a_text_again_narrows_no_interval_and_widens_no_bound():
    scores, same = normal(9, 99, gap=50)
    once = Calibration.fit(scores, same)
    again = Calibration.fit(np.tile(scores, 5), np.tile(same, 5), groups=np.tile(range(108), 5))
    assert again.log10_lr(np.array([-1e9, 1e9])).tolist() == [-1, 2]
    assert np.array(again.interval(scores)) == pytest.approx(np.array(once.interval(scores)))


@pytest.mark.parametrize("scores", [normal(50, 50, gap=-3)[0], np.full(100, 7.0)])
def test_scores_that_run_the_wrong_way_or_never_vary_support_nothing(scores):
    found = Calibration.fit(scores, np.arange(100) < 50).log10_lr(np.array([-3.0, 9.0]))
    assert found == pytest.approx([0, 0], abs=1e-6)


def test_a_calibration_can_be_stored_as_json():
    scores, same = normal(9, 9, gap=2)
    fit = Calibration.fit(scores, same)
    opened = Calibration(**json.loads(json.dumps(asdict(fit))))
    assert np.array_equal(opened.interval(scores), fit.interval(scores))


@pytest.mark.parametrize(
    ("ratio", "word"),
    [
        (1.9, None),
        (2, "weak"),
        (1 / 50, "moderate"),
        (100, "moderately strong"),
        (5_000, "strong"),
        (500_000, "very strong"),
        (2e6, "extremely strong"),
    ],
)
def test_verbal_scale(ratio, word):
    assert strength(math.log10(ratio)) == word
