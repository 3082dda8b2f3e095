"""Ridge's closed forms against refitting, and the fusion of views."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from forensics_core import Known
from forensics_plugins.rules import fusion, ridge_exact, ridge_landmarks, ridge_standards
from forensics_plugins.rules.fusion import Weighted
from forensics_plugins.rules.nearest import Nearest
from forensics_plugins.rules.ridge import Ridge
from forensics_plugins.rules.svm import Svm

LABELS = np.repeat([0, 1, 2, 3], [12, 7, 5, 2])
GROUPS = np.array([0, 0, 0, *range(1, 10), 10, 10, *range(11, 21), 21, 21])


def view(seed, signal=1.0, labels=LABELS, groups=GROUPS, features=30):
    """Known texts as points about their authors' centres, and the distances of 40 new ones."""
    draw = np.random.default_rng(seed)
    authors = labels.max() + 1
    truth, centres = np.arange(40) % authors, signal * draw.normal(size=(authors, features))
    points, new = (
        centres[some] + draw.normal(size=(len(some), features)) for some in (labels, truth)
    )
    block = cdist(points, points, "sqeuclidean")
    lengths, rows = np.full(len(labels), 500), np.arange(len(labels))
    known = Known(labels, groups, lengths, authors, 0, rows, lambda at: block[np.ix_(at, at)])
    return known, cdist(new, points, "sqeuclidean"), truth


def plain_ridge(kernel, targets, penalty):
    """Coefficients and intercepts, from the bordered system."""
    ones = np.ones((len(kernel), 1))
    system = np.block([[kernel + penalty * np.eye(len(kernel)), ones], [ones.T, 0]])
    solution = np.linalg.solve(system, np.vstack([targets, np.zeros(targets.shape[1])]))
    return solution[:-1], solution[-1]


@pytest.mark.parametrize("seed", range(3))
def test_scores_are_ridge_standardised_by_refits_without_each_group(seed, monkeypatch):
    monkeypatch.setattr(ridge_exact, "POOLED", 0)
    monkeypatch.setattr(ridge_standards, "UNSEEN", 0)
    known, asked, _ = view(seed, labels=LABELS[:-2], groups=GROUPS[:-2])
    kernel, targets = known.kernel(known.distances()), np.eye(3)[known.labels]
    held = np.empty_like(targets)
    for group in set(known.groups):
        out = known.groups == group
        alpha, intercept = plain_ridge(kernel[~out][:, ~out], targets[~out], 0.3)
        held[out] = kernel[out][:, ~out] @ alpha + intercept
    others = np.where(targets, np.nan, held)
    mean, deviation = np.nanmean(others, axis=0), np.nanstd(others, axis=0, ddof=1)
    alpha, intercept = plain_ridge(kernel, targets, 0.3)
    model = Ridge(0.3).fit(known)
    wanted = (known.kernel(asked) @ alpha + intercept - mean) / deviation
    np.testing.assert_allclose(model.score(asked), wanted, atol=1e-8)
    np.testing.assert_allclose(model.held_out(), (held - mean) / deviation, atol=1e-8)


@pytest.mark.parametrize("out", [[5], [0, 1, 2, 14], [24, 25], range(12, 26)])
def test_leaving_texts_out_equals_fitting_without_them(out):
    known, asked, _ = view(0)
    out, rest = np.array(out), np.delete(np.arange(len(known)), out)
    fewer = known.take(rest)
    # The kernel's scale is fitted without labels, on all the texts: make up for its change.
    wanted = Ridge(0.1 * known.scale / fewer.scale).fit(fewer).score(asked[:, rest])
    model = Ridge(0.1).fit(known)
    np.testing.assert_allclose(model.without(out).score(asked), wanted, atol=1e-7)
    in_steps = model.without(out[:1]).without(out[1:])
    np.testing.assert_allclose(in_steps.score(asked), wanted, atol=1e-7)


