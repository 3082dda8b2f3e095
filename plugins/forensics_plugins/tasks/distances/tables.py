"""The tables of `distances`."""

from collections.abc import Iterator

import numpy as np

from forensics_core import Result, Table, file_name

LARGEST_CSV = 1000
"""A matrix of more documents is saved as .npy only."""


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
        cells = np.round(result.matrix(method), 9).tolist()
        rows = [(name, *row) for name, row in zip(names, cells, strict=True)]
        title = f"Distances by {method}"
        yield Table(f"distances/{file_name(method)}", title, ("document", *names), rows, main=False)
