import gc
import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

import definitions as plain
from forensics_core import Document, Index, InputError, distances
from forensics_core.cli import app
from forensics_core.index import revising

RELEASED = Path(__file__).with_name("format-1")


def texts(seed, count, prefix="t"):
    draw = random.Random(seed)
    words = [f"w{n}" for n in range(60)]
    return {
        f"{prefix}{n:03}": " ".join(draw.choices(words, k=draw.randint(1, 120)))
        for n in range(count)
    }


def by_definition(query, stored, formula=plain.balanced):
    own = plain.lzw(plain.words(query))
    return {name: formula(own, plain.lzw(plain.words(text))) for name, text in stored.items()}


def found(index, query):
    return {match.document: match.distance for match in index.search(text=query, top=10**6)}


def segments(index):
    return {path.name for path in index.path.glob("*.segment")}


@pytest.fixture
def index(tmp_path):
    return Index(tmp_path / "index")


@pytest.mark.parametrize(
    ("method", "formula"), [("fcd", plain.balanced), ("fcd-paper", plain.equation_2)]
)
def test_any_history_of_changes_gives_the_definitions_distances(
    tmp_path, monkeypatch, method, formula
):
    monkeypatch.setattr(revising, "CHARACTERS", 1500)
    index, draw, held = Index(tmp_path, method=method), random.Random(1), {}
    for step in range(12):
        new = texts(step, draw.randint(1, 9), prefix=draw.choice("abc"))
        index.add(new, replace=True)
        held |= new
        if len(held) > 4 and step % 2:
            gone = draw.sample(sorted(held), 3)
            assert index.remove(*gone).removed == 3
            held = {name: text for name, text in held.items() if name not in gone}
        query = texts(100 + step, 1)["t000"]
        assert found(index, query) == pytest.approx(by_definition(query, held, formula))
    assert len(segments(index)) > 1
    assert {d.name: d.text for d in Index(tmp_path).documents()} == held


@pytest.mark.parametrize(
    "recipe", [{"extends": "fcd"}, {"extends": "fcd", "dictionary": "char-ngrams"}]
)
def test_search_equals_the_direct_matrix_to_the_last_bit(tmp_path, recipe):
    stored = {**texts(0, 30), "cats": "Cats chase cats’ tails. 吾輩は猫である。", "empty": "..."}
    index = Index(tmp_path, method=recipe, language="en")
    index.add(stored)
    direct = distances(stored, methods="mine", method={"mine": recipe}, language="en")
    for name in ("cats", "t007"):
        row = direct.matrix()[direct["documents"].index(name)]
        assert found(index, stored[name]) == dict(zip(direct["documents"], row, strict=True))


def test_equal_distances_go_in_the_order_of_names(index):
    for name in "dbca":
        index.add({name: "the same words"})
    assert [match.document for match in index.search(text="the words", top=3)] == ["a", "b", "c"]


def test_growing_leaves_large_segments_alone_and_merges_small_ones(index):
    index.add(texts(0, 300))
    first = segments(index)
    for number in range(32):
        index.add({f"new{number}": f"one more text, number {number}"})
    assert first <= segments(index)
    assert len(segments(index)) <= 6


def test_a_segment_never_holds_more_texts_than_it_can_number(index, monkeypatch):
    monkeypatch.setattr(revising, "MOST_TEXTS", 4)
    index.add(texts(0, 10))
    index.add(texts(1, 3, "u"))
    manifest = json.loads((index.path / "forensics-index.json").read_text(encoding="utf-8"))
    assert sorted(entry["texts"] for entry in manifest["segments"]) == [2, 3, 4, 4]


def test_a_written_segment_leaves_no_work_waiting_for_the_collector(index, monkeypatch):
    monkeypatch.setattr(revising, "CHARACTERS", 1500)
    index.add(["compiled and imported"])
    gc.collect()
    gc.disable()
    try:
        index.add(texts(0, 30, "mine-"))
        left = [held for held in gc.get_objects() if type(held) is Document]
    finally:
        gc.enable()
    assert not [document for document in left if document.name.startswith("mine-")]


def test_documents_come_back_as_they_went_in(index):
    odd = Document("../x\n", "a\r\nb \ud800 \0", "Zoë", "g", 7, "ab", "cp1252", "text", {"y": "1"})
    index.add([odd, replace(odd, name="blank", text="", author=None)])
    back = index.documents(["../x\n"])[0]
    assert (back, back.columns) == (odd, odd.columns)
    assert index.labels() == {"../x\n": "Zoë", "blank": None}


def test_adding_again_changes_nothing_and_another_text_needs_replace(index):
    index.add({"a": "one two", "b": "three"})
    assert index.add({"a": "one two", "c": "four"}).unchanged == 1
    with pytest.raises(InputError, match=r"'b'.*--replace"):
        index.add({"b": "other", "d": "five"})
    assert list(index.labels()) == ["a", "b", "c"]
    assert index.add({"b": "other"}, replace=True).replaced == 1
    assert index.documents(["b"])[0].text == "other"


def test_removing_leaves_nothing_of_a_text(index, tmp_path):
    index.add({"Ann": ["a secret"], "Bo": ["public words"]})
    index.remove(author="ann")
    (never := Index(tmp_path / "never")).add({"Bo": ["public words"]})
    assert segments(index) == segments(never)
    index.remove("Bo/1")
    assert (index.search(text="words"), len(index), segments(index)) == ([], 0, set())


