"""The tables of `cluster`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from forensics_core import Result, Table, file_name
from forensics_plugins.tasks.distances.tables import matrix_tables

STABLE = 0.6

LABELS_SHOWN = 4


def tables(result: Result) -> Iterator[Table]:
    for method, found in result["methods"].items():
        yield _summary(method, found, result["labels"])
        facts = (result["labels"], found["silhouettes"], found["map"]["points"])
        rows = [
            (cluster_id, name, label, width, *point)
            for (name, cluster_id), label, width, point in zip(
                found["clusters"].items(), *facts, strict=True
            )
        ]
        rows.sort(key=lambda row: row[0])
        columns = ("cluster", "document", "label", "silhouette", "x", "y")
        yield Table(f"members/{file_name(method)}", f"Texts by {method}", columns, rows, main=False)
    yield from matrix_tables(result)


def _summary(method: str, found: Mapping[str, Any], labels: list[str | None]) -> Table:
    """A row for each cluster, with its commonest labels and the names of texts that have none."""
    held: dict[int, Counter[str]] = {group["id"]: Counter() for group in found["groups"]}
    for (name, cluster_id), label in zip(found["clusters"].items(), labels, strict=True):
        held[cluster_id][label or name] += 1
    rows = [
        (
            g["id"],
            g["size"],
            g["support"],
            g["stability"],
            g["silhouette"],
            _commonest(held[g["id"]]),
        )
        for g in found["groups"]
    ]
    notes = ["The number of clusters was estimated."] if found["estimated"] else []
    if not found["replicates"]:
        notes.append("Branches were not tested: set bootstrap = 100 for their support.")
    if loose := [g for g in found["groups"] if (g["stability"] or 1) < STABLE]:
        notes.append(
            f"{len(loose)} of the {found['count']} clusters fall apart when the texts are "
            f"resampled (stability under {STABLE}): do not rely on those."
        )
    if match := found["agreement"]:
        notes.append(
            f"Against the labels of {match['labelled']} texts: adjusted Rand index "
            f"{match['adjusted_rand']:.2f}, purity {match['purity']:.0%}."
        )
    columns = ("cluster", "texts", "support", "stability", "silhouette", "holds")
    name, title = f"clusters/{file_name(method)}", f"Clusters by {method}"
    return Table(name, title, columns, rows, note=" ".join(notes))


def _commonest(held: Counter[str]) -> str:
    shown = held.most_common(LABELS_SHOWN)
    parts = [f"{name} ({size})" if size > 1 else name for name, size in shown]
    rest = held.total() - sum(size for _, size in shown)
    return ", ".join([*parts, f"{rest} more"] if rest else parts)
