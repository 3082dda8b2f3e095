"""The example package at work in the tasks. Its own tests run where it is really installed."""

from pathlib import Path

import pytest

import distributions
import forensics_core as forensics
from forensics_core.demo import SAMPLE_TASK
from forensics_core.registry.kinds import HOOKS

KNOWN, QUESTIONED = (SAMPLE_TASK.parent / name for name in ("known", "questioned"))
AUTHORS = ["skipper", "archivist", "student"]
MIXED = {
    "views": ["fcd", "affixes", {"measure": "ruzicka", "tokenizer": "social"}],
    "fusion": "borda",
    "rule": "average",
}


@pytest.fixture(autouse=True)
def example(tmp_path, monkeypatch):
    folder = Path(__file__).parents[2] / "plugins" / "example"
    distributions.install_project(tmp_path / "site", folder, monkeypatch)


def test_it_has_a_component_for_each_hook():
    described = forensics.describe_plugins()
    kinds = [c["kind"] for c in described["components"] if c["plugin"] == "example"]
    assert (kinds, described["failures"]) == ([*HOOKS, "fusion"], [])


def test_its_task_has_a_plot_in_its_report(tmp_path):
    result = forensics.run({"task": "sentences", "corpus": {"known": KNOWN}}, out=tmp_path / "out")
    assert max(result["medians"], key=result["medians"].get) == "archivist"
    assert "archivist" in (tmp_path / "out/figures/sentences.svg").read_text("utf-8")


def test_its_layout_finds_authors_in_file_names(tmp_path):
    (texts := tmp_path / "texts").mkdir()
    (texts / "The_Fair.by.A. Writer.txt").write_text("Some words.", encoding="utf-8")
    assert [document.author for document in forensics.load(texts)] == ["A. Writer"]


def test_its_language_and_its_suffix_need_no_recipe(tmp_path):
    (texts := tmp_path / "texts").mkdir()
    (texts / "a.txt").write_text("Vīta brevis, jūs cæcum.", "utf-8")
    (texts / "b.srt").write_text(
        "1\n00:00:01,000 --> 00:00:02,000\nUita breuis, ius caecum.\n", encoding="utf-8"
    )
    assert forensics.distances(texts, methods="fcd", language="la").matrix()[0, 1] == 0
    assert forensics.distances(texts, methods="fcd").matrix()[0, 1] == 1


@pytest.mark.parametrize("method", ["auto", "cng", "ncd-zlib", "delta"])
def test_its_language_reaches_methods_that_keep_capitals_and_endings(method):
    texts = ["Vīta brevis, jūs cæcum.", "Uita breuis, ius caecum.", "Ars longa est."]
    edited, plain, _ = forensics.distances(texts, methods=method, language="la").matrix()
    assert edited == pytest.approx(plain, abs=1e-5)
    edited, plain, _ = forensics.distances(texts, methods=method).matrix()
    assert edited != pytest.approx(plain, abs=1e-5)


def test_its_components_attribute_alone_and_in_fusions_and_reach_the_report(tmp_path):
    recipes = {"mixed": MIXED, "weighed": {"views": ["fcd", "affixes"]}}
    methods = ["affixes", *recipes]
    result = forensics.attribute(
        KNOWN, QUESTIONED, methods=methods, method=recipes, out=tmp_path / "out"
    )
    for method in methods:
        assert [answer["best"] for answer in result.answers(method)[:3]] == AUTHORS
        assert method in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_its_measure_works_in_the_other_tasks():
    options = {"methods": "ruzicka"}
    assert forensics.evaluate(KNOWN, **options)["methods"]["ruzicka"]["accuracy"] > 0.9
    clusters = forensics.cluster(KNOWN, clusters=3, **options)["methods"]["ruzicka"]["clusters"]
    assert len({(name.split("/")[0], number) for name, number in clusters.items()}) == 3
    rolled = forensics.rolling(questioned=QUESTIONED / "letter-1.txt", known=KNOWN, **options)
    assert {segment["best"] for segment in rolled["methods"]["ruzicka"]["segments"]} == {"skipper"}
    texts = {a: [file.read_text("utf-8") for file in (KNOWN / a).iterdir()] for a in AUTHORS}
    own, other = forensics.verify(texts.pop("skipper"), QUESTIONED, texts, **options).answers()[:2]
    assert own["score"] > other["score"]
