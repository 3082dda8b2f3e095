"""The parts of `auto` against plain statements, and the accuracy of the default methods."""

import math
import statistics
from collections import Counter

import numpy as np
import pytest

import definitions as plain
from forensics_core import Document, distances, evaluate
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.components import Spec


def phrases(text, n):
    words = plain.words(text)
    return Counter(
        tuple(words[at : at + size])
        for size in range(1, n + 1)
        for at in range(len(words) - size + 1)
    )


def pareto_vectors(counts, least):
    roots = [{key: math.sqrt(n / own.total()) for key, n in own.items()} for own in counts]
    once = statistics.fmean(1 / own.total() for own in counts)
    weights = {
        key: (len(roots) * np.var([own.get(key, 0) for own in roots]) + once) ** -0.25
        for key, holders in Counter(key for own in counts for key in own).items()
        if holders >= least
    }
    return [{key: root * weights.get(key, 0) for key, root in own.items()} for own in roots]


def cosine(x, y):
    product = sum(value * y.get(key, 0) for key, value in x.items())
    return 1 - product / math.hypot(*x.values()) / math.hypot(*y.values())


@pytest.mark.parametrize(("count", "least"), [(5, 1), (20, 2)])
def test_pareto_over_phrases(count, least):
    texts = plain.styled_corpus(0, 1, count, 80)["author0"]
    recipe = {"m": {"measure": "pareto", "dictionary": {"name": "phrases", "n": 3}}}
    named = {f"{number:02}": text for number, text in enumerate(texts)}
    wanted = plain.all_pairs(cosine, pareto_vectors([phrases(t, 3) for t in texts], least))
    found = distances(named, methods="m", method=recipe).matrix()
    np.testing.assert_allclose(found, wanted, atol=1e-5)


def test_phrases_are_found_again_in_their_texts(registry):
    written = ["To be, or not", "", "be"]
    batch = Batch.of(Pipeline(registry), [Document(str(n), text) for n, text in enumerate(written)])
    builder, texts = registry.build("dictionary", Spec("phrases")), batch.texts()
    places = builder.locate(texts, np.unique(builder.build(texts).keys))
    spans = zip(places.texts, places.starts, places.ends, strict=True)
    found = [written[text][start:end] for text, start, end in spans]
    assert found == ["To", "To be", "be", "be, or", "or", "or not", "not", "be"]


@pytest.mark.parametrize(("keep", "wanted"), [(0, "X x, x X 0 x X!"), (1, "The x, the X 0 the X!")])
def test_word_shapes(registry, keep, wanted):
    batch = Batch.of(Pipeline(registry), [Document("a", "The cat, the Éclair 3rd the ΣΟΦΊΑ!")])
    assert batch.texts([Spec("word-shapes", {"keep": keep})], punctuation=True).strings == [wanted]


def right(found):
    return sum(answer["best"] == answer["truth"] for answer in found["answers"])


@pytest.mark.parametrize(
    ("name", "floors"),
    [
        ("federalist", {"auto": 12, "fcd": 12}),
        ("pan12-i", {"auto": 13, "fcd": 12, "cng": 9}),
        ("c50", {"auto": 0.76 * 2500, "fcd": 0.75 * 2500}),
    ],
)
def test_held_out_floors(corpora, name, floors):
    parts = (corpora / name / part for part in ("known", "questioned", "truth.csv"))
    found = evaluate(*parts, methods=list(floors))["methods"]
    assert {m: right(found[m]) for m, floor in floors.items() if right(found[m]) < floor} == {}


@pytest.mark.parametrize(
    ("name", "folds", "floor"),
    [
        ("federalist", "leave-one-out", 1),
        ("italian", "leave-one-out", 58 / 61),
        ("novel-excerpts", "leave-one-out", 0.7),
        ("blogs-b", 10, 0.98),
    ],
)
def test_cross_validated_floors(corpora, name, folds, floor):
    assert evaluate(corpora / name / "known", folds=folds)["methods"]["auto"]["accuracy"] >= floor


@pytest.mark.parametrize(
    ("name", "keys", "floor"),
    [("pan18", {"open_set": False}, 0.73), ("pan19", {"open_set": True, "risk": 0.6}, 0.74)],
)
def test_cross_domain_floors(corpora, name, keys, floor):
    results = (evaluate(*[p] * 3, **keys) for p in (corpora / name).glob("problem*"))
    assert statistics.fmean(r["methods"]["auto"]["macro_f1"] for r in results) >= floor
