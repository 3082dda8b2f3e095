"""stylo's measures: their accuracy here, and how nearly they give stylo's own distances.

python tests/benchmarks/stylo.py
"""

import csv

import numpy as np

from accuracy import crossed, held_out, right
from forensics_core import distances
from timing import CORPORA, show

FILES = {"delta": "delta", "eder-delta": "eder", "min-max": "minmax", "cosine-delta": "wurzburg"}
RECIPE = {"L": 500, "normalizers": [], "rank": "corpus", "deviation": "sample"}


def main():
    folder, methods = CORPORA / "galbraith", list(FILES)
    recipe = {"name": "m", "measure": methods, "precision": "double", **RECIPE}
    result, gaps = distances(folder / "table_with_frequencies.txt", methods=recipe), []
    for measure, name in FILES.items():
        with (folder / f"stylo-distances/{name}.csv").open(encoding="utf-8") as stream:
            theirs = np.array([row[1:] for row in list(csv.reader(stream))[1:]], float)
        ours = result.matrix(f"m[measure={measure}]")
        gaps.append(f"{np.abs(ours[theirs > 0] / theirs[theirs > 0] - 1).max():.0e}")
    runs = {name: held_out(name, methods=methods) for name in ("federalist", "pan12-i", "c50")}
    runs["novel-excerpts"] = crossed("novel-excerpts", methods=methods)
    rows = [(name, *map(right, run["methods"].values())) for name, run in runs.items()]
    show("stylo's measures", ("", *methods), [*rows, ("largest relative difference", *gaps)])


if __name__ == "__main__":
    main()
