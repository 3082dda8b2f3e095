"""The svm rule against scikit-learn's linear machine, and at the edges."""

import numpy as np
import pytest
from sklearn.svm import SVC

from forensics_core import Features, Known
from forensics_plugins.measures.euclidean import SquaredEuclidean
from forensics_plugins.rules import svm
from forensics_plugins.rules.svm import Svm

pytestmark = pytest.mark.filterwarnings("error")


def points(labels, seed=0, spread=1.0):
    centres = np.random.default_rng(0).normal(size=(60, 5))
    noise = np.random.default_rng(seed + 1).normal(size=(len(labels), 5))
    return Features(tuple("abcde"), (centres[labels] + spread * noise) * [1, 10, 100, 0.1, 1])


def fitted(labels, profiles, authors=None):
    measure = SquaredEuclidean().fit(profiles)
    among, rows = measure.block(profiles, profiles), np.arange(len(labels))
    authors = authors or labels.max() + 1
    known = Known(labels, rows, rows + 1, authors, 0, rows, lambda some: among[np.ix_(some, some)])
    return measure, known, Svm().fit(known)


@pytest.mark.parametrize("authors", [2, 3, 5])
def test_it_is_the_linear_machine_on_standardised_features(authors):
    labels = np.append(np.arange(60) % authors, [0] * 20)
    profiles, new = points(labels), points(labels[:15], seed=1)
    measure, known, model = fitted(labels, profiles)
    mean, deviation = profiles.values.mean(axis=0), profiles.values.std(axis=0)
    price = Svm().C * 2 / (5 * known.scale)
    linear = SVC(
        C=price, kernel="linear", class_weight="balanced", tol=1e-6, decision_function_shape="ovo"
    ).fit((profiles.values - mean) / deviation, labels)
    duels = linear.decision_function((new.values - mean) / deviation).reshape(15, -1)
    margins = np.full((15, authors, authors), np.inf)
    first, second = np.triu_indices(authors, 1)
    margins[:, first, second] = -duels if authors == 2 else duels
    margins[:, second, first] = -margins[:, first, second]
    scores = model.score(measure.block(new, profiles))
    np.testing.assert_allclose(scores, margins.min(axis=2), atol=5e-3)


def test_the_features_shares_add_up_to_a_change_in_score():
    labels = np.arange(60) % 4
    profiles, text = points(labels), points(labels[:1], seed=1)
    moved = Features(text.names, text.values * [1, 1, 1.001, 1, 1])
    measure, _, model = fitted(labels, profiles)
    before, after = (measure.block(row, profiles) for row in (text, moved))
    for author in range(4):
        weights = model.weights(before[0], author)
        names, shares = measure.explain(text, profiles, weights)
        change = measure.explain(moved, profiles, weights)[1] - shares
        assert shares.sum() == pytest.approx(-before[0] @ weights)
        assert [name for name, by in zip(names, change, strict=True) if abs(by) > 1e-12] == ["c"]
        assert change.sum() == pytest.approx((model.score(after) - model.score(before))[0, author])


def test_fifty_authors_with_one_text_each(monkeypatch):
    monkeypatch.setattr(svm, "CELLS", 7 * 50 * 50)
    labels = np.arange(50)
    profiles = points(labels, spread=0)
    measure, _, model = fitted(labels, profiles)
    scores = model.score(measure.block(points(labels, spread=0.01), profiles))
    assert scores.argmax(axis=1).tolist() == labels.tolist()


@pytest.mark.parametrize("present", [[2], [1, 3], [0, 2, 4]])
def test_an_author_with_no_text_is_never_named(present):
    labels = np.array(present * 4)
    profiles = points(labels, spread=0.1)
    measure, _, model = fitted(labels, profiles, authors=5)
    scores = model.score(measure.block(profiles, profiles))
    assert scores.argmax(axis=1).tolist() == labels.tolist()
    assert np.flatnonzero(np.isfinite(scores).all(axis=0)).tolist() == present


def test_a_feature_that_does_not_vary_counts_for_nothing():
    known = Features(("a", "b"), np.array([[0.0, 0.1], [2.0, 0.1], [1.0, 0.1]]))
    block = SquaredEuclidean().fit(known).block(Features(("a", "b"), np.array([[0.0, 9]])), known)
    np.testing.assert_allclose(block, [[0, 6, 1.5]])


def test_the_complexity_of_a_class_that_never_occurs_counts_for_nothing():
    known = Features(("slang-ratio", "slang-complexity"), np.array([[0, 1 / 500], [0, 1 / 900]]))
    assert not SquaredEuclidean("*-complexity").fit(known).block(known, known).any()
