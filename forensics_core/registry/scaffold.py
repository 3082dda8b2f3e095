"""Writes a new plugin package."""

import os
import re
from pathlib import Path
from string import Template

from forensics_core.errors import InputError
from forensics_core.hookspecs import API_VERSION
from forensics_core.registry.components import folded
from forensics_core.registry.discovery import installed

FILES = {
    "pyproject.toml": """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "forensics-$name"
version = "0.1.0"
description = "A plugin for text-forensics"
readme = "README.md"
requires-python = ">=3.11"
dependencies = ["text-forensics"]

[project.entry-points.forensics]
$name = "$module"

[tool.hatch.build.targets.wheel]
packages = ["src/$module"]

[tool.pytest.ini_options]
pythonpath = ["src"]
""",
    "README.md": """\
# forensics-$name

A plugin for text-forensics. In this folder, and in the environment that has text-forensics:

```sh
pip install -e . pytest
pytest
forensics evaluate KNOWN --methods fcd,$name-method
forensics $name-words KNOWN
```
""",
    "src/$module/__init__.py": '''\
"""A normalizer, a measure, a method and a task for text-forensics. Make them your own."""

from forensics_core import Register, hookimpl

FORENSICS_API = $api


def truncate(word: str, *, letters: int = 6) -> str:
    """Keep each word's first letters."""
    return word[:letters]


def jaccard(a: list[str], b: list[str]) -> float:
    """The share of two texts' distinct words that only one of them uses."""
    x, y = set(a), set(b)
    return len(x ^ y) / max(len(x | y), 1)


@hookimpl
def register_normalizers(register: Register) -> None:
    # Add language="xx" to turn it on in every task that has language = "xx".
    register("$name-truncate", truncate)


@hookimpl
def register_measures(register: Register) -> None:
    register("$name-jaccard", jaccard, symmetric=True)


@hookimpl
def register_methods(register: Register) -> None:
    recipe = {
        "description": "Jaccard distance of truncated words",
        "normalizers": ["lowercase", "$name-truncate"],
        "measure": "$name-jaccard",
    }
    register("$name-method", recipe)


@hookimpl
def register_tasks(register: Register) -> None:
    # Named by path, with a description, so that it is imported only when it is used.
    register("$name-words", "$module.task:TASK", description="List each text's commonest words.")
''',
    "src/$module/task.py": '''\
"""A task. Its name is its command, and its settings are that command's options."""

from collections import Counter
from collections.abc import Iterator

from forensics_core import (
    Case,
    CorpusValue,
    Findings,
    Result,
    Settings,
    Table,
    Task,
    corpus_key,
    setting,
)


class Words(Settings):
    documents: CorpusValue = corpus_key("The texts to count.")
    top: int = setting("How many words to list for each.", default=3, least=1)


def run(case: Case[Words]) -> Findings:
    texts, rows = case.batch(case.documents("documents")), []
    for number, name in enumerate(texts.names):
        commonest = Counter(texts.words[number]).most_common(case.settings.top)
        rows += [[name, word, count] for word, count in commonest]
    return Findings({"words": rows})


def tables(result: Result) -> Iterator[Table]:
    yield Table("words", "The commonest words", ("document", "word", "count"), result["words"])


TASK = Task(Words, run, tables, question="Which words are the commonest?")
''',
    "tests/test_$module.py": """\
from forensics_core.testing import assert_conforms

import $module


def test_every_component_conforms():
    assert_conforms($module)


def test_truncate_keeps_the_first_letters():
    assert $module.truncate("forensics", letters=4) == "fore"


def test_jaccard_counts_the_words_of_one_text_only():
    assert $module.jaccard(["a", "b", "c"], ["b", "c", "d"]) == 0.5
""",
}


def new_plugin(name: str, into: str | os.PathLike[str] = ".") -> Path:
    """Write the package `forensics-NAME` in a new folder NAME, and return that folder."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name) or len(name) > 60:
        raise InputError(
            f"'{name}' cannot name a package. Use up to 60 letters, digits and hyphens, and start "
            "with a letter, as in old-norse."
        )
    short = folded(name).removeprefix("forensics-")
    values = {"name": short, "module": f"forensics_{short.replace('-', '_')}", "api": API_VERSION}
    for provider, module, _ in installed():
        if provider.is_called(short) or module.partition(".")[0] == values["module"]:
            raise InputError(f"The name '{name}' is taken by the {provider}. Choose another.")
    if values["module"] == "forensics_core":
        raise InputError(f"The module {values['module']} exists already. Choose another name.")
    folder = Path(into) / name
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder '{folder}': {error.strerror}. Choose another name or place."
        ) from None
    for pattern, text in FILES.items():
        file = folder / Template(pattern).substitute(values)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(Template(text).substitute(values), "utf-8")
    return folder