@pytest.mark.parametrize("fused", [False, True])
def test_nothing_of_a_left_out_label_remains(fused):
    relabelled, scores = LABELS.copy(), []
    relabelled[[4, 15]] = 2
    for labels in (LABELS, relabelled):
        views = [replace(view(seed)[0], labels=labels) for seed in (0, 1)]
        model = Weighted().fit(Ridge(), views) if fused else Ridge().fit(views[0])
        asked = np.stack([view(seed)[1] for seed in (0, 1)])
        scores.append(model.without(np.array([4, 15])).score(asked if fused else asked[0]))
    np.testing.assert_allclose(*scores, atol=1e-7)


@pytest.mark.parametrize("counts", [(1, 1), (1, 1, 1, 1), (1, 12), (30, 2, 1)])
def test_authors_with_few_texts_are_found_as_often_as_the_others(counts):
    labels, found = np.repeat(np.arange(len(counts)), counts), []
    for seed in range(8):
        known, asked, truth = view(seed, 1.0, labels, np.arange(len(labels)))
        right = Ridge().fit(known).score(asked).argmax(axis=1) == truth
        found.append(np.bincount(truth, right) / np.bincount(truth))
    assert np.mean(found, axis=0).min() > 0.75


def test_a_distance_that_is_not_euclidean_still_names_the_authors():
    known, asked, truth = view(0)
    block = known.distances() ** 1.5
    assert np.linalg.eigvalsh(block.mean(0) + block.mean(1)[:, None] - block)[0] < -block.mean() / 2
    warped = replace(known, among=lambda at: block[np.ix_(at, at)])
    assert (Ridge().fit(warped).score(asked**1.5).argmax(axis=1) == truth).mean() > 0.9


@pytest.mark.parametrize("rule", [Ridge(), Nearest(), Svm()], ids=repr)
def test_fusion_learns_to_ignore_views_that_show_nothing(rule):
    labels = np.arange(60) % 4
    parts = [view(seed, s, labels, np.arange(60)) for seed, s in enumerate((0, 0.6, 0, 0))]
    views, asked, truth = [p[0] for p in parts], np.stack([p[1] for p in parts]), parts[0][2]
    learned, equal = (Weighted(pull).fit(rule, views) for pull in (0.5, 1e9))
    weights = np.abs(learned.weights(asked[:, 0], 0)).sum(axis=1)
    assert weights[1] > np.delete(weights, 1).sum()
    right = [(model.score(asked).argmax(axis=1) == truth).mean() for model in (learned, equal)]
    assert right[0] > right[1]


def test_fused_weights_give_the_score():
    parts = [view(seed) for seed in range(3)]
    model = Weighted().fit(Ridge(), [part[0] for part in parts])
    asked = np.stack([part[1] for part in parts])
    constants = model.score(asked)[:, 2] + np.einsum(
        "vrc,vc->r", asked, model.weights(asked[:, 0], 2)
    )
    np.testing.assert_allclose(constants, constants[0])


@pytest.mark.parametrize("seed", range(4))
def test_the_shares_minimise_their_stated_loss(seed):
    draw, labels = np.random.default_rng(seed), np.arange(50) % 5
    scores = draw.normal(size=(4, 50, 5)) + draw.uniform(-1, 2, (4, 1, 1)) * np.eye(5)[labels]
    votes = draw.uniform(size=50)

    def loss(weights):
        fused = np.tensordot(weights, scores, 1)
        misfit = np.log(np.exp(fused).sum(axis=1)) - fused[np.arange(50), labels]
        return votes @ misfit + 0.5 * 16 * weights.var() + weights.sum() ** 2 / 2

    best = minimize(loss, np.ones(4), bounds=[(0, None)] * 4).x
    assert fusion._shares(scores, labels, votes, 0.5) == pytest.approx(best / best.sum(), abs=0.01)


def plain_landmark_ridge(kernel, kept):
    """The coefficients of the kept texts: slopes on the landmarks, plus residuals."""
    used = np.isin(kernel.landmarks, kept)
    columns, targets = kernel.columns[kept][:, used], np.eye(4)[LABELS[kept]]
    columns, targets = columns - columns.mean(axis=0), targets - targets.mean(axis=0)
    damping = 7 * kernel.diagonal**2 * len(used) / len(LABELS) * np.eye(used.sum())
    slopes = np.linalg.solve(columns.T @ columns + damping, columns.T @ targets)
    alpha = (targets - columns @ slopes) / kernel.diagonal
    alpha[np.searchsorted(kept, kernel.landmarks[used])] += slopes
    return alpha - alpha.mean(axis=0)


