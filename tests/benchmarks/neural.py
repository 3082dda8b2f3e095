"""A pretrained encoder beside `auto` and `fcd`, and fused with `auto`. It needs plugins/neural.

forensics-neural download && python tests/benchmarks/neural.py
"""

import csv
import time

from forensics_core import Document, evaluate
from timing import CORPORA, show

OPTIONS = {
    "methods": ["auto", "fcd", "neural", "fused"],
    "method": {"fused": {"extends": "auto", "views": ["auto", "neural"]}},
}


def posts(part, bloggers=50, words=100):
    """The start of each post by the first bloggers."""
    with (CORPORA / f"bloggers/{part}.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    chosen = sorted({row["author"] for row in rows})[:bloggers]
    return [
        Document(f"{part}-{n}", " ".join(row["text"].split()[:words]), row["author"])
        for n, row in enumerate(rows)
        if row["author"] in chosen
    ]


def main():
    problems = sorted((CORPORA / "pan18").glob("problem*"))
    runs = {
        "50 `bloggers`, 100 words a post": lambda: evaluate(
            posts("known"), posts("questioned"), **OPTIONS
        ),
        "`pan18`, English problem 1": lambda: evaluate(*[problems[0]] * 3, **OPTIONS),
    }
    rows = []
    for name, run in runs.items():
        started, found = time.process_time(), run()["methods"].values()
        right = (f"{round(m['accuracy'] * len(m['answers']))}/{len(m['answers'])}" for m in found)
        rows.append((name, *right, time.process_time() - started))
    show("Texts rightly attributed", ("corpus", *OPTIONS["methods"], "CPU seconds"), rows)


if __name__ == "__main__":
    main()
