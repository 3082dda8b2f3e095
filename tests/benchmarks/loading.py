"""Loading a corpus against the bare file reads and chardet calls, and the search for duplicates."""

import sys

import chardet

from forensics_core import Registry
from forensics_core.corpus import load
from forensics_core.inference import duplicates
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from timing import CORPORA, best, show

LIBRARIES = {"lxml", "selectolax", "pypdfium2", "markdown_it", "striprtf"}
REPEATS = 7


def bare(paths):
    for path in paths:
        with open(path, "rb") as file:
            data = file.read()
        chardet.detect(data, max_bytes=len(data) + 1)


def measure(name, keys, registry):
    folders = [CORPORA / name / key for key in keys]
    paths = [str(path) for folder in folders for path in folder.rglob("*.txt")]

    def loaded(**options):
        corpora = (load(f, registry, key=f.name, labelled=False, **options) for f in folders)
        return [document for corpus in corpora for document in corpus.documents]

    # In turns, so that a busy spell of the machine falls on both.
    turns = [(best(lambda: bare(paths), 1), best(loaded, 1)) for _ in range(REPEATS)]
    floor, ours = map(min, zip(*turns, strict=True))
    stated = best(lambda: loaded(encoding="utf-8"), REPEATS)
    batch = Batch.of(Pipeline(registry), loaded())
    search = best(lambda: duplicates.pairs(batch), REPEATS)
    return name, len(paths), floor, ours, ours / floor, stated, search


def main():
    registry = Registry()
    show(
        "Loading (seconds)",
        ["corpus", "files", "reads and chardet", "load", "ratio", "`encoding` set", "duplicates"],
        [
            measure("c50", ["known", "questioned"], registry),
            measure("italian", ["known"], registry),
        ],
    )
    imported = ", ".join(sorted(LIBRARIES & set(sys.modules))) or "none"
    print(f"\nOther formats' libraries imported: {imported}")


if __name__ == "__main__":
    main()
