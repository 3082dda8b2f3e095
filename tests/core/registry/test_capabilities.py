"""What components may ask of the core: vectors, dense profiles and the words behind keys."""

from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from forensics_core import (
    Builder,
    InputError,
    Measure,
    Model,
    Registry,
    Rule,
    attribute,
    distances,
    evaluate,
    features,
    keys_of,
    ngram_keys,
)
from forensics_core.demo import SAMPLE_TASK
from forensics_core.testing import assert_conforms

KNOWN, QUESTIONED = (SAMPLE_TASK.parent / name for name in ("known", "questioned"))


class Centroid(Rule, Model):
    needs_vectors = True

    def fit(self, known):
        self.present, self.authors = np.unique(known.labels), known.authors
        self.centres = [known.vectors()[known.labels == a].mean(axis=0) for a in self.present]
        return self

    def score(self, vectors):
        scores = np.full((len(vectors), self.authors), -np.inf)
        scores[:, self.present] = -cdist(vectors, self.centres, "cityblock")
        return scores


@pytest.mark.parametrize("base", ["delta", "fcd", "kcm", "auto"])
def test_a_rule_may_ask_for_vectors(base, registry):
    registry.add("rule", "centroid", Centroid)
    keys = {"methods": "mine", "method": {"mine": {"extends": base, "rule": "centroid"}}}
    assert evaluate(KNOWN, registry=registry, **keys)["methods"]["mine"]["accuracy"] > 0.5
    answers = attribute(KNOWN, QUESTIONED, registry=registry, **keys).answers()
    assert answers[0]["best"] == "skipper"


def test_such_a_rule_conforms_and_is_refused_without_vectors_before_any_reading(registry):
    registry.add("rule", "centroid", Centroid)
    assert_conforms("centroid", registry=registry)
    recipes = {"mine": {"extends": "ncd-zlib", "rule": "centroid"}}
    with pytest.raises(InputError, match="needs vectors"):
        evaluate("no such folder", methods="mine", method=recipes, registry=registry)


VECTORS = np.random.default_rng(0).normal(size=(5, 7))
Z = (VECTORS - VECTORS.mean(axis=0)) / VECTORS.std(axis=0)
PARETO = Z * np.sqrt(VECTORS.std(axis=0))


class Embedding(Builder):
    def build(self, texts):
        return VECTORS[[int(text) for text in texts.strings]]


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("cosine", cdist(VECTORS, VECTORS, "cosine")),
        ("pareto", cdist(PARETO, PARETO, "cosine")),
        ("cosine-delta", cdist(Z, Z, "cosine")),
        ("delta", cdist(Z, Z, "cityblock") / 7),
        ("squared-euclidean", cdist(Z, Z, "sqeuclidean") / 7),
    ],
)
def test_the_vector_measures_take_dense_profiles(measure, expected, registry):
    registry.add("dictionary", "embedding", Embedding, gives="features")
    recipes = {"mine": {"dictionary": "embedding", "measure": measure}}
    found = distances(list("01234"), methods="mine", method=recipes, registry=registry)
    assert found.matrix() == pytest.approx(expected, abs=1e-9)


def test_a_function_may_give_features(registry):
    registry.add("dictionary", "sizes", lambda words: Counter(map(len, words)), gives="features")
    assert_conforms("sizes", registry=registry)
    recipes = {"mine": {"dictionary": "sizes", "measure": "squared-euclidean"}}
    found = features(
        ["a bb bb", "a"], ["ccc a a"], methods="mine", method=recipes, registry=registry
    )
    assert found["methods"]["mine"]["features"] == ["1", "2"]
    assert found["methods"]["mine"]["values"] == [[1, 2], [1, 0], [2, 0]]


@pytest.mark.parametrize(
    ("dictionary", "expected"),
    [
        ({"name": "word-ngrams", "n": 2}, {"the cat", "cat sat"}),
        ({"name": "char-ngrams", "n": 9}, {"the cat s", "he cat sa", "e cat sat"}),
        ("lzw", {"the", "cat", "sat", "the cat", "cat sat"}),
    ],
)
def test_a_measure_can_turn_keys_back_into_words(dictionary, expected, registry):
    seen = []

    class Reading(Measure):
        def fit(self, known):
            seen.extend(known.spelled([*known[0], int(keys_of(["absent"])[0])]))
            return self

        def block(self, rows, columns):
            return np.zeros((len(rows), len(columns)))

    registry.add("measure", "reading", Reading, dictionary="word-ngrams")
    recipes = {"mine": {"dictionary": dictionary, "measure": "reading"}}
    distances(["The cat sat"], methods="mine", method=recipes, registry=registry)
    assert set(seen) == {*expected, None}


def test_ngram_keys_are_polynomials_within_each_text():
    symbols = np.random.default_rng(1).integers(2**63, size=9).astype(np.uint64)
    keys, bounds = ngram_keys(symbols, np.array([0, 4, 5, 9]), 3, np.uint64(1_000_003))
    runs = (symbols[at : at + 3].tolist() for at in (0, 1, 5, 6))
    assert keys.tolist() == [((a * 1_000_003 + b) * 1_000_003 + c) % 2**64 for a, b, c in runs]
    assert bounds.tolist() == [0, 2, 2, 4]


def test_an_unknown_kind_is_refused_until_something_takes_it(registry):
    with pytest.raises(InputError, match="Unknown kind 'metric'"):
        registry.add("metric", "mine", len)
    registry.add("compressor", "mine", bytes)
    assert registry.component("compressor", "mine").target is bytes


def test_the_defaults_are_declared_by_plugins():
    bare = Registry(disabled=["builtin"])
    bare.add("tokenizer", "spaces", str.split, default=True)
    bare.add("normalizer", "small", str.lower, default=True)
    bare.add("dictionary", "counted", lambda words: words, default=True)
    bare.add("measure", "apart", lambda a, b: len(a.keys() ^ b.keys()))
    assert distances(["A b", "a c"], methods="apart", registry=bare).matrix()[0, 1] == 2
