"""The tables of `features`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from forensics_core import Result, Table, file_name
from forensics_plugins.tasks.features.frequencies import z_scores

LABELS = ("document", "corpus", "author")


def tables(result: Result) -> Iterator[Table]:
    methods, documents = result["methods"], result["documents"]
    summary = [
        (name, len(documents), len(found["features"]), f"{stem}.csv", f"{stem}.arff")
        for name, found in methods.items()
        for stem in [f"features/{file_name(name)}"]
    ]
    note = "Beside them are the z-scores, the word list, and the table turned round."
    columns = ("method", "texts", "features", "CSV", "ARFF")
    yield Table("exports", "Features", columns, summary, note=note)
    for name, found in methods.items():
        yield from _exports(name, found, documents)


def _exports(
    method: str, found: Mapping[str, Any], documents: Sequence[Mapping[str, Any]]
) -> Iterator[Table]:
    def table(folder: str, title: str, columns: Sequence[str], rows: Sequence[Any]) -> Table:
        return Table(f"{folder}/{file_name(method)}", f"{title} by {method}", columns, rows, False)

    def labelled(labels: Sequence[str], rows: Sequence[Any]) -> list[Any]:
        return [(*map(d.get, labels), *row) for d, row in zip(documents, rows, strict=True)]

    names, values = found["features"], np.array(found["values"], float)
    known = values[[document["corpus"] == "known" for document in documents]]
    mean = known.mean(axis=0)
    deviation = known.std(axis=0, ddof=int(found.get("deviation") == "sample" and len(known) > 1))
    yield table("features", "Features", (*LABELS, *names), labelled(LABELS, found["values"]))
    scores = labelled(LABELS[:1], z_scores(values, mean, deviation).tolist())
    yield table("z-scores", "Z-scores", ("document", *names), scores)
    turned = [(name, *row) for name, row in zip(names, values.T.tolist(), strict=True)]
    yield table("by-feature", "Features", ("feature", *(d["document"] for d in documents)), turned)
    figures = (mean, deviation, (known != 0).sum(axis=0), values.min(axis=0), values.max(axis=0))
    rows = list(zip(names, *(figure.tolist() for figure in figures), strict=True))
    columns = ("feature", "mean", "deviation", "known texts", "least", "most")
    yield table("wordlist", "The features", columns, rows)
