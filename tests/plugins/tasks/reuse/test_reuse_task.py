"""The task as its users meet it: offsets, shares, boilerplate, messages and files."""

import csv
import json

import pytest
from typer.testing import CliRunner

from benchmarks.plagdet import cases_in, detections_of, plagdet
from forensics_core import Document, InputError, Result, reuse
from forensics_core.cli import app

# Model-written.
ENGLISH = (
    "The keeper climbed the narrow stairs each evening, trimmed the wick, polished the great "
    "lens and wrote the state of the weather in a salt-stained ledger."
)
RUSSIAN = (
    "Смотритель каждый вечер поднимался по узкой лестнице, подрезал фитиль, протирал большую "
    "линзу и записывал погоду в старый журнал."
)
JAPANESE = "灯台守は毎晩階段を上り、芯を切り、レンズを磨いて、古い帳面に天気を書いた。"


def folder(path, texts, encoding="utf-8"):
    path.mkdir()
    for name, text in texts.items():
        (path / name).write_bytes(text.encode(encoding))
    return path


def warned(result):
    return {warning["kind"]: warning["documents"] for warning in result["warnings"]}


def shares(result, field="copied_share"):
    return {document["document"]: document[field] for document in result["documents"]}


@pytest.mark.parametrize("copied", [ENGLISH, RUSSIAN, JAPANESE], ids=["en", "ru", "ja"])
def test_offsets_count_the_characters_of_the_decoded_file(tmp_path, copied):
    text, source = f"Café 🙂 one.\r\n\r\n“{copied}” Two", f"Three:\n“{copied}”\nFour"
    result = reuse(
        folder(tmp_path / "q", {"q.txt": text}, "utf-8-sig"),
        folder(tmp_path / "s", {"s.txt": source}, "utf-16"),
    )
    (p,) = result["passages"]
    assert text[p["start"] : p["end"]] == source[p["source_start"] : p["source_end"]]
    assert text[p["start"] : p["end"]] == p["text"] == f"“{copied}”"


def test_offsets_include_what_was_cut_from_the_start():
    (p,) = reuse([Document("q", ENGLISH, offset=70)], [Document("s", ENGLISH, offset=9)])[
        "passages"
    ]
    assert (p["start"], p["source_start"], p["source_end"]) == (70, 9, 9 + len(ENGLISH))


@pytest.mark.parametrize("method", ["auto", "cng"])
def test_case_punctuation_and_spacing_hide_nothing(method):
    disguised = ENGLISH.upper().replace(",", "").replace(" ", " \n")
    (passage,) = reuse([disguised], [ENGLISH], methods=method)["passages"]
    assert passage["verbatim"] and passage["source_text"] == ENGLISH


def test_a_methods_normalizers_reach_the_seeds(tmp_path, prose):
    plugin = tmp_path / "endings.py"
    plugin.write_text(
        "from forensics_core import hookimpl\n"
        "@hookimpl\n"
        "def register_normalizers(register):\n"
        "    register('endings', lambda word: word.removesuffix('x'))\n",
        encoding="utf-8",
    )
    source = prose(50)
    text = source.replace(" ", "x ")
    recipe = {"mine": {"extends": "fcd", "normalizers": ["lowercase", "endings"]}}
    result = reuse([text], [source], plugins=[str(plugin)], methods="mine", method=recipe)
    assert [passage["text"] for passage in result["passages"]] == [text]
    assert reuse([text], [source])["passages"] == []


def test_a_word_counts_once_in_the_share(prose):
    first, second = prose(100), prose(50)
    text = f"{first} xx {prose(348)} xx {second}"
    (document,) = reuse({"q": text}, {"a": second, "b": first, "c": first})["documents"]
    assert (document["words"], document["copied_words"]) == (500, 150)
    assert (document["copied_share"], document["main_source"]) == (0.3, "b")


def test_without_sources_the_texts_are_compared_with_each_other(prose):
    copied = prose(100)
    result = reuse({"a": copied, "b": f"{copied} {prose(100)}", "c": prose(100)})
    assert [(p["document"], p["source"]) for p in result["passages"]] == [("a", "b"), ("b", "a")]
    assert shares(result) == {"a": 1, "b": 0.5, "c": 0}


@pytest.mark.parametrize("holders", [5, 100])
def test_boilerplate_is_marked_and_left_out_of_the_share(prose, holders):
    notice, copied = prose(100), prose(50)
    sources = {f"s{n:03}": f"{notice} yy {prose(200)}" for n in range(holders - 1)}
    sources["true"] = f"{notice} yy {prose(200)} {copied}"
    text = f"{notice} xx {prose(48)} xx {copied}"
    result = reuse({"q": text}, sources)
    (real,) = [passage for passage in result["passages"] if not passage["boilerplate"]]
    assert (real["source"], real["text"], real["holders"]) == ("true", copied, 1)
    assert len(result["passages"]) == min(holders, 32) + 1
    assert (shares(result), shares(result, "boilerplate_share")) == ({"q": 0.25}, {"q": 0.5})
    assert "boilerplate" in warned(result)
    assert ("many-holders" in warned(result)) == (holders > 32)
    assert shares(reuse({"q": text}, sources, boilerplate_sources=0)) == {"q": 0.75}


