"""A class in one run: the systems' file names, each student's row, and the pages."""

import json
import random
from pathlib import Path

import pytest
from typer.testing import CliRunner

import definitions as plain
from forensics_core import InputError, Result, classroom, load, report
from forensics_core.cli import app
from forensics_plugins.tasks.classroom.style import holm
from formats import docx, docx_paragraph, write, zipped

STAMP = "attempt_2026-03-02-09-15-00"
UNTYPED = "There is no student submission text data for this assignment."


def receipt(name, typed=UNTYPED):
    return (
        f"Name: {name}\nAssignment: Essay_1\nDate Submitted: Monday, 2 March 2026\n"
        f"Current Grade: Needs Grading\n\nSubmission Field:\n{typed}\n\nComments:\n"
        "There are no student comments for this assignment.\n\nFiles:\n"
    )


def moodle(essays, first=9001):
    return {
        f"{name}_{number}_assignsubmission_file_/essay.txt": text
        for number, (name, text) in enumerate(essays.items(), first)
    }


def rows(result):
    return {student["author"]: student for student in result["students"]}


NAMINGS = {
    "moodle": {
        "Ann Lee_9001_assignsubmission_file_/essay.txt": "Ann Lee",
        "Zoë O'Neil_9002_assignsubmission_file/drafts/a_1_2_b.txt": "Zoë O'Neil",
        "Bo Ek_9003_assignsubmission_onlinetext_/onlinetext.html": "Bo Ek",
        "Bo Ek_9003_assignsubmission_file_README.txt": "Bo Ek",
        "Participant_7_assignsubmission_file_/a.txt": "Participant (7)",
        "Participant_8_assignsubmission_file_/a.txt": "Participant (8)",
    },
    "canvas": {
        "leeann_4021_880011_my_essay_2_1_.txt": "leeann",
        "ekbo_LATE_4022_880012_essay.txt": "ekbo",
        "ekbo_LATE_4022_880013_essay-1.txt": "ekbo",
        "ng_cy_late_4023_text.html": "ng_cy",
        "wuli_4024_880014_a.txt": "wuli (4024)",
        "wuli_4025_880015_a.txt": "wuli (4025)",
        "LATE_anon_aB3dE_880016_a.txt": "anon_aB3dE",
    },
    "blackboard without receipts": {
        f"Essay_1_ann_lee_{STAMP}_essay.txt": "ann_lee",
        f"Essay_1_bo_lee_{STAMP}_my_essay.txt": "bo_lee",
    },
    "none": {"austen_1813_1_pride.txt": "austen", "austen_1815_2_emma.txt": "austen"}
    | {"bronte_1847_1_jane.txt": "bronte"},
}


@pytest.mark.parametrize("system", NAMINGS)
def test_students_are_found_from_file_names(tmp_path, system):
    (export := tmp_path / "export.zip").write_bytes(zipped(dict.fromkeys(NAMINGS[system], "Words")))
    assert {document.name: document.author for document in load(export)} == NAMINGS[system]


def test_blackboards_receipts_give_names_and_typed_text_and_are_no_essays(tmp_path, prose):
    essay = prose(100)
    files = {
        f"Essay_1_a_lee_{STAMP}.txt": receipt("Ann Lee (a_lee)").replace("\n", "\r\n"),
        f"Essay_1_a_lee_{STAMP}_essay.docx": docx(docx_paragraph(essay)),
        f"Essay_1_di_{STAMP}.txt": receipt("Di Wu (di)"),
        f"Essay_1_a_ek_{STAMP}.txt": receipt("Al Ek (a_ek)", f"<p>{essay}</p>"),
        f"Essay_1_cy_{STAMP}.txt".replace("attempt", "poging"): "Naam: Cy Ng (cy)\nOpdracht: 1\n",
        f"Essay_1_cy_{STAMP}_a.txt".replace("attempt", "poging"): prose(100),
    }
    found = rows(classroom(write(tmp_path, files)))
    assert {a: (s["name"], s["words"], s["copied_share"]) for a, s in found.items()} == {
        "a_lee": ("Ann Lee", 100, 1),
        "a_ek": ("Al Ek", 100, 1),
        "cy": ("Cy Ng", 100, 0),
        "di": (None, 0, None),
    }


