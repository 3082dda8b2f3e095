"""One declaration gives a third party's task its command, keys, template, function and report."""

import inspect
import json
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

import distributions
import forensics_core
from forensics_core import InputError, PluginError, Registry, Result, run, task_function
from forensics_core.cli import app
from forensics_core.testing import check

PLUGIN = '''
from typing import Literal
from forensics_core import CorpusValue, Findings, Settings, Table, Task
from forensics_core import corpus_key, hookimpl, setting


class Tally(Settings):
    """Count one letter."""

    documents: CorpusValue = corpus_key("The texts to count in.")
    more: CorpusValue | None = corpus_key("Other texts.", default=None)
    letter: Literal["a", "e"] = setting("The letter to count.", default="a")
    times: int = setting("A factor.", default=1, least=1)
    doubled: bool = True


def count_letters(case):
    own = case.settings
    factor = own.times * (1 + own.doubled)
    texts = case.documents("documents")
    return Findings({"counts": {d.name: d.text.count(own.letter) * factor for d in texts}})


def tables(result):
    yield Table("counts", "Counts", ("document", "count"), list(result["counts"].items()))


@hookimpl
def register_tasks(register):
    register("letter-tally", Task(Tally, count_letters, tables))
'''


def forensics(line):
    return CliRunner().invoke(app, line.split())


@pytest.fixture(autouse=True)
def case(tmp_path, monkeypatch):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "=one.txt").write_text("banana bee", encoding="utf-8")
    (tmp_path / "tally.py").write_text(PLUGIN, encoding="utf-8")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def installed(tmp_path, monkeypatch):
    distributions.install(tmp_path / "site", "tallies", "tally = tallies", {"tallies": PLUGIN})
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield
    vars(forensics_core).pop("letter_tally", None)


def test_its_command_has_help_and_typed_options(installed):
    assert "Count one letter." in forensics("--help").output
    assert "The letter to count. By default a." in forensics("letter-tally --help").output
    done = forensics("letter-tally texts --letter e --times 3 --no-doubled --json")
    assert json.loads(done.stdout)["counts"] == {"=one.txt": 6}
    assert "=one.txt" in Path("forensics-results/report.html").read_text("utf-8")
    refused = forensics("letter-tally texts --times 0")
    assert (refused.exit_code, "times = 0" in refused.stderr) == (2, True)
    listed = json.loads(forensics("plugins --json").stdout)["components"]
    assert {"kind": "task", "name": "letter-tally"}.items() <= next(
        c.items() for c in listed if c["plugin"] == "tally"
    )


def test_its_function_and_its_template(installed):
    function = forensics_core.letter_tally
    assert list(inspect.signature(function).parameters)[:3] == ["documents", "more", "letter"]
    assert function({"x": "banana"}, doubled=False)["counts"] == {"x": 3}
    with pytest.raises(InputError, match="Did you mean 'letter'"):
        function("texts", leter="e")
    assert forensics("init --task letter-tally").exit_code == 0
    keys = tomllib.loads(Path("task.toml").read_text("utf-8"))
    assert keys == {"task": "letter-tally", "corpus": {"documents": "documents"}}
    Path("texts").rename("documents")
    assert run("task.toml")["counts"] == {"=one.txt": 6}


def test_a_one_file_task_runs_only_when_allowed_and_its_results_outlive_it():
    assert forensics("letter-tally texts --plugin tally.py").exit_code == 2
    assert forensics("letter-tally texts --plugin tally.py --allow-local-plugins").exit_code == 0
    assert forensics("run forensics-results/task.toml --out again").exit_code == 2
    assert Result.open("forensics-results").tables["counts"].rows == [("=one.txt", 6)]
    assert forensics("report forensics-results").exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "failed"),
    [
        ("", "", None),
        ("* factor", "* factor / len(d.text)", "empty"),
        ("* factor", "+ hash(d.name)", "processes"),
        ("{d.name: d.text", "{(d.name, 1): d.text", "stored"),
        ('("document", "count")', '("document",)', "shape"),
    ],
)
def test_the_conformance_kit_covers_tasks(old, new, failed):
    Path("tally.py").write_text(PLUGIN.replace(old, new), encoding="utf-8")
    assert [fault.check for fault in check("tally.py").faults] == [failed] * bool(failed)


def test_a_crash_names_the_task_and_its_line():
    Path("tally.py").write_text(PLUGIN.replace("* factor", "/ 0"), encoding="utf-8")
    (registry := Registry()).load("tally.py")
    with pytest.raises(PluginError, match=r"task 'letter-tally'.*ZeroDivisionError.*line \d+"):
        task_function("letter-tally", registry)("texts")
