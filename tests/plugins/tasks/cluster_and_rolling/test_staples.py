"""Principal components, the consensus over methods, the network and the texts out of place."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA

import definitions as plain
from forensics_core import InputError, cluster, features, load

CORPUS = plain.styled_corpus(0, 3, 4, 600)


@pytest.mark.parametrize("kind", ["correlation", "covariance"])
@pytest.mark.parametrize("words", [5, 40])
def test_components_and_loadings_are_scikit_learns(kind, words):
    method = {"name": "m", "extends": "delta", "L": words}
    found = cluster(CORPUS, methods=method, pca=kind, bootstrap=0)["methods"]["m"]["pca"]
    exported = features(CORPUS, methods=method)["methods"]["m"]
    values = np.array(exported["values"])
    pca = PCA(2)
    points = pca.fit_transform(values / values.std(axis=0) if kind == "correlation" else values)
    assert found["features"] == exported["features"]
    assert np.abs(found["points"]) == pytest.approx(np.abs(points), abs=1e-5)
    assert found["shares"] == pytest.approx(pca.explained_variance_ratio_, abs=1e-4)
    loadings = np.corrcoef(values.T, np.array(found["points"]).T)[:-2, -2:]
    assert np.array(found["loadings"]) == pytest.approx(loadings, abs=1e-4)


def test_components_need_features():
    assert cluster(CORPUS, methods="fcd", bootstrap=0)["methods"]["fcd"]["pca"] is None
    with pytest.raises(InputError, match="has no features"):
        cluster(CORPUS, methods="ncd-zlib", pca="covariance", bootstrap=0)


def branches(tree, leaves=12):
    below = [{node} if node < leaves else set() for node in range(len(tree["parents"]))]
    for node, parent in enumerate(tree["parents"][:-1]):
        below[parent] |= below[node]
    return [frozenset(texts) for texts in below[leaves:-1]]


def test_the_consensus_has_the_branches_of_most_word_counts():
    result = cluster(CORPUS, methods={"extends": "delta", "L": [3, 6, 12, 25, 50]}, bootstrap=0)
    votes = Counter(b for found in result["methods"].values() for b in branches(found["tree"]))
    agreed = result["consensus"]
    found = dict(zip(branches(agreed), agreed["support"][12:-1], strict=True))
    assert found == {branch: n / 5 for branch, n in votes.items() if n >= 3} != {}
    assert len(found) < len(votes) and "consensus" in result.figures


def test_a_method_is_resampled_alike_alone_and_in_a_sweep():
    alone, swept = (
        cluster(CORPUS, methods={"extends": "delta", "L": words}, bootstrap=15)["methods"]
        for words in (9, [5, 9])
    )
    assert alone["delta[L=9]"] == swept["delta[L=9]"]


def test_edges_weigh_each_texts_three_nearest():
    result = cluster(CORPUS, methods=["delta", "fcd"], bootstrap=0)
    names, wanted = result["documents"], Counter()
    for method in result["methods"]:
        for name, row in zip(names, result.matrix(method), strict=True):
            for weight, other in zip((3, 2, 1), np.argsort(row)[1:], strict=False):
                wanted[frozenset((name, names[other]))] += weight
    assert {frozenset(row[:2]): row[2] for row in result.tables["edges"].rows} == wanted
    assert [row[0] for row in result.tables["nodes"].rows] == names


def test_a_mislabelled_text_is_named_in_the_finding():
    first, *others = load(CORPUS)
    texts = [replace(first, author=others[-1].author), *others]
    result = cluster(texts, methods="delta", clusters=3, bootstrap=0)
    (row,) = result.tables["mixed/delta"].records()
    assert (row["document"], row["sits with"]) == (first.name, first.author)
    sentence = f"1 text sits with another author: {first.name} (with {first.author})."
    assert sentence in result.story().finding[0]


def test_the_cuckoos_calling_sits_with_rowling(corpora):
    table = corpora / "galbraith/frequencies.csv"
    result = cluster(table, methods="cosine-delta", clusters=4)
    (row,) = result.tables["mixed/cosine-delta"].records()
    assert (row["author"], row["sits with"]) == ("galbraith", "rowling")
    with pytest.raises(InputError, match="several word counts"):
        cluster(table, methods="delta", bootstrap=10)
