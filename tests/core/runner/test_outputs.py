"""A run never replaces someone else's file, and never leaves half its results."""

import csv
import json
import os

import numpy as np
import pytest

import definitions as plain
from forensics_core import InputError, Result, Table, distances, run
from forensics_core.runner import outputs


def contents(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and ".forensics" not in str(p))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_second_run_replaces_the_first_and_leaves_other_files(tmp_path):
    outputs.write(tmp_path, {"a.csv": "1", "old/b.csv": "1", "edited.csv": "1"})
    (tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    (tmp_path / "edited.csv").write_text("mine", encoding="utf-8")
    outputs.write(tmp_path, {"a.csv": "2"})
    assert contents(tmp_path) == {"a.csv": b"2", "notes.txt": b"mine", "edited.csv": b"mine"}


@pytest.mark.parametrize("written_before", [False, True])
def test_a_users_file_is_never_overwritten(tmp_path, written_before):
    if written_before:
        outputs.write(tmp_path, {"task.toml": "ours"})
    (tmp_path / "task.toml").write_text("mine", encoding="utf-8")
    with pytest.raises(InputError, match=r"task\.toml"):
        outputs.write(tmp_path, {"a.csv": "2", "task.toml": "ours"})
    assert contents(tmp_path) == {"task.toml": b"mine"}


def test_links_and_a_forged_ledger_reach_nothing_outside(tmp_path, link):
    out, other = tmp_path / "out", tmp_path / "other"
    outputs.write(other, {"a.csv": "theirs"})
    out.mkdir()
    link((out / "scores"), other)
    with pytest.raises(InputError, match="link"):
        outputs.write(out, {"scores/a.csv": "2"})
    digest = json.loads((other / outputs.LEDGER).read_text(encoding="utf-8"))["a.csv"]
    (out / outputs.LEDGER).write_text(json.dumps({"../other/a.csv": digest}), encoding="utf-8")
    with pytest.raises(InputError, match="leads out"):
        outputs.write(out, {"b.csv": "2"})
    assert contents(other) == {"a.csv": b"theirs"}


def test_an_interruption_while_writing_leaves_the_earlier_results(tmp_path, monkeypatch):
    outputs.write(tmp_path, {"a.csv": "1", "m.npy": np.zeros(2)})
    before = contents(tmp_path)

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(np, "save", interrupt)
    with pytest.raises(KeyboardInterrupt):
        outputs.write(tmp_path, {"a.csv": "2", "m.npy": np.ones(2)})
    assert contents(tmp_path) == before


@pytest.mark.parametrize("moves", [0, 1, 2])
def test_a_run_killed_amid_its_renames_is_completed_by_the_next_reader(
    tmp_path, monkeypatch, moves
):
    outputs.write(tmp_path, {"a.csv": "1", "b.csv": "1", "c.csv": "1"})
    replace, allowed = os.replace, iter(range(moves))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(os, "replace", lambda a, b: (a == b or next(allowed), replace(a, b)))
        outputs.write(tmp_path, {"a.csv": "2", "b.csv": "2"})
    outputs.settle(tmp_path)
    assert contents(tmp_path) == {"a.csv": b"2", "b.csv": b"2"}


def test_saved_results_open_whole_and_their_task_repeats_the_run(tmp_path):
    folder = plain.write_corpus(tmp_path / "case" / "texts", plain.styled_corpus(0))
    first = distances(folder, methods=["fcd", "ncd-zlib"], out=tmp_path / "case/out", report=False)
    (tmp_path / "case").rename(moved := tmp_path / "moved")
    assert not any(str(tmp_path).encode() in data for data in contents(moved / "out").values())
    stored, again = Result.open(moved / "out"), run(moved / "out" / "task.toml")
    for result in (stored, again):
        assert result["documents"] == first["documents"]
        assert np.array_equal(result.matrix("fcd"), first.matrix("fcd"))
        assert result.tables == first.tables
    provenance = stored["provenance"]
    assert {len(file["sha256"]) for file in provenance["files"]} == {64}
    assert "zlib" in provenance["versions"]["libraries"]


def test_results_of_a_later_format_are_refused(tmp_path):
    distances(["a b", "b c"], methods="fcd", out=tmp_path, report=False)
    data = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    (tmp_path / "results.json").write_text(
        json.dumps({**data, "format_version": 99}), encoding="utf-8"
    )
    with pytest.raises(InputError, match="newer"):
        Result.open(tmp_path)


def test_users_text_stays_text_in_tables():
    table = Table("t", "<b>", ["=x"], [["=1+1"], [" @a"], ["<script>\x1b[2J"], [-1.5]])
    cells = [row[0] for row in csv.reader(table.csv().removeprefix("\ufeff").splitlines())]
    assert cells == ["'=x", "'=1+1", "' @a", "<script>\\x1b[2J", "-1.5"]
    assert "<script>" not in table._repr_html_()
    assert "<b>" not in table._repr_html_()
