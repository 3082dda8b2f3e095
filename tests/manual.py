"""Runs a page of the manual.

Its blocks run in order, in a copy of the sample case. A block that starts with `# file: NAME` is
written to that file; `python` blocks are executed; in `console` blocks, lines that start with
`$ forensics` are run. `sh` and `text` blocks are not run.
"""

import re
import shlex
import shutil
import sys
import tomllib
from types import ModuleType

from typer.testing import CliRunner

from forensics_core.cli import app
from forensics_core.demo import SAMPLE_TASK

BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")


def run_examples(page, tmp_path, monkeypatch):
    for folder in ("known", "questioned"):
        shutil.copytree(SAMPLE_TASK.parent / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "page", script := ModuleType("page"))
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
