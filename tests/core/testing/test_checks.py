import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from forensics_core import InputError, Registry
from forensics_core.cli import app
from forensics_core.testing import assert_conforms, check

BAD = Path(__file__).with_name("bad_plugin.py")


def test_each_fault_is_caught_by_its_own_check_and_sound_components_pass():
    report = check(BAD)
    failed = {(c.kind, c.name): set() for c in report.components}
    for fault in report.faults:
        failed[fault.kind, fault.name].add(fault.check)
    expected = {key: {key[1].partition(".")[0]} - {"good"} for key in failed}
    assert len(failed) > 30
    assert failed == expected
    [crash] = [str(fault) for fault in report.faults if fault.name == "empty.division"]
    assert "on a text of no words or one (bad_plugin.py, line" in crash
    assert "ZeroDivisionError" in crash


def test_a_component_of_a_script_is_checked_by_name_with_its_options():
    def cut(word, *, letters: int):
        return word[:letters]

    registry = Registry()
    registry.add("normalizer", "cut", cut)
    with pytest.raises(AssertionError, match="needs the option 'letters'"):
        assert_conforms("cut", registry=registry)
    assert_conforms("cut", registry=registry, options={"letters": 3})
    with pytest.raises(InputError, match="Did you mean 'letters'"):
        check("cut", registry=registry, options={"leters": 3})


def test_the_command_exits_1_when_a_reader_refuses_its_sample(tmp_path):
    (tmp_path / "film.docx").write_text("No zip at all.", encoding="utf-8")
    words = ["plugins", "check", "docx", "--json", "--sample", str(tmp_path / "film.docx")]
    done = CliRunner().invoke(app, words)
    assert done.exit_code == 1
    assert [fault["check"] for fault in json.loads(done.stdout)["faults"]] == ["runs"]


def test_the_command_exits_2_for_an_unknown_plugin():
    done = CliRunner().invoke(app, ["plugins", "check", "builtn"])
    assert (done.exit_code, "Did you mean 'builtin'" in done.stderr) == (2, True)
