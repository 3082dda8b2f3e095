"""The grid of lengths, the probes, and the overlaps that tell a foreign text."""

import math
from collections import Counter

import numpy as np
import pytest

import definitions as plain
from forensics_core import (
    Batch,
    Document,
    Novelty,
    Pipeline,
    bands,
    draw_probes,
    equal_weights,
    split_lone_works,
)


def batch_of(registry, corpus):
    texts = [Document(f"{a}/{n}", t, a) for a, own in corpus.items() for n, t in enumerate(own)]
    labels = np.repeat(range(len(corpus)), list(map(len, corpus.values())))
    return Batch.of(Pipeline(registry), texts), labels, np.arange(len(texts))


def test_a_length_goes_to_the_nearest_band():
    assert bands(np.array([60, 170, 180, 1400, 1420])).tolist() == [62, 125, 250, 1000, 2000]
    assert bands(np.array([180]), per_doubling=2).tolist() == [177]


def test_probes_have_the_band_s_length_and_authors_weigh_the_same(registry):
    corpus = plain.styled_corpus(0, 3, 30, 600)
    corpus["author2"] = corpus["author2"][:2]
    texts, labels, works = batch_of(registry, corpus)
    probes = draw_probes(texts, labels, works, 250, 0)
    assert 250 / 2**0.5 <= probes.texts.lengths.min() < probes.texts.lengths.max() <= 250 * 2**0.5
    assert np.bincount(probes.labels).tolist() == [16, 16, 4]
    np.testing.assert_allclose(np.bincount(probes.labels, probes.weights), 1)
    for probe, source in zip(probes.texts, probes.sources, strict=True):
        assert probe.text in texts.documents[source].text
    assert equal_weights(np.array([7, 7, 2])).tolist() == [0.5, 0.5, 1]


def test_probes_follow_the_seed_and_neither_names_nor_order(registry):
    corpus = plain.styled_corpus(0, 6, 20, 300)
    turned = {f"x{n}": texts[::-1] for n, texts in enumerate(reversed(corpus.values()))}

    def drawn(corpus, seed):
        return [d.text for d in draw_probes(*batch_of(registry, corpus), 125, seed, 24).texts]

    assert drawn(corpus, 0) == drawn(turned, 0) != drawn(corpus, 1)


def test_an_only_work_is_split_and_its_copy_with_it(registry):
    one, two = plain.styled_corpus(0, 2, 2, 2000).values()
    texts, labels, _ = batch_of(registry, {"a": [one[0], one[0]], "b": two, "c": ["A word."]})
    parts, sources, works = split_lone_works(texts, labels, np.array([0, 0, 1, 2, 3]))
    assert sources.tolist() == [0] * 4 + [1] * 4 + [2, 3, 4]
    assert works.tolist() == [0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6]
    assert "".join(part.text for part in parts[:4]) == one[0]


def test_overlap_is_the_mean_over_an_author_s_texts_and_can_leave_a_work_out(registry):
    corpus = plain.styled_corpus(0, 3, 4, 60)
    texts, labels, works = batch_of(registry, corpus)

    def shared(*pair):
        x, y = (Counter(plain.words(text)) for text in pair)
        return sum(math.sqrt(x[word] * y[word]) for word in x) / math.sqrt(x.total() * y.total())

    def wanted(batch, itself):
        return [
            [
                np.mean([shared(d.text, t) for t in own if itself or t != d.text])
                for own in corpus.values()
            ]
            for d in batch
        ]

    overlap, probes = Novelty(texts, labels).vocabulary, draw_probes(texts, labels, works, 62, 0)
    np.testing.assert_allclose(overlap.of(texts), wanted(texts, True), atol=1e-6)
    np.testing.assert_allclose(
        overlap.held_out(probes, works), wanted(probes.texts, False), atol=1e-6
    )


@pytest.mark.parametrize("length", [100, 1000])
def test_authors_are_grouped_by_language(registry, length):
    first, second = (plain.styled_corpus(seed, 3, 1, length).values() for seed in (0, 1))
    texts, labels, _ = batch_of(registry, dict(enumerate([*first, *second])))
    languages = Novelty(texts, labels).languages().tolist()
    assert languages in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])
