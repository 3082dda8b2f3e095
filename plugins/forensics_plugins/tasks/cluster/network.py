"""Each text linked to its nearest neighbours, in the tables that Gephi imports."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from forensics_core import Floats, Result, Table, file_name

WEIGHTS = (3, 2, 1)
"""Of the links to a text's nearest, second nearest and third nearest."""
Links = Counter[tuple[int, int]]


def neighbours(distances: Floats, text: int, count: int) -> list[int]:
    row = np.array(distances[text])
    row[text], count = np.inf, min(count, len(row) - 1)
    near = np.flatnonzero(row <= np.partition(row, count - 1)[count - 1])
    return [int(other) for other in near[np.argsort(row[near], kind="stable")][:count]]


def network_tables(result: Result) -> Iterator[Table]:
    names, every = result["documents"], Links()

    def table(name: str, links: Links) -> Table:
        rows = [(names[a], names[b], n, "Undirected") for (a, b), n in sorted(links.items())]
        return Table(name, "Links", ("Source", "Target", "Weight", "Type"), rows, main=False)

    for method in result["methods"]:
        links, distances = Links(), result.matrix(method)
        for text in range(len(names)):
            near = neighbours(distances, text, len(WEIGHTS))
            for other, weight in zip(near, WEIGHTS, strict=False):
                links[min(text, other), max(text, other)] += weight
        every += links
        yield table(f"edges/{file_name(method)}", links)
    yield table("edges", every)
    nodes = list(zip(names, names, result["labels"], strict=True))
    yield Table("nodes", "Texts", ("Id", "Label", "author"), nodes, main=False)