def test_a_wrong_name_removes_nothing(index):
    index.add({"ann/a.txt": "one", "ann/b.txt": "two"})
    with pytest.raises(InputError, match=r"Did you mean 'ann/b\.txt'"):
        index.remove("ann/a.txt", "b.txt")
    assert len(index) == 2


def test_labels_come_from_folders_file_names_or_the_caller(index, tmp_path):
    for name in ("known/Ann/1.txt", "Ann_Letter.txt", "Bo_Note.txt", "x.txt", "draft_1.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"words of {name}", encoding="utf-8")
    index.add(tmp_path / "draft_1.txt")
    index.add(tmp_path / "known")
    index.add(tmp_path / "Ann_Letter.txt", tmp_path / "Bo_Note.txt")
    index.add(tmp_path / "x.txt", author="Cy")
    assert list(index.labels().values()) == ["Ann", "Ann", "Bo", "Cy", None]
    with pytest.raises(InputError, match=r"called 'x\.txt'"):
        index.add(tmp_path / "x.txt", tmp_path / "x.txt")
    with pytest.raises(InputError, match="among its own texts"):
        index.add(tmp_path)


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ({"views": ["fcd", "cng"]}, "2 views"),
        ("ncd-zlib", "more than the number of shared keys"),
        ({"extends": "fcd", "normalizers": ["mask-topics"]}, "'mask-topics' is fitted"),
    ],
)
def test_a_recipe_that_cannot_be_stored_is_refused(tmp_path, method, cause):
    with pytest.raises(InputError, match=cause):
        Index(tmp_path / "index", method=method)
    assert not (tmp_path / "index").exists()


def test_a_recipe_may_not_name_a_file(tmp_path, registry):
    class Listed:
        def __init__(self, words: Path):
            pytest.fail("it was built")

    registry.add("normalizer", "listed", Listed)
    recipe = {"extends": "fcd", "normalizers": [{"name": "listed", "words": "list.txt"}]}
    with pytest.raises(InputError, match="reads a file outside"):
        Index(tmp_path, method=recipe, registry=registry)


def test_another_recipe_is_refused(index):
    index.add(["some words"])
    assert len(Index(index, method="fcd")) == 1
    with pytest.raises(InputError, match="language = None, not 'it'"):
        Index(index, language="IT")
    with pytest.raises(InputError, match="measure = 'fcd', not"):
        Index(index, method="fcd-paper")


def test_changed_keys_are_refused_and_the_texts_can_be_indexed_again(tmp_path, registry):
    recipe = {"extends": "fcd", "normalizers": ["mine"]}
    registry.add("normalizer", "mine", lambda word: word)
    Index(tmp_path / "old", method=recipe, registry=registry).add({"a": "zebras run"})
    with pytest.raises(InputError, match="Unknown normalizer 'mine'"):
        Index(tmp_path / "old").search(text="run")
    registry.add("normalizer", "mine", lambda word: word.replace("zebras", "zebra"))
    old = Index(tmp_path / "old", registry=registry)
    for attempt in (lambda: old.search(text="run"), lambda: old.add({"b": "more"})):
        with pytest.raises(InputError, match="gives other keys"):
            attempt()
    (new := Index(tmp_path / "new")).add(old)
    assert found(new, "zebras run") == {"a": 0}


def test_an_index_of_the_first_release_still_opens_and_grows(tmp_path):
    """Never write this fixture again: if this fails, so does every user's index."""
    index = Index(shutil.copytree(RELEASED, tmp_path / "index"))
    assert index.labels() == {"ann/1": "ann", "ann/2": "ann", "bo/1": "bo"}
    assert index.check()["format_version"] == 1
    index.add({"new": "the boats came in"})
    stored = {d.name: d.text for d in index.documents()}
    query = "The boats came in. The sea was calm. Η θάλασσα"
    direct = distances({**stored, "~": query}, methods="fcd", language="en").matrix()[-1]
    assert found(index, query) == dict(zip(stored, direct[:-1], strict=True))


def test_the_commands(tmp_path, monkeypatch):
    def forensics(line, code=0):
        done = CliRunner().invoke(app, ["index", *line.split()])
        assert done.exit_code == code, done.output
        return json.loads(done.stdout) if "--json" in line else done.output

    monkeypatch.chdir(tmp_path)
    plain.write_corpus(tmp_path / "known", {"[b]ann": ["one two three"], "bo": ["four five"]})
    assert "no index at" in forensics("search idx known/bo/0.txt", 2)
    assert "no index at" in forensics("remove idx bo/0.txt", 2)
    assert "no such file" in forensics("add idx nowhere", 2)
    assert not Path("idx").exists()
    assert "is not an index" in forensics("add known idx", 2)
    assert forensics("add idx known --json")["added"] == 2
    matches = forensics("search idx known/bo/0.txt --top 1 --json")["matches"]
    assert matches == [{"document": "bo/0.txt", "distance": 0, "author": "bo"}]
    assert "[b]ann/0.txt" in forensics("search idx known/bo/0.txt")
    assert "was made with" in forensics("search idx known/bo/0.txt -m fcd-paper", 2)
    assert "--allow-local-plugins" in forensics("check idx --plugin mine.py", 2)
    assert "1 removed" in forensics("remove idx bo/0.txt")
    assert len(forensics("list idx --json")["documents"]) == 1
    assert forensics("list idx") == "[b]ann/0.txt\t[b]ann\n"
    assert "is whole" in forensics("check idx")
    Path("blank.txt").write_text("?", encoding="utf-8")
    assert "holds no word" in forensics("search idx blank.txt", 2)
