import subprocess
import sys

import pytest
from typer.testing import CliRunner

import distributions
from forensics_core import InputError, Registry, distances, new_plugin
from forensics_core.cli import app
from forensics_core.testing import check


def test_a_new_plugin_passes_its_own_tests_and_loads_by_entry_point(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(app, ["plugins", "new", "Old_Norse"]).exit_code == 0
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd="Old_Norse", capture_output=True)
    assert b"3 passed" in done.stdout, done.stdout.decode()
    with pytest.raises(InputError, match=r"pip install -e .*Old_Norse"):
        check("./Old_Norse")
    distributions.install_project(tmp_path / "site", tmp_path / "Old_Norse", monkeypatch)
    registry = Registry()
    by_file = registry.load("Old_Norse/src/forensics_old_norse/__init__.py")
    assert by_file == registry.use(sys.modules["forensics_old_norse"])
    assert by_file.distribution == "forensics-old-norse"
    found = distances(["Forensic words", "forensics"], methods="old-norse-method")
    assert found.matrix()[0, 1] == 0.5


@pytest.mark.parametrize("name", ["../up", "two words", "1st", "", "core", "plugins", "builtin"])
def test_a_name_that_cannot_work_writes_nothing(tmp_path, name):
    with pytest.raises(InputError):
        new_plugin(name, tmp_path / "here")
    assert not list(tmp_path.iterdir())


def test_an_existing_folder_is_left_alone(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "README.md").write_text("My own.", encoding="utf-8")
    with pytest.raises(InputError, match="File exists"):
        new_plugin("mine", tmp_path)
    assert [file.read_text(encoding="utf-8") for file in (tmp_path / "mine").iterdir()] == [
        "My own."
    ]
