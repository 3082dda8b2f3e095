"""Slips that people make at the command line, and what they are told."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console
from typer.testing import CliRunner

import definitions as plain
import forensics_core
from forensics_core import Index, InputError, attribute, cluster, inspect
from forensics_core.cli import app
from forensics_core.cli.layout import fitted
from forensics_core.distance import resuming
from forensics_core.runner import outputs
from forensics_core.runner import running as runner
from forensics_core.tables import PValue, Table, shown
from formats import write, zipped

FORENSICS = str(Path(sys.executable).with_name("forensics"))
QUICK = "-m fcd --no-report"
PLUGIN = """\
from forensics_core import hookimpl
def mine(a, b):
    {}
    return abs(len(set(a)) - len(set(b)))
@hookimpl
def register_measures(register):
    register("mine", mine)
"""
MINE = "distances questioned -m mine --no-report --plugin mine.py --allow-local-plugins"


def forensics(line):
    return CliRunner().invoke(app, line.split())


def names(corpus):
    return [text.document for text in inspect(corpus).documents]


@pytest.fixture(autouse=True)
def case(tmp_path, monkeypatch):
    corpus = plain.styled_corpus(0, length=300)
    plain.write_corpus(tmp_path, {"questioned": [texts.pop() for texts in corpus.values()]})
    plain.write_corpus(tmp_path / "known", corpus)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("attribute known questioned --out known", "among the texts of `known`"),
        ("attribute known questioned --out known/author0", "among the texts of `known`"),
        ("attribute known questioned --out questioned", "among the texts of `questioned`"),
        ("cluster . --out .", "among the texts"),
        ("attribute known questioned/0.txt questioned/1.txt", "give their folder"),
        ("attribute . questioned", "'known', 'questioned' would be taken for authors"),
        ("cluster half", "no words: 'b/1.txt'"),
        ("attribute half questioned", "no words: 'b/1.txt'"),
        ("evaluate lone", "has one work"),
        ("distances listed", "none of the 3 files"),
    ],
)
def test_a_slip_is_refused_with_its_cause(line, said):
    made = {
        "half": {"a/1.txt": "some words", "b/1.txt": ""},
        "lone": {
            f"{n}/1.txt": Path(f"questioned/{n}.txt").read_text(encoding="utf-8") for n in range(3)
        },
        "listed": {"list.csv": "file,author\nx,a\ny,a\nz,b\n", "a/1.txt": "words"},
    }
    if (folder := line.split()[1]) in made:
        write(Path(folder), made[folder])
    done = forensics(line)
    assert done.exit_code == 2
    assert done.stderr.count(said) == 1
    assert not list(Path().rglob(outputs.LEDGER))


def test_results_in_a_new_folder_of_the_corpus_are_never_read():
    before = names("known")
    for _ in range(2):
        done = forensics(f"distances known {QUICK} --out known/results")
        assert (done.exit_code, "Warning" in done.stderr) == (0, False)
    assert names("known") == before


@pytest.mark.parametrize("folder", ["known", "known/author0"])
def test_texts_beside_results_are_still_read(folder):
    before = names("known")
    outputs.write(Path(folder), {"results.json": "{}", "answers/fcd.csv": "text\nx"})
    files = {p.as_posix(): p.read_bytes() for p in Path("known").rglob("*") if p.is_file()}
    Path("known.zip").write_bytes(zipped(files))
    assert names("known") == names("known.zip") == before


def test_a_case_that_the_product_laid_out_loads_and_is_not_cleared_away():
    outputs.write(Path("case"), {"known/a/1.txt": "one two", "known/b/1.txt": "three four"})
    assert names("case/known") == ["a/1.txt", "b/1.txt"]
    assert "clear away" in forensics("distances case/known --out case").stderr


def test_a_task_file_and_an_empty_folder_are_passed_over_with_a_warning():
    before = names("known")
    assert forensics("init known").exit_code == 0
    Path("known/nobody").mkdir()
    passed = [w.documents for w in inspect("known").warnings if w.kind == "passed-over"]
    assert (names("known"), passed) == (before, [("task.toml",), ("nobody",)])


def test_an_index_takes_an_author_from_a_name_only_where_it_is_plain():
    index = Index("archive")
    index.add("known")
    write(Path(), {"paper_50.txt": "one two", "Author1_Late.txt": "three four"})
    assert [w.kind for w in index.add("paper_50.txt").warnings] == ["no-author"]
    assert "'author1'" in index.add("Author1_Late.txt").warnings[0].message
    labels = index.labels()
    assert (labels["paper_50.txt"], labels["Author1_Late.txt"]) == (None, "author1")
    assert names("archive") == list(labels)
    assert "takes one file" in forensics("index search archive questioned").stderr


def test_a_path_is_not_taken_for_a_text():
    for texts in (["questioned/0.txt"], {"letter": "questioned/0.txt"}):
        with pytest.raises(InputError, match="a file's path"):
            attribute("known", texts)
    assert len(names(["known", "and/or"])) == 2


def test_a_result_says_what_it_lacks():
    with pytest.raises(InputError, match="'cluster' has no answers"):
        cluster("questioned", methods="fcd", bootstrap=0).answers()
    with pytest.raises(InputError, match="'reuse' has no matrix"):
        forensics_core.reuse("questioned").matrix()


def test_a_star_imports_every_public_name():
    exec("from forensics_core import *", found := {})
    assert found.keys() >= {"attribute", *dir(forensics_core)}


def test_a_tiny_p_is_not_zero_and_one_method_has_none():
    assert (shown(PValue(1e-5)), shown(PValue(0.25))) == ("<0.001", "0.250")
    assert "1e-05" in Table("", "", ["p"], [[PValue(1e-5)]]).csv()
    assert "McNemar" not in forensics(f"evaluate known {QUICK}").stdout


def test_a_crash_in_a_one_file_plugin_gives_its_line():
    Path("mine.py").write_text(PLUGIN.format("1 / 0"), encoding="utf-8")
    said = forensics(MINE).stderr
    assert "mine.py' (line 3)" in said
    assert "maintainers" not in said


def test_what_a_plugin_prints_stays_out_of_the_json():
    Path("mine.py").write_text(
        PLUGIN.format("print('hello'); __import__('os').write(1, b'raw')"), encoding="utf-8"
    )
    done = subprocess.run([FORENSICS, *MINE.split(), "--json"], capture_output=True, check=True)
    assert json.loads(done.stdout)["task"] == "distances"
    assert b"hello" in done.stderr


@pytest.mark.parametrize("line", ["plugins", "plugins --json"])
def test_a_closed_pipe_is_no_failure(line, monkeypatch):
    monkeypatch.delenv("PYTHONWARNDEFAULTENCODING", raising=False)  # Libraries would warn.
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([FORENSICS, *line.split()], stdout=writer, stderr=-1, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("saved", [False, True])
def test_an_interruption_says_what_is_left(saved, monkeypatch):
    def interrupted(*_, **__):
        if saved:
            write(Path("out", resuming.FOLDER), {"a.tiles": "x"})
        raise KeyboardInterrupt

    monkeypatch.setattr(runner, "run", interrupted)
    done = forensics("distances known --out out")
    assert (done.exit_code, "untouched" in done.stderr) == (130, True)
    assert ("resumes" in done.stderr) == saved


@pytest.mark.parametrize("width", range(24, 100, 5))
def test_no_width_breaks_a_word(width):
    headings = ("document", "source", "words", "begins")
    row = ("a_long_file_name.txt", "another_source.txt", "1234", "it was the best of times " * 2)
    console = Console(width=width)
    with console.capture() as printed:
        console.print(*fitted(console, headings, [row], [False, False, True, False]))
    words = printed.get().split()
    assert [word for word in " ".join(row).split() if word not in words] == []
    assert "source:" in words or width > 50
    assert "source" in words or width < 80


def test_the_terminal_shows_fewer_columns_of_reuse_than_the_file():
    Path("questioned/copy.txt").write_text(
        Path("questioned/0.txt").read_text(encoding="utf-8"), encoding="utf-8"
    )
    printed = forensics("reuse questioned --no-report --out out").stdout
    assert "verbatim" in printed
    assert "source_start" not in printed
    assert "source_start" in Path("out/passages.csv").read_text("utf-8")
