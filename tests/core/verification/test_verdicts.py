import math

import numpy as np
import pytest

from forensics_core import VerifyRule
from forensics_plugins.tasks.verify.scored import ScoredTrials, verbal
from forensics_plugins.tasks.verify.verdicts import Judge


def separate(scores, same):
    """Trials that share no text."""
    count = len(scores)
    known = [[count + n] for n in range(count)]
    return ScoredTrials(np.array(scores, float), np.array(same, bool), range(count), known)


def normal(n_same, n_different, gap, seed=0):
    same = np.arange(n_same + n_different) < n_same
    return separate(np.random.default_rng(seed).normal(size=len(same)) + gap * same, same)


def judge(trials, cautious=False):
    return Judge(VerifyRule(), trials, lambda: trials, cautious)


@pytest.mark.parametrize("counts", [(20_000, 20_000), (4_000, 36_000)])
def test_the_true_ratio_is_recovered_whatever_the_share_of_each_kind(counts):
    trials = normal(*counts, gap=2)
    curve = trials.calibrate(trials.without([]))
    for score in (-1, 1, 2.5):
        assert curve.log10_lr(score) == pytest.approx((2 * score - 2) / math.log(10), abs=0.06)


def test_ratios_are_bounded_by_the_number_of_texts():
    trials = normal(9, 99, gap=50)
    curve = trials.calibrate(trials.without([]))
    assert (curve.log10_lr(-1e9), curve.log10_lr(1e9)) == (-1, 2)
    assert judge(trials).verdict(1e9, []).bounded


def test_questioning_a_text_again_widens_no_bound():
    once = normal(9, 9, gap=5)
    again = ScoredTrials(
        np.tile(once.scores, 5), np.tile(once.same, 5), [*once.questioned] * 5, once.known * 5
    )
    assert again.calibrate(again.without([])).highest == 1


def test_scores_that_run_the_wrong_way_are_not_turned_round():
    trials = normal(50, 50, gap=-3)
    assert trials.calibrate(trials.without([])).log10_lr(-3) == 0


def test_a_trial_is_validated_by_none_that_shares_a_text_with_it():
    trials = normal(10, 10, gap=2)
    known = [[99] if n in (0, 1, 12) else texts for n, texts in enumerate(trials.known)]

    def first_ratio(changed):
        scores = trials.scores.copy()
        scores[changed] += 5
        return ScoredTrials(scores, trials.same, trials.questioned, known).validate().log10_lrs[0]

    assert first_ratio([1, 12]) == first_ratio([]) != first_ratio([13])


def test_random_scores_seldom_earn_a_ratio():
    verdicts = [judge(normal(30, 30, gap=0, seed=seed)).verdict(2.0, []) for seed in range(40)]
    refused = [verdict for verdict in verdicts if verdict.log10_lr is None]
    assert len(refused) >= 37
    assert all(v.same is None and "no information" in v.reason for v in refused)


def test_a_few_trials_give_a_verdict_but_no_ratio():
    verdict = judge(separate([3, 4, 5, -1, 0], [1, 1, 1, 0, 0])).verdict(4.0, [])
    assert (verdict.same, verdict.log10_lr) == (True, None)
    assert "3 same-author and 2 different-author" in verdict.reason


def test_a_ratio_near_one_leaves_a_case_open():
    trials = normal(200, 200, gap=2)
    assert judge(trials).verdict(1.2, []).same is True
    assert judge(trials, cautious=True).verdict(1.2, []).same is None


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        (1.9, "no support"),
        (2, "weak support for the same author"),
        (1 / 50, "moderate support for a different author"),
        (100, "moderately strong"),
        (5_000, "strong"),
        (500_000, "very strong"),
        (2e6, "extremely strong"),
    ],
)
def test_verbal_scale(ratio, words):
    assert verbal(math.log10(ratio)).startswith(words)
