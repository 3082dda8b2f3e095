"""Cases as they are stored, marked, run and downloaded."""

import io
import json
import shutil
import subprocess
import zipfile

import pytest

import forensics_core as forensics
from forensics_core import InputError
from forensics_core.web import uploads
from serving import FORENSICS, SAMPLE, Case, files_of, findings, zipped

ROLES = {"known", "questioned", "truth", "sources"}


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        ("a.txt", ["a.txt"]),
        ("a.txt b.txt c.txt", ["a.txt"]),
        ("mine/ann/a.txt mine/bob/a.txt", ["mine"]),
        ("case/known/ann/a.txt case/questioned/a.txt case/task.toml", ["known", "questioned"]),
        ("Known/ann/a.txt letter.txt truth.csv", ["Known", "truth.csv", "letter.txt"]),
        ("known.zip questioned.zip", ["known.zip", "questioned.zip"]),
        ("case/known.csv case/questioned.csv", ["known.csv", "questioned.csv"]),
        ("case/known.csv case/ann/a.txt", ["case"]),
        ("case/known/a.txt case/list.csv", ["case"]),
        ("slack/users.json slack/sources/2021-01-01.json", ["slack"]),
    ],
)
def test_a_whole_case_is_several_corpora(tmp_path, names, labels):
    uploads.copy([(name, bytes) for name in names.split()], tmp_path)
    assert [name or top[0].name for name, top in uploads.corpora(tmp_path, ROLES)] == labels


def test_the_page_and_its_zip_give_the_command_lines_results(server, tmp_path):
    case = server.case({"case.zip": zipped(files_of(SAMPLE))}, "attribute")
    case.page()
    case.do("author", every=1, by="=student", value=" Sam  Lee ")
    case.do("role", every=1, q="note", value="-")
    shown = case.run(methods="fcd", seed=3, open_set="")

    shutil.copytree(SAMPLE, by_hand := tmp_path / "by-hand")
    (by_hand / "questioned/note.txt").unlink()
    rows = [
        f"{n},{n.split('/')[0].replace('student', 'Sam Lee')}" for n in files_of(SAMPLE / "known")
    ]
    (by_hand / "known/list.csv").write_text("\n".join(["file,author", *rows]), encoding="utf-8")
    keys = {"methods": ["fcd"], "seed": 3, "open_set": False, "out": tmp_path / "out"}
    forensics.attribute(by_hand / "known", by_hand / "questioned", **keys)
    assert findings(shown) == findings(json.loads((tmp_path / "out/results.json").read_bytes()))

    data = server.ask(case.path + "zip").body
    zipfile.ZipFile(io.BytesIO(data)).extractall(unpacked := server.root / "from a colleague")
    subprocess.run(
        [*FORENSICS, "run", "task.toml"], cwd=unpacked, env=server.environment, check=True
    )
    repeated = json.loads((unpacked / "forensics-results/results.json").read_bytes())
    assert findings(repeated) == findings(shown)
    again = Case(server, f"{server.base}cases/from%20a%20colleague/")
    assert again.page("runs/1/", "h1").texts(".state") == ["Finished"]
    assert b"downloaded case" in case.upload({"case.zip": data}).body


def test_runs_keep_their_texts_and_never_replace_each_other(server):
    case = server.case({"ann /a.txt": "First."})
    case.upload({"bob/a.txt": "Second.", "bob/b.pdf": "Not a PDF."})
    first = case.run(sizes="3\n4")
    assert [name for name, _, _ in first["texts"]] == ["ann /a.txt", "bob/a.txt"]
    assert [warning["kind"] for warning in first["warnings"]] == ["unreadable"]
    assert first["provenance"]["task"]["sizes"] == [3, 4]
    kept = files_of(case.folder / "runs/1")
    case.do("remove", number=2)
    second = case.run(sizes="3")
    assert (len(second["texts"]), second["provenance"]["task"]["sizes"]) == (1, 3)
    assert files_of(case.folder / "runs/1") == kept
    assert (case.folder / "uploads/2/bob/a.txt").exists()
    names = zipfile.ZipFile(io.BytesIO(server.ask(case.path + "runs/2/zip").body)).namelist()
    assert {name[:9] for name in names if name.startswith("uploads")} == {"uploads/1"}
    case.do("delete-run", number=1)
    assert not any(b"Second." in data for data in files_of(case.folder).values())
    case.do("delete")
    assert not case.folder.exists()
    assert case.page().status == 404