def test_a_copy_that_runs_into_boilerplate_is_still_a_copy(prose):
    notice, copied = prose(200), prose(50)
    sources = [f"{notice} {own} {prose(300)}" for own in (copied, *["yy"] * 5)]
    passages = reuse([f"{notice} {copied}"], sources)["passages"]
    assert [p["source"] for p in passages if not p["boilerplate"]] == ["sources-1"]


def test_many_copies_of_a_whole_text_are_not_boilerplate(prose):
    assert set(shares(reuse([prose(200)] * 8)).values()) == {1}


def test_when_nothing_is_found_it_says_what_was_searched(prose):
    result = reuse([prose(100)], [prose(700), prose(500)])
    summary = result["search"]["summary"]
    assert summary.startswith("Found no shared passage. Searched 1 questioned text against 2 ")
    assert "1,200 words" in summary and "at least 15 words" in summary
    assert result.tables["documents"].note == summary


def test_only_listed_pairs_are_compared_and_an_unlisted_share_is_unknown():
    texts = dict.fromkeys("ab", ENGLISH)
    result = reuse(texts, dict.fromkeys("xy", ENGLISH), pairs=[("a", "y")])
    assert [(p["document"], p["source"]) for p in result["passages"]] == [("a", "y")]
    assert shares(result) == {"a": 1, "b": None}
    assert warned(result) == {"unpaired": ["b"]}
    assert shares(reuse(texts, pairs=[("b", "a"), ("a", "a")])) == {"a": None, "b": 1}


def test_empty_and_short_texts_are_named():
    result = reuse({"empty": "", "short": "Two words", "full": ENGLISH}, {"s": "...", "t": ENGLISH})
    assert shares(result) == {"empty": None, "full": 1, "short": 0}
    assert warned(result) == {"short": ["empty", "short", "s"]}
    assert reuse([""], [""])["passages"] == []


def test_a_file_is_not_its_own_source_but_its_copy_is(tmp_path):
    texts = folder(tmp_path / "texts", {"a.txt": ENGLISH, "b.txt": RUSSIAN})
    copies = folder(tmp_path / "copies", {"a.txt": ENGLISH})
    assert reuse(texts / "a.txt", texts)["passages"] == reuse(texts, texts)["passages"] == []
    assert [p["source"] for p in reuse(texts / "a.txt", tmp_path)["passages"]] == ["copies/a.txt"]
    assert shares(reuse(copies, texts)) == {"a.txt": 1}


def test_one_text_alone_is_refused():
    with pytest.raises(InputError, match="nothing to compare 'a' with"):
        reuse({"a": ENGLISH})


@pytest.mark.parametrize("keys", [{"min_words": 2}, {"boilerplate_sources": 32}])
def test_settings_out_of_range_are_refused(keys):
    with pytest.raises(InputError, match=next(iter(keys))):
        reuse([ENGLISH], [ENGLISH], **keys)


def test_the_command_writes_results_that_open_again(tmp_path):
    texts = folder(tmp_path / "q", {"a.txt": ENGLISH})
    sources = folder(tmp_path / "s", {"b.txt": ENGLISH})
    (pairs := tmp_path / "pairs").write_text("a.txt b.txt\n", encoding="utf-8")
    arguments = ["reuse", texts, sources, "--pairs", pairs, "--out", tmp_path / "out"]
    done = CliRunner().invoke(app, list(map(str, arguments)))
    assert done.exit_code == 0 and "Found 1 passage." in done.stdout
    stored = json.loads((tmp_path / "out/results.json").read_bytes())
    assert detections_of(stored) == [("a.txt", 0, len(ENGLISH), "b.txt", 0, len(ENGLISH))]
    assert "pairs" in {file["corpus"] for file in stored["provenance"]["files"]}
    assert Result.open(tmp_path / "out").tables["passages"].records()[0]["verbatim"]


def test_text_alignment(corpora):
    pan = corpora / "text-alignment"
    result = reuse(pan / "susp", pan / "src", pairs=pan / "pairs")
    assert plagdet(cases_in(pan), detections_of(result)).plagdet > 0.9


def test_short_answers(corpora):
    root = corpora / "short-answers"
    with (root / "truth.csv").open(encoding="utf-8", newline="") as file:
        independent = {row["File"] for row in csv.DictReader(file) if row["Category"] == "non"}
    share = shares(reuse(root / "answers", root / "sources"))
    wins = [
        (share[copied] > share[other]) + (share[copied] == share[other]) / 2
        for copied in share.keys() - independent
        for other in independent
    ]
    assert sum(wins) / len(wins) > 0.97