def test_a_folder_of_zips_with_files_that_cannot_be_read(tmp_path, prose):
    essay = prose(100)
    first = moodle({"Ann Lee": essay, "Bo Ek": prose(100)})
    first["Bo Ek_9002_assignsubmission_file_/notes.docx"] = b"PK\3\4 cut short"
    first["Di Wu_9004_assignsubmission_file_/essay.pdf"] = b"%PDF-1.4 cut short"
    late = {"Cy Ng_17_assignsubmission_file_/work.zip": zipped({"a/essay.txt": essay})}
    links = {"roeed_4021_link.html": "<a href='x'>Here</a>"}
    zips = {"a.zip": zipped(first), "late.zip": zipped(late), "c.zip": zipped(links)}
    result = classroom(write(tmp_path, zips))
    found = rows(result)
    shares = {"Ann Lee": 1, "Cy Ng": 1, "Bo Ek": 0, "Di Wu": None, "roeed": None}
    assert {author: student["copied_share"] for author, student in found.items()} == shares
    assert [a for a, student in found.items() if student["unreadable"]] == list(shares)[2:]
    assert [group["authors"] for group in result["groups"]] == [["Ann Lee", "Cy Ng"]]


def test_namesakes_are_two_students_and_plain_files_are_one_each(tmp_path, prose):
    essay = prose(100)
    twins = moodle({"Ann Lee": essay}) | moodle({"Ann Lee": essay}, 9002)
    (group,) = classroom(write(tmp_path / "a", twins))["groups"]
    assert group["authors"] == ["Ann Lee (9001)", "Ann Lee (9002)"]
    (group,) = classroom(write(tmp_path / "b", {"ann.txt": essay, "bo.txt": essay}))["groups"]
    assert group["authors"] == ["ann", "bo"]
    with pytest.raises(InputError, match="by one student, 'essays'"):
        classroom(write(tmp_path / "c", {"essays/ann.txt": essay, "essays/bo.txt": essay}))


def test_a_second_upload_neither_counts_nor_dilutes(prose):
    essay, copied = prose(300), prose(100)
    found = rows(
        classroom({"ann": [essay, f"{essay} {copied}"], "bo": prose(99)}, sources=[copied])
    )
    assert (found["ann"]["copied_share"], found["ann"]["repeats"]) == (0.25, ["ann/1"])
    assert found["ann"]["main_sources"] == ["sources-1"]


def test_an_index_of_earlier_years_is_searched_through_a_disguise(tmp_path, prose):
    old = {f"Old {n}": prose(300) for n in range(12)}
    arguments = ["index", "add", str(tmp_path / "years"), str(write(tmp_path / "old", moodle(old)))]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    essays = {"ann": old["Old 7"].translate(str.maketrans("aeo", "аео")), "bo": prose(300)}
    found = rows(classroom(essays, sources=tmp_path / "years", shortlist=1))
    assert found["ann"]["copied_share"] > 0.95 and found["bo"]["copied_share"] == 0


def test_an_archive_that_holds_this_year_too_accuses_no_one(tmp_path, prose):
    write(tmp_path, {"2026/ann.txt": prose(99), "2026/bo.txt": prose(99), "2025/cy.txt": prose(99)})
    assert classroom(tmp_path / "2026", sources=tmp_path)["passages"] == []


def test_those_who_copy_from_the_same_sources_are_not_one_ring(prose):
    first, second, notes = prose(100), prose(100), prose(100)
    essays = {"ann": first, "bo": f"{first} b {second}", "cy": second, "di": notes, "ed": notes}
    result = classroom(essays, sources={"one": f"{first} x", "two": f"{second} y"})
    groups = [(group["authors"], group["source"]) for group in result["groups"]]
    assert groups == [(["di", "ed"], None), (["ann", "bo"], "one"), (["bo", "cy"], "two")]
    assert [pair["authors"] for pair in result["pairs"]] == [["di", "ed"]]
    assert rows(result)["bo"]["main_sources"] == ["one", "two"]