def test_roles_follow_the_question(server):
    case = server.case({"ann/a.txt": "One.", "bob/b.txt": "Two.", "c.txt": "Three."}, "attribute")

    def roles(task):
        case.do("task", value=task)
        return [role for _, _, role in case.rows()]

    assert roles("attribute") == ["known", "known", "questioned"]
    assert roles("verify") == ["-", "-", "-"]
    case.do("role", every=1, by="=ann", value="known")
    case.do("role", every=1, by="=bob", value="-")
    assert roles("cluster") == ["documents", "-", "documents"]
    assert roles("reuse") == ["-", "-", "questioned"]
    case.do("upload-role", number=1, value="sources")
    assert roles("reuse") == ["sources"] * 3
    assert roles("verify")[0] == "known"


def test_reading_settings_read_the_files_again(server):
    case = server.case({"posts.csv": "who;words\nAnn;Hello there.\n"})
    assert "no column headed" in case.page().texts("#uploads .warning")[0]
    case.do("reading", {"key.encoding": "nonsense"})
    assert "Unknown encoding" in case.page().texts("#key-encoding-setting #fault")[0]
    case.do("reading", {"key.text_column": "words", "key.author_column": "who"})
    assert case.run()["texts"] == [["posts-1", "Ann", "Hello there."]]


def test_a_role_takes_a_file_that_is_no_text(server):
    texts = {n: data for n, data in files_of(SAMPLE).items() if n.startswith("known/")}
    texts["questioned/a.txt"] = (SAMPLE / "questioned/letter-1.txt").read_bytes()
    case = server.case(texts, "evaluate")
    case.upload({"answers.csv": "document,author\na.txt,skipper\n"})
    case.page()
    case.do("upload-role", number=3, value="truth")
    task = case.run(methods="fcd")["provenance"]["task"]
    assert task["corpus"]["truth"] == "../../../uploads/3/answers.csv"


def test_a_failing_run_says_why_and_leaves_the_page_alive(server):
    case = server.case({"a.txt": "One."})
    assert "may have run out of memory" in case.run(mood="crash")
    assert "ran out of memory" in case.run(mood="greedy")
    assert "forensics-tally" in case.run(mood="bug")
    assert case.page().texts("#runs .state") == ["Failed"] * 3


def test_a_newer_format_is_refused_and_left_alone(server):
    file = (case := server.case()).folder / "case.json"
    data = json.loads(file.read_text(encoding="utf-8"))
    assert data["format_version"] == 1
    file.write_text(newer := json.dumps({**data, "format_version": 2}), encoding="utf-8")
    assert case.do("rename", value="Mine").status == 400
    assert "newer release" in server.ask(server.base).texts(".fault:not(.banner)")[-1]
    assert file.read_text(encoding="utf-8") == newer


def test_a_port_that_is_taken_is_a_fault_in_the_input(server):
    options = ["--no-browser", "--folder", server.root, "--port", str(server.port)]
    done = subprocess.run(
        [*FORENSICS, "serve", *options], capture_output=True, encoding="utf-8", timeout=60
    )
    assert (done.returncode, done.stdout, "is taken" in done.stderr) == (2, "", True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[", "no list of texts"),
        ('{"format_version": 2, "sources": {}}', "newer release"),
        ('{"format_version": 1, "sources": {"a.txt": {"b.txt": ["b", null]}}}', "no longer holds"),
        ('{"format_version": 1, "sources": {"x.picks": {"a": ["a", null]}}}', "no texts"),
    ],
)
def test_a_faulty_list_of_picks_is_refused(tmp_path, content, cause):
    (tmp_path / "a.txt").write_text("One.", encoding="utf-8")
    (tmp_path / "x.picks").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        forensics.load(tmp_path / "x.picks")
