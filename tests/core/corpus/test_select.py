"""The keys of a task that choose what is read."""

import json

import pytest
from typer.testing import CliRunner

from forensics_core import InputError, inspect, reuse, run
from forensics_core.cli import app
from formats import write

CHAT = "who,date,said\n" + "".join(
    f"{who},2021-0{month}-01,words in month {month}\n"
    for month in (1, 2, 3)
    for who in ('"Ann, L."', "Bo")
)
TASK = """task = "reuse"
text_column = "said"
author_column = "who"
[corpus]
questioned = "chat.csv"
sources = "chat.csv"
[select.sources]
before = 2021-03-01
[select.questioned]
senders = ["Ann, L."]
since = 2021-03-01
"""
READ = {("questioned", "chat-5"), *(("sources", f"chat-{n}") for n in (1, 2, 3, 4))}


def read(out):
    files = json.loads((out / "results.json").read_text(encoding="utf-8"))["provenance"]["files"]
    return {(file["corpus"], file["document"]) for file in files}


def test_one_table_gives_both_sides_in_a_task_file_and_in_its_stored_copy(tmp_path):
    write(tmp_path, {"chat.csv": CHAT, "task.toml": TASK})
    run(tmp_path / "task.toml", out=tmp_path / "a", report=False)
    run(tmp_path / "a/task.toml", out=tmp_path / "b", report=False)
    assert read(tmp_path / "a") == read(tmp_path / "b") == READ


def test_select_on_the_command_line(tmp_path):
    chat = str(write(tmp_path, {"chat.csv": CHAT}) / "chat.csv")
    command = ["reuse", chat, chat, "--text-column", "said", "--author-column", "who"]
    command += ["--select", "sources.before=2021-03-01", "--select", "questioned.since=2021-03-01"]
    command += ["--select", "questioned.senders=Ann, L.", "--out", str(tmp_path / "a")]
    assert CliRunner().invoke(app, [*command, "--no-report"]).exit_code == 0
    assert read(tmp_path / "a") == READ


@pytest.mark.parametrize(
    ("select", "cause"),
    [
        ({"sources": {"since": "2021-01-01"}}, "Unknown corpus 'sources'"),
        ({"questioned": {"after": "2021-01-01"}}, "Unknown key 'after'"),
        (["since=2021-01-01"], r"Write known\.before"),
    ],
)
def test_a_slip_in_select_is_refused(select, cause):
    with pytest.raises(InputError, match=cause):
        reuse(["a", "b"], select=select)


def test_skip_unreadable_skips_a_file_that_pairs_lists(tmp_path):
    files = {
        "q/a.txt": "one",
        "q/b.pdf": "x",
        "s/c.txt": "two",
        "pairs": "a.txt c.txt\nb.pdf c.txt",
    }
    write(tmp_path, files)
    result = reuse(tmp_path / "q", tmp_path / "s", pairs=tmp_path / "pairs", skip_unreadable=True)
    assert any("1 line of `pairs`, for 'b.pdf'" in w["message"] for w in result["warnings"])


def test_texts_too_large_for_the_memory_are_refused_before_any_work(monkeypatch):
    monkeypatch.setattr("forensics_core.distance.capacity.free_memory", lambda: 10**8)
    for command in (reuse, inspect):
        with pytest.raises(InputError, match="10,000,000 characters would need 240 MB"):
            command(["word " * 10**6, "more " * 10**6])