@pytest.mark.parametrize("cells", [100, 1 << 20], ids=["factors", "coefficients"])
@pytest.mark.parametrize("out", [[], [0, 1, 2, 14, 19]])
def test_landmark_scores_are_the_stated_regression(out, cells, monkeypatch):
    monkeypatch.setattr(ridge_landmarks, "CELLS", cells)
    monkeypatch.setattr(ridge_landmarks, "FOLDS", 100)
    monkeypatch.setattr(ridge_landmarks, "POOLED", 0)
    monkeypatch.setattr(ridge_standards, "UNSEEN", 0)
    known, asked, _ = view(0)
    model = Ridge(landmarks=23).fit(known).without(np.array(out, np.int64))
    kernel, kept = model.kernel, np.delete(np.arange(len(known)), out)
    tried, held = model.held_out_sample()
    assert len(set(GROUPS[tried])) < len(tried)
    raw = []
    for text in tried:
        rest = kept[GROUPS[kept] != GROUPS[text]]
        row = kernel.columns[rest, list(kernel.landmarks).index(text)]
        raw.append(row @ plain_landmark_ridge(kernel, rest))
    others = np.where(np.eye(4)[LABELS[tried]], np.nan, raw)
    mean, deviation = np.nanmean(others, axis=0), np.nanstd(others, axis=0, ddof=1)
    np.testing.assert_allclose(held, (raw - mean) / deviation, atol=1e-6)
    wanted = (kernel.usual - asked)[:, kept] / kernel.scale @ plain_landmark_ridge(kernel, kept)
    np.testing.assert_allclose(model.score(asked), (wanted - mean) / deviation, atol=1e-6)
    constants = model.score(asked)[:, 1] + asked @ model.weights(asked[0], 1)
    np.testing.assert_allclose(constants, constants[0])


def test_landmarks_score_new_texts_about_as_the_exact_fit_does():
    labels = np.arange(300) % 10
    known, asked, truth = view(0, 0.2, labels, np.arange(300), 1000)
    exact, sampled = (Ridge(landmarks=count).fit(known).score(asked) for count in ("all", 60))
    assert (sampled.argmax(axis=1) == truth).mean() >= (exact.argmax(axis=1) == truth).mean() - 0.05
    wrong = sampled[truth[:, None] != np.arange(10)]
    assert abs(wrong.mean()) < 0.2
    assert 0.7 < wrong.std() < 1.4


def test_a_fit_whose_landmarks_are_all_left_out_still_ranks():
    labels = np.arange(60) % 3
    known, asked, truth = view(0, 1.0, labels, np.arange(60))
    model = Weighted().fit(Ridge(landmarks=8), [known, known]).without(known.drawn()[:8])
    assert (model.score(np.stack([asked, asked])).argmax(axis=1) == truth).mean() > 0.8


def test_single_precision_changes_scores_by_little(monkeypatch):
    labels = np.arange(400) % 8
    known, asked, _ = view(0, 0.5, labels, np.arange(400))
    single = replace(known, among=lambda at: known.among(at).astype(np.float32))
    scores = []
    for one, small in ((known, 400), (single, 0)):
        monkeypatch.setattr(ridge_exact, "SMALL", small)
        scores.append(Ridge(0.01).fit(one).without(np.arange(40)).score(asked))
    np.testing.assert_allclose(*scores, atol=0.01)


def test_half_precision_and_strips_change_landmark_scores_by_little(monkeypatch):
    known, asked, _ = view(0, 0.2, np.arange(300) % 10, np.arange(300), 1000)
    wanted = Ridge(landmarks=60).fit(known).without(np.arange(30)).score(asked)
    monkeypatch.setattr(ridge_landmarks, "HALVED", 0)
    monkeypatch.setattr(ridge_landmarks, "CELLS", 500)
    found = Ridge(landmarks=60).fit(known).without(np.arange(30)).score(asked)
    np.testing.assert_allclose(found, wanted, atol=0.01)
