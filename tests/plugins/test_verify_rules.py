from itertools import combinations
from statistics import fmean, pstdev

import numpy as np
import pytest

from forensics_core import Comparison
from forensics_core.protocols import Usual
from forensics_plugins.rules.verification import CohortNormalised, Impostors, MeanDistance

RULES = [CohortNormalised(), Impostors(), MeanDistance()]


def comparison(seed, views=2, scale=1.0, nearer=0.0):
    random = np.random.default_rng(seed)

    def drawn(*shape):
        return (random.random((views, *shape)).T * scale).T

    usual = [Usual(drawn(8), drawn(8)) for _ in range(2)]
    return Comparison(drawn(3) - nearer, drawn(8), drawn(3, 8), *usual)


@pytest.mark.parametrize("seed", range(3))
def test_mean_distance_is_the_papers_rule(seed):
    c = comparison(seed, views=1)
    known = c.questioned_to_known[0].tolist()
    everything = known + c.questioned_to_impostors[0].tolist()
    assert (MeanDistance().score(c) > MeanDistance.threshold) == (fmean(known) < fmean(everything))


@pytest.mark.parametrize("seed", range(3))
def test_impostors_is_the_share_of_all_line_ups_won(seed):
    c = comparison(seed)
    won = [
        all(side[i] > c.questioned_to_known[view, known] for i in lineup)
        for view in range(2)
        for known in range(3)
        for side in (c.questioned_to_impostors[view], c.impostors_to_known[view, known])
        for lineup in combinations(range(8), 3)
    ]
    assert Impostors(lineup=3).score(c) == pytest.approx(fmean(won))


@pytest.mark.parametrize("seed", range(3))
def test_cohort_equals_its_definition(seed):
    c = comparison(seed)

    def z(value, others):
        return (value - fmean(others)) / pstdev(others)

    def likeness(distances, ends):
        return -fmean(
            sum((distances[v] - mean[v]) / spread[v] for mean, spread in ends) for v in range(2)
        )

    def end(rows):
        return rows.mean(axis=1), rows.std(axis=1)

    def beside(rows, usual):
        return [
            likeness(rows[:, i], [end(rows), (usual.mean[:, i], usual.spread[:, i])])
            for i in range(8)
        ]

    scores = []
    for k in range(3):
        outward, inward = c.questioned_to_impostors, c.impostors_to_known[:, k]
        pair = likeness(c.questioned_to_known[:, k], [end(outward), end(inward)])
        scores += [z(pair, beside(outward, c.to_impostors))]
        scores += [z(pair, beside(inward, c.from_impostors))]
    assert CohortNormalised().score(c) == pytest.approx(fmean(scores))


@pytest.mark.parametrize("rule", RULES)
def test_nearer_scores_higher_and_no_view_wins_by_its_scale(rule):
    assert rule.score(comparison(0, nearer=0.3)) > rule.score(comparison(0))
    scaled = comparison(0, scale=np.array([1.0, 1000.0]))
    assert rule.score(scaled) == pytest.approx(rule.score(comparison(0)))


@pytest.mark.parametrize("rule", RULES)
def test_a_measure_that_sees_no_difference_verifies_nothing(rule):
    assert rule.score(comparison(0, scale=0.0)) <= rule.threshold
