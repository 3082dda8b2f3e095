import csv
import json
from collections import Counter

import numpy as np
import pytest
from typer.testing import CliRunner

from forensics_core import Document, InputError, Result, cluster, distances
from forensics_core.cli import app


@pytest.fixture
def texts(write):
    lengths = (300, 700, 1500, 4000)
    return [Document(f"{a}/{n}.txt", write(a, n), f"author {a}") for a in range(3) for n in lengths]


@pytest.mark.parametrize(
    ("method", "tree"),
    [("auto", "ward"), ("auto", "nj"), ("delta", "average"), ("fcd-paper", "ward")],
)
def test_authors_are_found_despite_unequal_lengths(texts, method, tree):
    found = cluster(texts, methods=method, tree=tree, clusters=3, bootstrap=20)["methods"][method]
    assert found["agreement"] == {"labelled": 12, "adjusted_rand": 1, "purity": 1}
    assert min(group["stability"] for group in found["groups"]) > 0.7


def test_the_number_is_estimated_and_its_branches_supported(texts):
    found = cluster(texts)["methods"]["auto"]
    assert (found["count"], found["estimated"], found["replicates"]) == (3, True, 100)
    for group in found["groups"]:
        assert found["tree"]["support"][group["node"]] == group["support"] > 0.9
    assert found["consensus"]["newick"].count("(") >= 4


def test_chance_clusters_are_called_unstable(write):
    result = cluster([write(0, 800) for _ in range(24)])
    assert max(group["stability"] for group in result["methods"]["auto"]["groups"]) < 0.8
    assert "fall apart" in result.tables["clusters/auto"].note


def test_one_stranger_among_few_texts_stands_alone(write):
    found = cluster([write(author, 1000) for author in (0, 0, 1, 0, 0, 0)], bootstrap=0)
    assert list(found["methods"]["auto"]["clusters"].values()) == [1, 1, 2, 1, 1, 1]


def test_labels_names_order_and_cores_change_nothing(write):
    texts = [write(n % 2, 300) for n in range(14)]

    def by_text(order, jobs):
        documents = [Document(f"{at:02}", texts[n], f"{at // 5}") for at, n in enumerate(order)]
        found = cluster(documents, clusters=6, bootstrap=10, jobs=jobs)["methods"]["auto"]
        groups = {group["id"]: {**group, "id": frozenset()} for group in found["groups"]}
        for name, number in found["clusters"].items():
            groups[number]["id"] |= {order[int(name)]}
        return {g["id"]: (g["support"], g["stability"]) for g in groups.values()}

    assert by_text(range(14), 1) == by_text(np.random.default_rng(0).permutation(14).tolist(), 2)


def test_an_asymmetric_measure_is_averaged(texts):
    both = distances(texts, methods="fcd-paper").matrix()
    found = cluster(texts, methods="fcd-paper", bootstrap=0).matrix()
    assert not np.allclose(both, both.T)
    np.testing.assert_allclose(found, (both + both.T) / 2)


def test_a_plain_function_that_goes_below_zero_is_resampled_too(texts, tmp_path):
    plugin = tmp_path / "shared.py"
    plugin.write_text(
        "from forensics_core import hookimpl\n"
        "FORENSICS_API = 1\n"
        "def shared(a, b):\n"
        "    'Less the share of the first words that the other text starts with too.'\n"
        "    return -sum(word in b[:150] for word in a[:150]) / 150\n"
        "@hookimpl\n"
        "def register_measures(register):\n"
        "    register('shared', shared, dictionary='words')\n",
        encoding="utf-8",
    )
    result = cluster(texts, methods="shared", plugins=[str(plugin)], clusters=3, bootstrap=10)
    assert result.matrix().max() < 0
    assert result["methods"]["shared"]["agreement"]["adjusted_rand"] == 1
    assert result["methods"]["shared"]["consensus"]


@pytest.mark.parametrize("tree", ["ward", "nj"])
@pytest.mark.parametrize(
    "texts", [["a b", "c"], ["same text"] * 4, ["a", "b", "c"], ["a b", "", "a c", "d"]]
)
def test_tiny_corpora(texts, tree):
    result = cluster(texts, tree=tree, bootstrap=3)
    found = result["methods"]["auto"]
    assert len(found["clusters"]) == sum(map(bool, texts))
    assert np.isfinite(found["map"]["points"]).all()
    assert "nan" not in found["newick"]
    assert len(set(texts)) > 1 or found["count"] == 1


@pytest.mark.parametrize(
    ("texts", "keys", "message"),
    [
        (["one"], {}, "at least two"),
        (["a", "b"], {"clusters": 3}, "more than the 2 texts"),
        (["a", "b"], {"clusters": 0}, "clusters = 0"),
        (["a", "b"], {"tree": "upgma"}, "'ward', 'average' or 'nj'"),
    ],
)
def test_refusals(texts, keys, message):
    with pytest.raises(InputError, match=message):
        cluster(texts, **keys)


def test_the_command_exports_trees_and_the_matrix(texts, tmp_path):
    for document in texts:
        (file := tmp_path / "texts" / document.name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(document.text, encoding="utf-8")
    out = tmp_path / "out"
    flags = ["--clusters", "3", "--bootstrap", "10", "--no-report", "--out", str(out)]
    done = CliRunner().invoke(app, ["cluster", str(tmp_path / "texts"), *flags])
    assert "adjusted Rand index 1.00" in done.output
    stored = json.loads((out / "results.json").read_text(encoding="utf-8"))
    assert (out / "trees/auto.nwk").read_text(encoding="utf-8").strip() == stored["methods"][
        "auto"
    ]["newick"]
    assert (out / "consensus/auto.nwk").exists()
    rows = list(csv.reader((out / "distances/auto.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0][1:] == stored["documents"]
    cells = np.array([row[1:] for row in rows[1:]], float)
    np.testing.assert_allclose(cells, Result.open(out).matrix(), atol=1e-6)


def test_the_disputed_papers_join_madison(corpora):
    files = sorted((corpora / "federalist").glob("*/**/*.txt"))
    papers = [Document(file.name, file.read_text("utf-8"), file.parent.name) for file in files]
    result = cluster(papers, bootstrap=0)
    parents = result["methods"]["auto"]["tree"]["parents"]
    held = [Counter(result["labels"][node : node + 1]) for node in range(len(parents))]
    for node, parent in enumerate(parents[:-1]):
        held[parent] += held[node]
    assert held[-1].total() == 85
    assert any(h["questioned"] == 12 and h["madison"] > 7 and not h["hamilton"] for h in held)


def test_italian_authors(corpora):
    found = cluster(corpora / "italian/known", clusters=11, bootstrap=0)["methods"]["auto"]
    assert found["agreement"]["adjusted_rand"] >= 0.82
