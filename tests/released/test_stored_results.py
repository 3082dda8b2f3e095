"""Results written by release 0.1.0. Never write these files again: migrate instead."""

import json
import shutil
from pathlib import Path

import pytest

from forensics_core import Registry, Result, report

STORED = sorted(path.parent for path in Path(__file__).parent.glob("results-1/*/results.json"))


@pytest.fixture(params=STORED, ids=lambda folder: folder.name)
def folder(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def test_every_released_task_has_stored_results():
    tasks = "attribute cluster distances evaluate features reuse rolling verify"
    assert " ".join(sorted({Result.open(folder).task for folder in STORED})) == tasks


def test_they_open_whole_and_draw(folder):
    stored, result = json.loads((folder / "results.json").read_bytes()), Result.open(folder)
    assert all(result[key] == value for key, value in stored.items() if key != "provenance")
    saved = {path.relative_to(folder).as_posix()[:-4] for path in folder.rglob("*.csv")}
    assert saved <= result.tables.keys()
    page = report(folder).read_text("utf-8")
    assert stored["provenance"]["files"][0]["sha256"] in page
    assert "<svg" in page or result.task in ("features", "verify")


def test_their_figures_are_unchanged():
    assert Result.open(STORED[0].with_name("distances")).matrix()[0, 1] == pytest.approx(0.773399)
    assert Result.open(STORED[0].with_name("attribute")).answers()[0]["best"] == "author0"


def test_without_their_plugin_they_open_as_tables(tmp_path):
    folder = shutil.copytree(STORED[0].with_name("reuse"), tmp_path / "stored")
    bare = Registry(disabled=["builtin-tasks"])
    (row,) = Result.open(folder, registry=bare).tables["documents"].records()
    (stored,) = Result.open(folder)["documents"]
    assert (row["document"], row["copied_share"]) == ("essay.txt", stored["copied_share"])
    page = report(folder, registry=bare).read_text("utf-8")
    assert "No installed plugin has the task" in page
    assert "skipper/sea-wall.txt" in page
