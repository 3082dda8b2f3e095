"""Disks, links and locks. Those that only Windows or a full disk can give are simulated."""

import errno
import os
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from forensics_core import InputError, Result, distances, run
from forensics_core.cli import app

TEXTS = {"a": "one two three", "b": "two three four"}


def forensics(*words):
    return CliRunner().invoke(app, [*words, "-m", "fcd", "--no-report"])


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def refusing(number):
    def refuse(*arguments, **keywords):
        raise OSError(number, os.strerror(number))

    return refuse


@pytest.fixture(autouse=True)
def case(tmp_path, monkeypatch):
    (tmp_path / "texts").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "texts" / f"{name}.txt").write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)


def test_a_run_with_no_out_keeps_every_earlier_one():
    for task in ("distances", "distances", "cluster", "reuse"):
        assert forensics(task, "texts").exit_code == 0
    newest, *earlier = sorted(Path().glob("forensics-results*"))
    assert Result.open(newest).task == "reuse"
    assert [Result.open(folder).task for folder in earlier] == ["distances", "cluster"]
    assert (run(earlier[0] / "task.toml").matrix() == Result.open(earlier[0]).matrix()).all()


@pytest.mark.parametrize(
    ("out", "cause"),
    [("x" * 300, "Cannot write"), ("n/" * 1100, "limit"), ("a/" + "x" * 300, "Cannot write")],
)
def test_an_impossible_folder_is_refused_before_any_reading(out, cause):
    done = forensics("distances", "missing", "--out", out)
    assert (done.exit_code, cause in done.stderr) == (2, True)
    assert os.listdir() == ["texts"]


@pytest.mark.parametrize("target", ["nowhere", "out"])
def test_a_dangling_or_looping_link_is_named(target, link):
    link("out", target)
    for out in ("out", "out/below"):
        done = forensics("distances", "texts", "--out", out)
        assert (done.exit_code, "a link that leads nowhere" in done.stderr) == (2, True)


def test_a_read_only_folder_is_refused_before_any_reading(monkeypatch):
    Path("out").mkdir()
    monkeypatch.setattr(tempfile, "TemporaryFile", refusing(errno.EROFS))
    with pytest.raises(InputError, match="Cannot write in 'out'"):
        distances("missing", out="out")


def test_a_full_disk_is_named_and_the_earlier_results_stay(monkeypatch):
    forensics("distances", "texts", "--out", "out")
    before = contents("out")
    monkeypatch.setattr(Path, "write_bytes", refusing(errno.ENOSPC))
    done = forensics("cluster", "texts", "--out", "out")
    assert (done.exit_code, "Make room" in done.stderr) == (2, True)
    assert contents("out") == before


def test_a_table_that_is_open_in_a_spreadsheet_mixes_nothing_and_loses_nothing(monkeypatch):
    distances(TEXTS, methods="fcd", out="out", report=False)
    before, replace = contents("out"), os.replace
    newer = distances({**TEXTS, "c": "five"}, methods="fcd")

    def as_on_windows(source, target):
        if Path("out/nearest.csv") in (Path(source), Path(target)):
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    with pytest.raises(InputError, match=r"nearest.csv' cannot be replaced\. Close"):
        distances("missing", out="out")
    with pytest.raises(InputError, match="the new ones are in"):
        newer.save("out", report=False)
    assert contents("out") == before
    assert Result.open(next(Path().glob("out-*")))["documents"] == ["a", "b", "c"]


def test_characters_that_xml_forbids_leave_the_pictures_valid():
    distances({"a\ufffe": "one two", "b\uffff\x00": "two three"}, methods="fcd", out="out")
    (picture,) = Path("out/figures").iterdir()
    assert "a\\ufffe" in "".join(ElementTree.parse(picture).getroot().itertext())
