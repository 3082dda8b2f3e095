"""What the released manual taught, and the released example plugin, run unchanged."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import distributions
from forensics_core import describe_plugins, evaluate
from forensics_core.demo import SAMPLE_TASK
from manual import run_examples

RELEASE = "0c8a2c8"
PAGES = """attribute auto cluster corpus distances evaluate hooks index kcm large-jobs methods
migrating plugins python report reuse rolling scikit-learn task-file tutorial verify"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    command = ["git", "archive", "--format=zip", RELEASE, "docs", "plugins/example"]
    try:
        data = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"needs git, and a clone with the history back to {RELEASE}")
    zipfile.ZipFile(io.BytesIO(data)).extractall(folder := tmp_path_factory.mktemp("released"))
    return folder


@pytest.mark.parametrize("page", PAGES.split())
def test_the_examples_run(page, released, tmp_path, monkeypatch):
    run_examples(released / "docs" / f"{page}.md", tmp_path, monkeypatch)


def test_the_example_plugin_passes_its_tests_and_works(released, tmp_path, monkeypatch):
    example = released / "plugins" / "example"
    distributions.install_project(tmp_path / "site", example, monkeypatch)
    for name in [name for name in sys.modules if name.startswith("forensics_example")]:
        monkeypatch.delitem(sys.modules, name)
    try:
        assert describe_plugins()["failures"] == []
        result = evaluate(SAMPLE_TASK.parent / "known", methods=["ruzicka", "affixes"])
    finally:
        for name in [name for name in sys.modules if name.startswith("forensics_example")]:
            del sys.modules[name]
    assert result["methods"]["affixes"]["accuracy"] > 0.9
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"],
        cwd=example,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout
