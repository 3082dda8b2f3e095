from dataclasses import replace

import numpy as np
import pytest

from forensics_plugins.tasks.verify.cohort import NO_AUTHOR
from forensics_plugins.tasks.verify.trials import ScoredTrials
from forensics_plugins.tasks.verify.validation import Validation
from forensics_plugins.tasks.verify.verdicts import DecisionRule


def normal(n_same, n_different, gap, seed=0):
    """Trials that share no text."""
    every = np.arange(n_same + n_different)
    scores = np.random.default_rng(seed).normal(size=len(every)) + gap * (every < n_same)
    writers = np.full(len(every), NO_AUTHOR)
    return ScoredTrials(scores, every < n_same, every, every, writers, every[:, None])


def verdicts(trials, scores, risk):
    return DecisionRule(trials, risk).verdicts(np.array(scores), np.full(len(scores), NO_AUTHOR))


@pytest.mark.parametrize("risk", [0.01, 0.05, 0.2])
@pytest.mark.parametrize("count", [8, 100])
def test_wrong_verdicts_of_either_kind_stay_within_the_risk(count, risk):
    wrong = []
    for seed in range(60):
        new = normal(50, 50, gap=1.5, seed=1000 + seed)
        found = verdicts(normal(count, count, 1.5, seed), new.scores, risk)
        wrong.append(
            [v.same is (not same) for v, same in zip(found, new.same.tolist(), strict=True)]
        )
    assert 0 < np.mean(wrong, axis=0).reshape(2, 50).mean(axis=1).max() <= 1.15 * risk


def test_a_higher_risk_gives_more_verdicts_and_none_gives_the_likelier_side():
    trials = normal(300, 300, gap=2)
    said = [[v.same for v in verdicts(trials, [1.1, 1.5, 3], r)] for r in (0.01, 0.2, None)]
    assert said == [[None, None, True], [None, True, True], [True] * 3]


def test_too_close_to_call_is_said_only_of_a_ratio_near_one():
    for verdict in verdicts(normal(300, 300, gap=2), np.linspace(-2, 4, 60), 0.02):
        assert (verdict.reason == "too close to call") == (abs(verdict.log10_lr) < np.log10(2))


def test_every_author_weighs_the_same_and_so_does_each_of_their_works():
    works, authors = np.array([0, 0, 0, 1, 2, 2]), np.array([7, 7, 7, 7, 8, 8])
    trials = replace(normal(6, 0, 0), works=works, authors=authors)
    assert trials.weights == pytest.approx([1 / 6, 1 / 6, 1 / 6, 1 / 2, 1 / 2, 1 / 2])


def test_random_scores_seldom_pass_validation():
    faults = [Validation(DecisionRule(normal(30, 30, 0, seed), 0.05)).fault for seed in range(40)]
    assert sum("no information" in (fault or "") for fault in faults) >= 37


def test_a_few_trials_fail_validation_however_well_they_separate():
    fault = Validation(DecisionRule(normal(3, 40, gap=20), 0.05)).fault
    assert "3 same-author and 40 different-author" in fault


def test_the_stated_rates_are_those_met_on_new_texts():
    trials, new = normal(300, 300, gap=2), normal(2000, 2000, gap=2, seed=1)
    stated = Validation(DecisionRule(trials, 0.05)).summary()["validation"]["rates"]
    said = np.array([verdict.same is True for verdict in verdicts(trials, new.scores, 0.05)])
    assert stated["false_same"]["rate"] == pytest.approx(said[~new.same].mean(), abs=0.03)
    assert stated["true_same"]["rate"] == pytest.approx(said[new.same].mean(), abs=0.06)
