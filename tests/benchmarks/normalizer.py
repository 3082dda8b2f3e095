"""What a word normalizer written in Python adds to `fcd` on the Italian novels."""

import tempfile
import time
from pathlib import Path

from forensics_core import Registry, distances
from forensics_core.corpus import load
from timing import CORPORA, FORENSICS, process, show

PLUGIN = '''\
from forensics_core import hookimpl

def latin(word):
    """One spelling for u and v, and for i and j, without the enclitic -que."""
    return word.replace("v", "u").replace("j", "i").removesuffix("que")

@hookimpl
def register_normalizers(register):
    register("mine", latin, language="xx")
'''
NOVELS = CORPORA / "italian" / "known"


def in_memory(file):
    registry = Registry()
    registry.load(file)
    documents = load(NOVELS, registry, key="documents", labelled=False).documents

    def seconds(language):
        started = time.perf_counter()
        distances(documents, methods="fcd", language=language, registry=registry)
        return time.perf_counter() - started

    return in_turns(seconds, 15)


def whole_process(file):
    def seconds(language):
        plugin = ["--plugin", file, "--allow-local-plugins", "--language", language]
        command = [FORENSICS, "distances", NOVELS, "-m", "fcd", "--no-report"]
        return process(*command, *(plugin if language else []), repeats=1).seconds

    return in_turns(seconds, 5)


def in_turns(seconds, rounds):
    """The best time without the normalizer and with it, and the slowdown."""
    without, with_it = map(
        min, zip(*[(seconds(None), seconds("xx")) for _ in range(rounds)], strict=True)
    )
    return without, with_it, f"{with_it / without - 1:.0%}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "latin.py"
        file.write_text(PLUGIN, encoding="utf-8")
        rows = [("whole process", *whole_process(file)), ("texts in memory", *in_memory(file))]
    show("A Python word normalizer", ("fcd on italian", "without, s", "with, s", "slower by"), rows)


if __name__ == "__main__":
    main()
