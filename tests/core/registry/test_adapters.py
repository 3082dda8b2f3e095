"""Plain functions as stages."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from forensics_core import Document, PluginError, distances, keys_of
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.components import Spec


def batch_of(registry, *texts):
    return Batch.of(Pipeline(registry), [Document(str(n), text) for n, text in enumerate(texts)])


def test_a_word_function_runs_once_for_each_distinct_word_and_may_drop_it(registry):
    calls = []
    registry.add("normalizer", "mine", lambda word: calls.append(word) or word.strip("b"))
    texts = batch_of(registry, "A b a cb", "a B").texts([Spec("lowercase"), Spec("mine")])
    assert [texts.tokens[0], texts.tokens[1]] == [["a", "a", "c"], ["a"]]
    assert sorted(calls) == ["a", "b", "cb"]


def test_a_word_function_that_forgets_to_return_is_told_so(registry):
    registry.add("normalizer", "mine", lambda word: word if word != "b" else None)
    with pytest.raises(PluginError, match="on '1': TypeError: it returned None for 'b'"):
        _ = batch_of(registry, "a", "a b").texts([Spec("mine")]).tokens


@pytest.mark.parametrize("function", [lambda t: t.split("|"), lambda t: [(0, 3), (4, 5), (6, 9)]])
def test_a_tokenizer_gives_strings_or_spans(registry, function):
    registry.add("tokenizer", "mine", function)
    tokens = batch_of(registry, "a b|a|c\r\nd", "x y|z|x y").texts([], Spec("mine")).tokens
    assert [tokens[0], tokens[1]] == [["a b", "a", "c d"], ["x y", "z", "x y"]]
    assert np.transpose(tokens.spans(0)).tolist() == [[0, 3], [4, 5], [6, 10]]


def test_a_tokenizer_may_not_rewrite(registry):
    registry.add("tokenizer", "mine", lambda text: text.upper().split())
    with pytest.raises(PluginError, match="'A' is not in the text"):
        _ = batch_of(registry, "a b").texts([], Spec("mine")).tokens


@pytest.mark.parametrize(
    "function",
    [
        lambda w: pairwise(w),
        lambda w: map(" ".join, pairwise(w)),
        lambda w: dict(Counter(pairwise(w))),
    ],
)
def test_entries_are_counted_and_found_again_in_the_text(registry, function):
    registry.add("dictionary", "mine", function)
    batch = batch_of(registry, "", "So to be, or To  be")
    texts, builder = batch.texts(), batch.pipeline.stage("dictionary", Spec("mine"), batch)
    keys = keys_of(["to be", "so to", "be or", "or to"])
    profiles = texts.profiles(builder)
    assert [profiles[0], profiles[1]] == [{}, dict(zip(keys.tolist(), [2, 1, 1, 1], strict=True))]
    places = builder.worker.locate(texts, keys[:1])
    assert places.texts.tolist() == [1, 1]
    assert (places.starts.tolist(), places.ends.tolist()) == ([3, 13], [8, 19])


@pytest.mark.parametrize("symmetric", [False, True])
def test_a_pair_function_fills_the_matrix_and_symmetry_halves_its_calls(registry, symmetric):
    calls, sizes = [], np.arange(1, 31)

    def gap(a, b):
        calls.append(1)
        return abs(len(a) - len(b)) if symmetric else len(a) - len(b)

    registry.add("measure", "gap", gap, symmetric=symmetric)
    found = distances(["w " * size for size in sizes], methods="gap", registry=registry, jobs=1)
    expected = np.subtract.outer(sizes, sizes)
    assert (found.matrix() == (abs(expected) if symmetric else expected)).all()
    assert len(calls) == (30 * 31 // 2 if symmetric else 30 * 30)
