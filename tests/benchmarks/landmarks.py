"""What landmarks cost in accuracy, and what the compression measures cost in time.

python tests/benchmarks/landmarks.py [accuracy] [ncd] [short]
"""

import sys
import tempfile
from pathlib import Path

from forensics_core import evaluate, load
from scale import save
from tasks import lay_out
from timing import CORPORA, FORENSICS, process, show

PENALTIES = {"auto": 0.01, "fcd": 0.1, "ncd-zlib": 0.1}


def _right(sides, method, landmarks):
    rule = {"name": "ridge", "penalty": PENALTIES[method], "landmarks": landmarks}
    found = evaluate(*sides, methods=method, method={method: {"rule": rule}})
    return f"{found['methods'][method]['accuracy']:.1%}"


def accuracy():
    c50 = [CORPORA / "c50" / part for part in ("known", "questioned", "truth.csv")]
    cases = {"`c50`": c50}
    for name in ("bloggers", "sms"):
        cases[f"`{name}`"] = [CORPORA / name / part for part in ("known.csv", "questioned.csv")]
    rows = [
        (name, f"`{method}`", *(_right(sides, method, count) for count in ("all", 700, 256)))
        for name, sides in cases.items()
        for method in ("auto", "fcd")
    ]
    show("Landmarks, forced", ("corpus", "method", "exact", "700", "256"), rows)
    rows = []
    for name, each, authors in (("c50", 20, 10), ("c50", 5, 40), ("bloggers", 10, 20)):
        sides = [load(side) for side in cases[f"`{name}`"][:2]]
        if name == "c50":  # Its later stories are labelled in a table; the known ones will do.
            sides = [sides[0][::2], sides[0][1::2]]
        names = sorted({text.author for text in sides[0]})[:authors]
        known, asked = (
            {name: [d.text for d in side if d.author == name][:each] for name in names}
            for side in sides
        )
        found = (_right((known, asked), "ncd-zlib", count) for count in ("all", 32))
        rows.append((f"`{name}`, {authors} authors", *found))
    show("`ncd-zlib` with 200 known texts", ("corpus", "exact", "32 landmarks"), rows)


def ncd(command=FORENSICS):
    """Give another release's command to compare with it."""
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(folder := Path(scratch), 10)
        case = (command, "attribute", folder / "known", folder / "questioned", "--no-report")
        costs = {
            c: process(*case, "-m", f"ncd-{c}", repeats=1) for c in ("zlib", "bz2", "zstd", "lzma")
        }
    rows = [(f"`ncd-{name}`", cost.seconds, cost.cpu_seconds) for name, cost in costs.items()]
    show("50 texts against 200", ("method", "seconds", "CPU seconds"), rows)


def short():
    """The first 400 words of `c50`'s known stories, in halves."""
    texts = {
        f"{d.author}/{number}-{half}.txt": " ".join(d.text.split()[200 * half :][:200])
        for number, d in enumerate(load(CORPORA / "c50/known"))
        for half in (0, 1)
    }
    rows = []
    for step in (10, 1):
        with tempfile.TemporaryDirectory() as scratch:
            folder = save(some := dict(list(texts.items())[::step]), Path(scratch))
            cost = process(FORENSICS, "evaluate", folder, "--no-report", repeats=2)
            rows.append((len(some), cost.seconds, cost.cpu_seconds, cost.megabytes))
    show("`evaluate` of texts of 200 words", ("texts", "seconds", "CPU seconds", "MiB"), rows)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("accuracy", "ncd", "short"):
        {"accuracy": accuracy, "ncd": ncd, "short": short}[part]()
