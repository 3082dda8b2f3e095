"""A commented task file to start from."""

import os
from pathlib import Path

from forensics_core import tasks
from forensics_core.errors import InputError

_SHARED = """\
# Run this file with: forensics run FILE. Paths are relative to this file.
task = "{task}"  # one of: {tasks}

# Several methods are shown side by side. `forensics plugins` lists them all.
# methods = ["auto", "fcd", "cng"]
# language = "en"      # turns on that language's normalizers
# encoding = "cp1252"  # of plain text; detected if left out
seed = 0
{own}
# A method of your own; add "mine" to `methods` to use it. A list of values tries each.
# [method.mine]
# extends = "cng"
# L = [500, 1000, 1500]
"""
_KNOWN = 'known = "known"  # a folder for each author, Author_Title.txt files, or a manifest\n'
_QUESTIONED = 'questioned = "questioned"  # a file or a folder\n'
_DOCUMENTS = 'documents = "documents"  # a folder of texts\n'
_OWN = {
    "attribute": (
        "open_set = true  # false: the author is surely one of the candidates",
        _KNOWN + _QUESTIONED,
    ),
    "evaluate": (
        '# folds = 10  # or "leave-one-out"',
        f"{_KNOWN}# To test on held-out texts instead, add `questioned` and `truth`, a table of\n"
        "# document,author.\n",
    ),
    "verify": (
        "",
        f'known = "known"  # texts by the one candidate\n{_QUESTIONED}'
        'reference = "reference"  # similar texts by others, best in a folder for each author\n',
    ),
    "distances": ("# pieces = 2000  # cut texts into pieces of this many words", _DOCUMENTS),
    "cluster": ("# clusters = 3  # estimated if left out", _DOCUMENTS),
    "rolling": ("# window = 2000  # words\n# step = 500", f"{_QUESTIONED}# {_KNOWN}"),
    "features": ("", f"{_KNOWN}# {_QUESTIONED}"),
    "reuse": (
        "# min_words = 15  # the fewest words in common that make a passage\n"
        "# boilerplate_sources = 5  # text that this many sources hold is set aside; 0 for never",
        f'{_QUESTIONED}sources = "sources"  # leave out to compare the questioned texts\n'
        '# pairs = "pairs.txt"  # only these: a questioned file and a source on each line\n',
    ),
}


def init(path: str | os.PathLike[str] = "task.toml", task: str = "attribute") -> Path:
    """Write a commented task file, or task.toml in a folder. An existing file is never replaced."""
    tasks.check(task)
    file = Path(path) / "task.toml" if Path(path).is_dir() else Path(path)
    keys, corpus = _OWN[task]
    own = f"{keys}\n\n[corpus]\n{corpus}"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as stream:
            stream.write(_SHARED.format(task=task, tasks=", ".join(tasks.NAMES), own=own))
    except OSError as error:
        raise InputError(f"Cannot write '{file}': {error.strerror}. Give another path.") from None
    return file
