import random
import statistics
from itertools import count

import numpy as np
import pytest

import definitions as plain
from forensics_core import Index, InputError, Measure, attribute, distances, reuse, warn
from forensics_core.index import revising, shortlists

METHODS = ["fcd", "ncd-zlib"]


@pytest.fixture
def case(tmp_path, monkeypatch):
    monkeypatch.setattr(revising, "CHARACTERS", 10_000)
    known = plain.styled_corpus(0, authors=6, length=400)
    questioned = {author: texts.pop() for author, texts in known.items()}
    (index := Index(tmp_path / "index")).add(known)
    return index, known, questioned


def test_a_small_index_gives_what_its_texts_give(case):
    index, known, questioned = case
    direct = attribute(known, questioned, methods=METHODS)
    assert attribute(index, questioned, methods=METHODS)["methods"] == direct["methods"]
    assert distances(index, methods="fcd")["documents"] == list(index.labels())


def test_a_shortlist_holds_the_nearest_authors_nearest_texts(case, monkeypatch):
    index, known, questioned = case
    monkeypatch.setattr(shortlists, "TEXTS_EACH", 3)
    index.add({"one": [questioned["author0"][:900]], "twins": ["same words"] * 4})
    result = attribute(index, questioned, methods="fcd-paper", shortlist=3)
    for entry in result["shortlists"]:
        matches = index.search(text=questioned[entry["documents"][0]], top=1000)
        own = {a: [m for m in matches if m.author == a][:3] for a in (*known, "one", "twins")}
        best = sorted(own, key=lambda a: statistics.mean(m.distance for m in own[a]))[:3]
        assert entry["known"] == sorted(m.document for author in best for m in own[author])


def test_any_method_runs_on_the_shortlist_and_no_text_sways_another(case, monkeypatch, tmp_path):
    index, _, questioned = case
    monkeypatch.setattr(shortlists, "WHOLE_TEXTS", 5)
    monkeypatch.setattr(shortlists, "SHORTLIST", 3)
    together = attribute(index, {**questioned, "empty": ""}, methods=METHODS, out=tmp_path / "out")
    alone = attribute(index, {"author4": questioned["author4"]}, methods=METHODS)
    for method in METHODS:
        *answers, empty = together.answers(method)
        assert [answer["document"] for answer in answers] == list(questioned)
        assert {len(answer["scores"]) for answer in answers} == {3}
        assert alone.answers(method) == [answers[4]]
        assert empty["author"] is None
    assert [answer["best"] for answer in together.answers()[:-1]] == list(questioned)
    assert "shortlist" in {warning["kind"] for warning in together["warnings"]}
    assert "zlib" in together["provenance"]["versions"]["libraries"]
    files = [f["document"] for f in alone["provenance"]["files"] if f["corpus"] == "known"]
    assert files == alone["shortlists"][0]["known"]
    whole = attribute(index, questioned, methods="fcd", shortlist="all")
    assert len(whole.answers()[0]["scores"]) == 6


def test_many_warnings_of_one_kind_become_one(case, registry):
    index, _, questioned = case
    calls = count()

    class Grumbler(Measure):
        def fit(self, known):
            warn("grumble", f"Fit {(number := next(calls))}.", [f"text {number}"])
            return self

        def block(self, rows, columns):
            return np.abs(np.subtract.outer(*([len(set(t)) for t in s] for s in (rows, columns))))

    registry.add("measure", "grumbler", Grumbler)
    result = attribute(index, questioned, methods="grumbler", shortlist=2, registry=registry)
    (warning,) = (w for w in result["warnings"] if w["kind"] == "grumble")
    kept = [w for s in result["shortlists"] for w in s["warnings"] if w["kind"] == "grumble"]
    assert len(warning["documents"]) == len(kept) == next(calls) > 3


def test_pieces_stay_in_order(case):
    index, _, questioned = case
    result = attribute(index, questioned, methods="fcd", shortlist=2, pieces=150)
    expected = [f"{name}#{number}" for name in questioned for number in (1, 2)]
    assert [answer["document"] for answer in result.answers()] == expected


def test_what_cannot_be_shortlisted_is_refused(case):
    index, known, questioned = case
    with pytest.raises(InputError, match="needs an index"):
        attribute(known, questioned, shortlist=3)
    with pytest.raises(InputError, match="2 or more"):
        attribute(index, questioned, shortlist=1)
    index.add({"orphan": "by nobody"})
    for shortlist in (3, "all"):
        with pytest.raises(InputError, match="No author is given for 'orphan'"):
            attribute(index, questioned, shortlist=shortlist)


def test_reuse_finds_one_paragraph_of_a_source_that_is_far_as_a_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(revising, "CHARACTERS", 100_000)
    draw = random.Random(0)

    def words(topic, count):
        return [f"{topic}{draw.randrange(500)}" for _ in range(count)]

    sources = {f"s{n:03}": words("a", 300) for n in range(200)} | {"far": words("b", 5000)}
    sources = {name: " ".join(text) for name, text in sources.items()}
    copied = sources["far"].split()[2000:2030]
    essay = {"essay": " ".join(words("a", 600) + copied + words("a", 600))}
    (index := Index(tmp_path)).add(sources)
    assert "far" not in {m.document for m in index.search(text=essay["essay"], top=100)}
    result = reuse(essay, index, shortlist=1)
    assert result["passages"] == reuse(essay, sources)["passages"] != []
    assert result["search"]["sources"] < 30
    assert reuse({"other": " ".join(words("c", 99))}, index, shortlist=1)["passages"] == []
