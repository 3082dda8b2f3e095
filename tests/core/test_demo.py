"""The sample case can be had as a folder to work on."""

from typer.testing import CliRunner

from forensics_core import load
from forensics_core.cli import app
from forensics_core.demo import SAMPLE_TASK


def demo(tmp_path):
    places = ["--folder", str(tmp_path / "case"), "--out", str(tmp_path / "out")]
    return CliRunner().invoke(app, ["demo", "--no-report", *places])


def test_the_copy_holds_the_same_texts(tmp_path):
    assert demo(tmp_path).exit_code == 0
    for corpus in ("known", "questioned"):
        copy, original = load(tmp_path / "case" / corpus), load(SAMPLE_TASK.parent / corpus)
        assert [(d.name, d.text) for d in copy] == [(d.name, d.text) for d in original]


def test_a_file_of_the_users_is_never_replaced(tmp_path):
    (mine := tmp_path / "case" / "task.toml").parent.mkdir()
    mine.write_text("mine", "utf-8")
    done = demo(tmp_path)
    assert done.exit_code == 2
    assert "task.toml" in done.output
    assert mine.read_text("utf-8") == "mine"
