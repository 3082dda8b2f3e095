"""Runs a page of the manual, and checks the results that it claims.

Its blocks run in order, in a copy of the sample case.

- A block that starts with `# file: NAME` is written to that file.
- A `python` block is executed. Each `# prints: TEXT` in it is a line that it must print.
- In a `console` block, `$ forensics` and `$ cd` are run. The lines below a command are lines that
  it must print, in that order. It may print others between them.
- `sh` and `text` blocks are not run.

In a claimed line, `...` stands for any text, and the amount of white space does not matter.
"""

import contextlib
import io
import re
import shlex
import shutil
import sys
import tomllib
from pathlib import Path
from types import ModuleType

from typer.testing import CliRunner

from forensics_core.cli import app
from forensics_core.demo import SAMPLE_TASK

BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
PRINTS = re.compile(r"# prints: (.*)")


def unmet(claims, output):
    """The first claimed line that the output lacks, or has out of order."""
    lines = (" ".join(line.split()) for line in output.splitlines())
    for claim in filter(str.strip, claims):
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in claim.split("..."))
        if not any(re.fullmatch(pattern, line) for line in lines):
            return claim
    return None


def _check(claims, output, example):
    claim = unmet(claims, output)
    assert claim is None, f"{example}\nis said to print\n{claim}\nbut printed\n{output}"


def _run_console(code, monkeypatch):
    for entry in re.split(r"(?m)^\$ ", code)[1:]:
        line, *claims = entry.splitlines()
        program, *arguments = shlex.split(line, comments=True)
        if program == "cd":
            monkeypatch.chdir(*arguments)
            continue
        assert program == "forensics", f"{line}\nis not run, so it belongs in an `sh` block"
        done = CliRunner().invoke(app, arguments, env={"COLUMNS": "1000"})
        assert done.exit_code == 0, f"{line}\n{done.output}"
        _check(claims, done.output, line)


def run_examples(page, tmp_path, monkeypatch):
    for folder in ("known", "questioned"):
        shutil.copytree(SAMPLE_TASK.parent / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "page", script := ModuleType("page"))
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "toml":
            tomllib.loads(code)
        if named := re.match(r"# file: (\S+)", code):
            (file := Path(named[1])).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(code, "utf-8")
        elif language == "python":
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(compile(code, page.name, "exec"), vars(script))
            _check(PRINTS.findall(code), printed.getvalue(), code)
        elif language == "console":
            _run_console(code, monkeypatch)
