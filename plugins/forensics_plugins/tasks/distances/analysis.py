"""The distance between every two documents."""

from collections.abc import Iterator
from typing import Unpack

import numpy as np

from forensics_core.corpus import Source
from forensics_core.distance.views import matrix, need_room
from forensics_core.runner.case import Case
from forensics_core.runner.results import Findings, Result, file_name
from forensics_core.runner.running import SampledOptions, call
from forensics_core.runner.taskfile import Sampled
from forensics_core.tables import Table

LARGEST_CSV = 1000
"""A matrix of more documents is saved as .npy only."""


class Settings(Sampled):
    needs = ("documents",)


def distances(documents: Source, **options: Unpack[SampledOptions]) -> Result:
    """Measure every document against every other; see `Result.matrix`."""
    return call("distances", {"documents": documents}, options)


def run(case: Case[Settings]) -> Findings:
    (batch,) = case.batches(case.documents("documents"))
    need_room(case.methods, len(batch))
    files = {method.name: f"distances/{file_name(method.name)}.npy" for method in case.methods}
    return Findings(
        {"documents": batch.names, "methods": {n: {"matrix": file} for n, file in files.items()}},
        {files[method.name]: matrix(method, batch) for method in case.methods},
    )


def tables(result: Result) -> Iterator[Table]:
    names = result["documents"]
    rows = []
    for method in result["methods"] if len(names) > 1 else ():
        for at, row in enumerate(result.matrix(method)):
            nearest = int(np.delete(row, at).argmin())
            nearest += nearest >= at
            rows.append((method, names[at], names[nearest], float(row[nearest])))
    columns = ("method", "document", "nearest", "distance")
    yield Table("nearest", "Each document's nearest neighbour", columns, rows)
    yield from matrix_tables(result)


def matrix_tables(result: Result) -> Iterator[Table]:
    """Each method's matrix, for a spreadsheet."""
    names = result["documents"]
    for method in result["methods"] if len(names) <= LARGEST_CSV else ():
        cells = np.round(result.matrix(method), 6).tolist()
        rows = [(name, *row) for name, row in zip(names, cells, strict=True)]
        title = f"Distances by {method}"
        yield Table(f"distances/{file_name(method)}", title, ("document", *names), rows, main=False)
