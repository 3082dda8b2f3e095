"""The manual's examples run, its links lead somewhere, and it leaves nothing out."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

import forensics_core
from forensics_core import Registry, fields_of, hookspecs
from forensics_core.cli import app
from forensics_core.registry import recipes
from forensics_plugins import tasks
from manual import BLOCK, PRINTS, run_examples, unmet

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
OTHERS = [ROOT / "CHANGELOG.md", *sorted(ROOT.glob("plugins/*/README.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def mentioned(name, text=MANUAL):
    spans = re.findall(r"`([^`\n]+)`", text)
    return any(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", span) for span in spans)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    run_examples(page, tmp_path, monkeypatch)


@pytest.mark.parametrize(
    "block",
    [
        "python\nprint(2)  # prints: 3",
        "console\n$ forensics inspect known\n16 text...",
        "console\n$ ls",
    ],
)
def test_a_false_or_untried_example_fails(block, tmp_path, monkeypatch):
    (page := tmp_path / "page.md").write_text(f"```{block}\n```\n", "utf-8")
    with pytest.raises(AssertionError):
        run_examples(page, tmp_path, monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_an_example_that_prints_says_what(page):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    assert [code for _, code in blocks if "print(" in code and not PRINTS.search(code)] == []


def test_claimed_lines_are_whole_and_in_order():
    output = "a   1  x\nb  2\nc 3"
    assert unmet(["a 1 ...", "", "c  3"], output) is None
    assert unmet(["c 3", "b 2"], output) == "b 2"
    assert unmet(["a 1"], output) == "a 1"


@pytest.mark.parametrize("page", [*PAGES, *OTHERS], ids=lambda page: page.name)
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
    assert [
        page.name for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme
    ] == []


def test_the_front_page_leads_to_every_page():
    front = ROOT / "docs/index.md"
    linked = {front.parent / link for link in re.findall(r"\]\((\S+?)\)", front.read_text("utf-8"))}
    assert set(PAGES[1:]) - linked == {front}


def test_every_hook_is_documented():
    hooks = [name for name in vars(hookspecs) if name.startswith("register_")]
    page = (ROOT / "docs/reference/hooks.md").read_text("utf-8")
    assert "register_tasks" in hooks
    assert [hook for hook in hooks if not mentioned(hook, page)] == []


def test_every_command_is_documented():
    def names(group, prefix):
        for name, command in getattr(group, "commands", {}).items():
            yield f"{prefix} {name}"
            yield from names(command, f"{prefix} {name}")

    commands = list(names(get_command(app), "forensics"))
    page = (ROOT / "docs/reference/commands.md").read_text("utf-8")
    assert "forensics index add" in commands
    assert [command for command in commands if not mentioned(command, page)] == []


@pytest.mark.parametrize("task", tasks.NAMES)
def test_every_task_key_is_documented(task):
    pages = ("task-file", task)
    text = "\n".join((ROOT / f"docs/reference/{page}.md").read_text("utf-8") for page in pages)
    keys = [*fields_of(Registry().task(task).settings), *recipes.KEYS]
    assert [key for key in keys if not mentioned(key, text)] == []


def test_every_built_in_component_is_documented(registry):
    ours = [c for c in registry.components() if c.provider.distribution == "text-forensics"]
    assert [str(component) for component in ours if not mentioned(component.name)] == []


def test_every_public_name_is_documented():
    assert [name for name in dir(forensics_core) if not mentioned(name)] == []
