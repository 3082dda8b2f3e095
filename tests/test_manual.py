"""The manual's examples run, its links lead somewhere, and it leaves nothing out.

A page's blocks run in order, in a copy of the sample case. A block that starts with
`# file: NAME` is written to that file; `python` blocks are executed; in `console` blocks, lines
that start with `$ forensics` are run. `sh` and `text` blocks are not run.
"""

import re
import shlex
import shutil
import sys
import tomllib
from pathlib import Path
from types import ModuleType

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from forensics_core import Registry, fields_of, hookspecs
from forensics_core.cli import app
from forensics_core.demo import SAMPLE_TASK
from forensics_core.registry import recipes
from forensics_plugins import tasks

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")


def mentioned(name, text=MANUAL):
    spans = re.findall(r"`([^`\n]+)`", text)
    return any(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", span) for span in spans)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    for folder in ("known", "questioned"):
        shutil.copytree(SAMPLE_TASK.parent / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "manual", script := ModuleType("manual"))
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "toml":
            tomllib.loads(code)
        if named := re.match(r"# file: (\S+)", code):
            (file := tmp_path / named[1]).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(code, "utf-8")
        elif language == "python":
            exec(compile(code, page.name, "exec"), vars(script))
        elif language == "console":
            for line in re.findall(r"(?m)^\$ forensics (.*)", code):
                done = CliRunner().invoke(app, shlex.split(line, comments=True))
                assert done.exit_code == 0, f"{line}\n{done.output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", BLOCK.sub("", page.read_text("utf-8"))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_hook_is_documented():
    hooks = [name for name in vars(hookspecs) if name.startswith("register_")]
    page = (ROOT / "docs/hooks.md").read_text("utf-8")
    assert "register_tasks" in hooks
    assert [hook for hook in hooks if not mentioned(hook, page)] == []


def test_every_command_is_documented():
    def names(group, prefix):
        for name, command in getattr(group, "commands", {}).items():
            yield f"{prefix} {name}"
            yield from names(command, f"{prefix} {name}")

    commands = list(names(get_command(app), "forensics"))
    page = (ROOT / "docs/commands.md").read_text("utf-8")
    assert "forensics index add" in commands
    assert [command for command in commands if not mentioned(command, page)] == []


@pytest.mark.parametrize("task", tasks.NAMES)
def test_every_task_key_is_documented(task):
    pages = ("task-file", {"features": "kcm"}.get(task, task))
    text = "\n".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in pages)
    keys = [*fields_of(Registry().task(task).settings), *recipes.KEYS]
    assert [key for key in keys if not mentioned(key, text)] == []


def test_every_built_in_component_is_documented(registry):
    ours = [c for c in registry.components() if c.provider.distribution == "text-forensics"]
    assert [str(component) for component in ours if not mentioned(component.name)] == []
