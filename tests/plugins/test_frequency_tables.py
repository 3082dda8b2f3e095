"""Tables of frequencies as a corpus, and stylo's own distances from them."""

import csv
import re
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import definitions as plain
from forensics_core import InputError, attribute, distances, evaluate, features, load

CORPUS = plain.styled_corpus(0, 3, 4, 300)
TEXTS = {f"{a}_{n}": text for a, own in CORPUS.items() for n, text in enumerate(own)}
COUNTS = {name: Counter(re.findall(r"\w+", text.lower())) for name, text in TEXTS.items()}
WORDS = [word for word, _ in sum(COUNTS.values(), Counter()).most_common()]
STYLO = {"delta": "delta", "eder-delta": "eder", "min-max": "minmax", "cosine-delta": "wurzburg"}


def grid(words=WORDS, unit=100, names=TEXTS):
    def cell(own, word):
        return own[word] * unit / own.total() if unit else own[word]

    return [["", *words], *([n, *(cell(COUNTS[n], word) for word in words)] for n in names)]


def saved(path, rows, encoding="utf-8", **how):
    with path.open("w", newline="", encoding=encoding) as stream:
        csv.writer(stream, **how).writerows(rows)
    return path


def as_stylo(path, rows):
    header, *body = zip(*rows, strict=True)
    return saved(path, [header[1:], *body], delimiter=" ", quoting=csv.QUOTE_NONNUMERIC)


def commas(rows):
    return [[str(cell).replace(".", ",") for cell in row] for row in rows]


def totalled():
    header, *rows = grid(unit=None)
    rows.append(["Total", *np.sum([row[1:] for row in rows], axis=0)])
    return [header, *([row[0], *(f"{90 * count:,}" for count in row[1:])] for row in rows)]


FORMS = {
    "stylo": lambda to: as_stylo(to / "t.txt", grid()),
    "texts in rows": lambda to: saved(to / "t.csv", grid(unit=1)),
    "words in rows": lambda to: saved(to / "t.csv", zip(*grid(), strict=True), "utf-8-sig"),
    "counts": lambda to: saved(to / "t.txt", grid(unit=None), "utf-16", delimiter="\t"),
    "decimal commas": lambda to: saved(to / "t.csv", commas(grid()), delimiter=";"),
    "title and total": lambda to: saved(to / "t.csv", [["sep=,"], ["Counts"], [], *totalled()]),
    "commonest only": lambda to: saved(to / "t.csv", grid(WORDS[:40])),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_gives_what_its_texts_give(form, tmp_path):
    method, table = {"measure": list(STYLO), "L": 10, "precision": "double"}, FORMS[form](tmp_path)
    found, wanted = (distances(corpus, methods=method) for corpus in (table, TEXTS))
    assert found["documents"] == wanted["documents"] and not found["warnings"]
    for name in wanted["methods"]:
        assert found.matrix(name) == pytest.approx(wanted.matrix(name), abs=1e-6)
    assert {document.author for document in load(table)} == set(CORPUS)


def test_without_telling_names_the_way_round_is_found_and_stated(tmp_path):
    rows = grid()
    for row, letter in zip(rows[1:], "ABCDEFGHIJKL", strict=True):
        row[0] = letter
    for form in (rows, zip(*rows, strict=True)):
        result = distances(saved(tmp_path / "t.csv", form), methods="delta")
        assert len(result["documents"]) == 12
        assert "in 12 texts" in result["warnings"][0]["message"]


def test_tables_are_evaluated_and_attributed(tmp_path):
    table = saved(tmp_path / "t.csv", grid())
    found, wanted = (evaluate(corpus, methods="delta") for corpus in (table, CORPUS))
    assert [a["best"] for a in found.answers()] == [a["best"] for a in wanted.answers()]
    assert evaluate(table, methods="min-max", folds=2)["protocol"] == "2 folds"
    last, *others = reversed(TEXTS)
    known = saved(tmp_path / "k.csv", grid(names=others))
    questioned = saved(tmp_path / "q.csv", grid(WORDS[::-1], names=[last]))
    result = attribute(known, questioned, methods="delta", open_set=False, out=tmp_path / "out")
    assert result.answers()[0]["author"] == last.partition("_")[0]


def test_what_cannot_work_says_why(tmp_path):
    table = saved(tmp_path / "t.csv", grid())
    for method in ("auto", "fcd", "cng", "ncd-zlib", "kcm"):
        with pytest.raises(InputError, match=f"table of frequencies.*the method '{method}' needs"):
            distances(table, methods=["delta", method])
    with pytest.raises(InputError, match="table of frequencies"):
        distances(table, methods="delta", pieces=100)
    with pytest.raises(InputError, match="open_set"):
        attribute(table, table, methods="delta")
    with pytest.raises(InputError, match="cannot be compared with texts"):
        attribute(table, ["a text"], methods="delta")
    with pytest.raises(InputError, match="list different words"):
        attribute(table, saved(tmp_path / "q.csv", grid(WORDS[:30])), methods="delta")


@pytest.mark.parametrize("cell", ["-0.3", "#DIV/0!", "inf"])
def test_a_faulty_cell_is_named(cell, tmp_path):
    rows = grid()
    rows[3][2] = cell
    with pytest.raises(InputError, match=f"row '{rows[3][0]}', under '{WORDS[1]}'"):
        load(saved(tmp_path / "t.csv", rows))


def test_other_files_with_numbers_are_not_taken(tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(
            "Chapter 1\nChapter 2\nChapter 3\nChapter 4\n", encoding="utf-8"
        )
    assert load(tmp_path / "a.txt")[0].text.startswith("Chapter")
    rows = [["id", "text", *WORDS[:30]], *([n, text, *range(30)] for n, text in TEXTS.items())]
    assert all(document.text for document in load(saved(tmp_path / "texts.csv", rows)))
    for heading in ("author", "year"):
        rows = [["file", heading], ["a.txt", 1], ["b.txt", 2], ["c.txt", 3]]
        assert all(document.text for document in load(saved(tmp_path / "m.csv", rows)))


@pytest.mark.parametrize("file", ["frequencies.csv", "table_with_frequencies.txt"])
def test_the_documented_recipe_gives_stylos_distances(corpora, file):
    page = (Path(__file__).parents[2] / "docs/reference/migrating.md").read_text("utf-8")
    recipes = tomllib.loads(re.search(r"(?s)# file: stylo.toml(.*?)```", page)[1])["method"]
    result = distances(corpora / "galbraith" / file, methods="stylo", method=recipes)
    for measure, name in STYLO.items():
        with (corpora / f"galbraith/stylo-distances/{name}.csv").open(encoding="utf-8") as stream:
            header, *rows = csv.reader(stream)
        assert header[1:] == result["documents"]
        wanted = np.array([row[1:] for row in rows], float)
        assert result.matrix(f"stylo[measure={measure}]") == pytest.approx(wanted, rel=1e-6)


def test_the_cuckoos_calling_is_nearest_to_rowling(corpora):
    result = distances(corpora / "galbraith/frequencies.csv", methods=list(STYLO))
    rows = [row for row in result.tables["nearest"].rows if row[1] == "galbraith_cuckoos"]
    assert [row[2].partition("_")[0] for row in rows] == ["rowling"] * 4


def test_exported_frequencies_and_z_scores_are_a_recount():
    result = features(CORPUS, {"q": "a b"}, methods={"name": "m", "extends": "delta", "L": 20})
    words = result.findings.files["wordlist/m.txt"].split()
    wanted = np.array([row[1:] for row in grid(words)[1:]])
    assert (len(words), words[0]) == (20, WORDS[0])
    assert result.frame("features/m")[words].to_numpy()[:-1] == pytest.approx(wanted)
    scores = (wanted - wanted.mean(axis=0)) / wanted.std(axis=0)
    assert result.frame("z-scores/m").to_numpy()[:-1] == pytest.approx(scores)


@pytest.mark.parametrize("dictionary", ["word-ngrams", "char-ngrams"])
def test_every_exported_table_reads_back(dictionary, tmp_path):
    marked = {a: [f'{t} "author" = - + \\ {t[:99]}' for t in own] for a, own in CORPUS.items()}
    method = {"name": "m", "measure": "delta", "dictionary": dictionary, "punctuation": True}
    features(marked, methods={**method, "L": 300}, out=tmp_path, report=False)
    wanted = distances(marked, methods={**method, "L": 300}).matrix()
    for file in ("features/m.csv", "by-feature/m.csv", "stylo/m.txt"):
        assert distances(tmp_path / file, methods="delta").matrix() == pytest.approx(
            wanted, abs=1e-4
        )
        assert {document.author for document in load(tmp_path / file)} == set(CORPUS)


@pytest.mark.parametrize("method", ["auto", "fcd", "cng", "cosine"])
def test_any_counting_method_is_exported(method):
    found = features(CORPUS, methods=method)["methods"][method]
    assert len(set(found["features"])) == len(found["values"][0]) > 100


def test_a_data_frame_or_a_workbook_is_a_table_too(tmp_path):
    frame = features(CORPUS, methods="delta").frame("by-feature/delta")
    frame.to_excel(tmp_path / "t.xlsx")
    wanted = distances(CORPUS, methods="delta").matrix()
    for table in (frame.reset_index(), tmp_path / "t.xlsx"):
        assert distances(table, methods="delta").matrix() == pytest.approx(wanted, abs=1e-4)
    with pytest.raises(InputError, match="reset_index"):
        load(frame)
