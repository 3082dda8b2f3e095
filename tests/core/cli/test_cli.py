import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import definitions as plain
from forensics_core import Registry, fields_of
from forensics_core.cli import app
from forensics_plugins import tasks

FORENSICS = str(Path(sys.executable).with_name("forensics"))
TASK = 'task = "attribute"\n{}\n[corpus]\nknown = "known"\nquestioned = "questioned"\n'


def forensics(line, *more):
    return CliRunner().invoke(app, [*line.split(), *more])


@pytest.fixture(autouse=True)
def case(tmp_path, monkeypatch):
    corpus = plain.styled_corpus(0, length=600)
    plain.write_corpus(tmp_path, {"questioned": [texts.pop() for texts in corpus.values()]})
    plain.write_corpus(tmp_path / "known", corpus)
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)


def test_attribute_prints_the_finding_and_writes_the_results():
    done = forensics("attribute known questioned -m fcd,cng --out out")
    assert done.exit_code == 0, done.output
    assert "rather than" in done.stdout
    assert "agree on 3 of 3" in done.stdout
    data = json.loads(Path("out/results.json").read_text(encoding="utf-8"))
    assert {"format_version", "warnings", "provenance"} <= data.keys()
    answers = data["methods"]["fcd"]["answers"]
    assert [(a["document"], a["best"]) for a in answers] == [
        (f"{n}.txt", f"author{n}") for n in range(3)
    ]
    assert {"author", "reason", "scores"} <= answers[0].keys()
    assert all(Path("out", name).exists() for name in ("answers/fcd.csv", "report.html"))


def test_json_is_the_stored_file_and_no_report_writes_none():
    done = forensics("distances known -m fcd --json --no-report --out out")
    assert json.loads(done.stdout) == json.loads(
        Path("out/results.json").read_text(encoding="utf-8")
    )
    assert Path("out/distances/fcd.npy").exists()
    assert not Path("out/report.html").exists()


def test_init_writes_a_task_that_runs_and_replaces_nothing():
    assert forensics("init").exit_code == 0
    assert forensics("run task.toml --no-report").exit_code == 0
    assert forensics("init").exit_code == forensics("run task.toml --out .").exit_code == 2


@pytest.mark.parametrize("task", tasks.NAMES)
def test_every_template_is_a_valid_task_with_its_comments_switched_on(task):
    import re
    import tomllib

    from forensics_core.runner import taskfile

    forensics(f"init --task {task}")
    text = re.sub(r"(?m)^# (\w+ = |\[)", r"\1", Path("task.toml").read_text(encoding="utf-8"))
    keys, fields = tomllib.loads(text), fields_of(Registry().task(task).settings)
    assert {*keys, *keys["corpus"]} == {*fields, "task", "corpus"}
    for name, field in fields.items():
        if not field.corpus:
            taskfile.value_of(field, keys[name])
    taskfile.checked(
        Registry().task(task).settings, tomllib.loads(Path("task.toml").read_text(encoding="utf-8"))
    )


def test_the_demo_says_what_it_is_and_finds_the_three_voices():
    done = forensics("demo --json --no-report")
    assert "model-written" in done.stderr
    answers = json.loads(done.stdout)["methods"]["auto"]["answers"]
    assert [a["author"] for a in answers] == ["skipper", "archivist", "student", None, None]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("attribute missing questioned", "missing"),
        ("attribute known empty", "empty"),
        ("attribute known/author0 questioned", "author"),
        ("attribute known questioned -m fdc", "Did you mean 'fcd'"),
        ("attribute known questioned --language italiano", "ISO 639"),
        ("attribute known questioned --jobs 0", "jobs"),
        ("attribute known questioned --out known/author0/0.txt", "0.txt"),
        ("evaluate known --folds 1", "folds"),
        ("run missing.toml", "forensics init"),
    ],
)
def test_a_fault_in_the_arguments_exits_2_with_one_message(line, named):
    done = forensics(line)
    assert (done.exit_code, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert named in done.stderr


def test_a_single_candidate_is_refused():
    plain.write_corpus(Path("lone"), {"only": ["a b c", "d e f"]})
    done = forensics("attribute lone questioned")
    assert done.exit_code == 2
    assert "'only'" in done.stderr
    assert "verify" in done.stderr


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (TASK.format('metods = ["fcd"]'), "Did you mean 'methods'"),
        (TASK.format('scheduler = "tcp://127.0.0.1:1"'), "Unknown key 'scheduler'"),
        (TASK.format('known = "known"'), "belongs under [corpus]"),
        (TASK.format('seed = "x"'), "seed = 'x'"),
        (TASK.format('method = "fcd"'), "methods"),
        (TASK.format('plugins = ["x.py"]'), "--allow-local-plugins"),
        (TASK.format('[method."../x"]\nextends = "fcd"'), "../x"),
        (TASK.format("x = " + "[" * 5000), "nests"),
        (TASK.format("") + 'knwon = "x"', "Did you mean 'known'"),
        (TASK.format("") + "seed = 1", "above the line [corpus]"),
        (TASK.format("").replace('"known"', '"case\\notes"'), "forward slashes"),
        (TASK.format("").replace('"attribute"', "“attribute”"), "straight quotes"),
        (TASK.format("").replace("attribute", "atribute"), "Did you mean 'attribute'"),
        ('task = "attribute"', "needs known"),
        ("", "`task` is missing"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_in_the_task_file_exits_2_with_one_message(text, named):
    Path("task.toml").write_text(text, encoding="utf-8")
    done = forensics("run task.toml")
    assert (done.exit_code, len(done.stderr.splitlines())) == (2, 1)
    assert named in done.stderr


@pytest.mark.parametrize(("encoding", "code"), [("utf-8-sig", 0), ("utf-16", 2), ("cp1252", 2)])
def test_a_task_file_as_windows_saves_it(encoding, code):
    text = TASK.format('methods = "fcd"  # café').replace('"known"', "'.\\known'")
    Path("task.toml").write_text(text, encoding=encoding, newline="\r\n")
    done = forensics("run task.toml --no-report")
    assert done.exit_code == code
    assert ("Save it as UTF-8" in done.stderr) == bool(code)  # TOML allows nothing else.


def test_a_traceback_needs_debug():
    assert "Traceback" in forensics("run missing.toml --debug").stderr
    assert "Traceback" in forensics("--debug run missing.toml").stderr


def test_names_stay_text_in_the_terminal():
    Path("known/author0").rename("known/[bold]x\x1b[2J")
    output = forensics("attribute known questioned -m fcd --no-report").output
    assert "[bold]x\\x1b[2J" in output
    assert "\x1b" not in output


def test_answers_do_not_depend_on_the_hash_seed_or_the_jobs():
    found = []
    for number in "12":
        line = f"attribute known questioned -m auto,ncd-zlib --json --no-report --jobs {number}"
        environment = {**os.environ, "PYTHONHASHSEED": number}
        output = subprocess.check_output([FORENSICS, *line.split()], env=environment)
        found.append(json.loads(output)["methods"])
    assert found[0] == found[1]


def test_help_and_loading_the_plugins_import_nothing_heavy():
    code = (
        "import sys, forensics_core.cli; from forensics_core import Registry; Registry();"
        "print({'numpy', 'numba', 'rich', 'pydantic', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8") == "set()\n"