def test_holm_by_hand():
    adjusted = holm({"a": 0.01, "b": 0.04, "c": 0.03, "d": 0.005, "e": 0.9})
    assert adjusted == pytest.approx({"d": 0.025, "a": 0.04, "c": 0.09, "b": 0.09, "e": 0.9})


def test_only_the_swapped_essay_is_unlike_earlier_work(tmp_path):
    *writers, ghost = plain.styled_corpus(0, 13, 5, 700).values()
    essays = {f"Student {n}": own[0] for n, own in enumerate(writers)}
    earlier = {f"{n}, student": own[1:] for n, own in enumerate(writers[1:], 1)}
    result = classroom(write(tmp_path, moodle(essays | {"Student 3": ghost[0]})), earlier)
    same = {author: student["same"] for author, student in rows(result).items()}
    assert same == dict.fromkeys(essays, True) | {"Student 0": None, "Student 3": False}
    assert result["style"] == {"risk": 0.05, "tested": 11}
    assert (
        "Student 3 is unlike" in (said := str(result.story().finding)) and "1 class in 20" in said
    )
    with pytest.raises(InputError, match="No one in `earlier`"):
        classroom(essays, {"someone else": ghost})


def test_a_class_that_cannot_be_tested_is_told_why(prose):
    result = classroom(*({name: prose(300) for name in ("ann", "bo", "cy")} for _ in range(2)))
    (reason,) = {student["untested"] for student in result["students"]}
    assert {student["same"] for student in result["students"]} == {None}
    assert any(reason in warning["message"] for warning in result["warnings"])


def test_a_page_holds_nothing_of_others_but_the_matched_words(tmp_path, prose):
    first, second, old = prose(80), prose(80), prose(80)
    essays = {
        "Ann Lee": f"{first} {second} annsown {old}",
        "Bo Ekdahl": f"bosopening {first} by Bo Ekdahl bosmiddle {second} bosending",
        "Cy Ngata": prose(200),
    }
    files = moodle(essays) | {"Cy Ngata_9003_assignsubmission_file_/cysnotes.docx": b"PK\3\4"}
    sources = write(tmp_path / "sources", {"Di Wuori.txt": f"disown {old}"})
    arguments = [write(tmp_path / "class", files), "--sources", sources, "--out", tmp_path / "out"]
    done = CliRunner().invoke(app, ["classroom", *map(str, arguments)])
    assert done.exit_code == 0 and "Ann Lee" in done.stdout
    stored = json.loads((tmp_path / "out/results.json").read_bytes())
    path = tmp_path / "out" / rows(stored)["Ann Lee"]["page"]
    page = path.read_text("utf-8")
    assert all(page.count(words) >= 1 for words in (first, second, old, "Classmate 1", "Source 1"))
    secrets = ("Ekdahl", "bosopening", "bosmiddle", "bosending", "Ngata", "cysnotes", "Wuori")
    assert [
        secret for secret in (*secrets, "disown", "9002", str(tmp_path)) if secret in page
    ] == []
    assert "Classmate 1 is Bo Ekdahl" in (tmp_path / "out/report.html").read_text("utf-8")
    path.unlink()
    report(tmp_path / "out")
    assert path.read_text("utf-8") == page
    assert len(Result.open(tmp_path / "out").tables["students"].rows) == 3


def test_any_name_gives_a_page_of_its_own_within_the_folder(tmp_path, prose):
    names = ["../up", "a/b", "x" * 300, "x" * 301, "<b>#?", "芥川" * 50]
    result = classroom({name: prose(30) for name in names}, out=tmp_path / "out")
    pages = {tmp_path / "out" / student["page"] for student in result["students"]}
    assert pages == set((tmp_path / "out/students").iterdir()) and len(pages) == len(names)


def test_a_planted_class_of_real_essays(corpora, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    from benchmarks.classroom import judged, planted_class, writers

    essays = writers(corpora / "verification/pan14-english-essays/train")
    found = judged(planted_class(essays, 60, random.Random(0)), tmp_path)
    assert found["highest honest"] <= 0.03 < found["lowest copier"]
    assert (found["rings missed"], found["other groups"], found["disguises wrong"]) == (0, 0, 0)
