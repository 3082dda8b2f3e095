"""The tables of `cluster`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from forensics_core import Result, Table, file_name
from forensics_plugins.tasks.cluster.network import neighbours, network_tables
from forensics_plugins.tasks.distances.tables import matrix_tables

STABLE = 0.6

LABELS_SHOWN = 4
PRINTED = 3
"""Of more methods than this, only the first has its clusters printed."""


def tables(result: Result) -> Iterator[Table]:
    for number, (method, found) in enumerate(result["methods"].items()):
        main = not number or len(result["methods"]) <= PRINTED
        yield replace(_summary(method, found, result["labels"]), main=main)
        yield _mixed(result, method)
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
        if pca := found.get("pca"):
            for kind, heading, names, pairs in (
                ("components", "document", result["documents"], pca["points"]),
                ("loadings", "feature", pca["features"], pca["loadings"]),
            ):
                rows = [(name, *pair) for name, pair in zip(names, pairs, strict=True)]
                title = f"Principal components by {method}"
                yield Table(
                    f"{kind}/{file_name(method)}", title, (heading, "PC1", "PC2"), rows, False
                )
    if len(result["methods"]) > 1:
        yield _compared(result)
    yield from matrix_tables(result)
    yield from network_tables(result)


def _compared(result: Result) -> Table:
    rows = [
        (name, m["count"], m["silhouette"], (m["agreement"] or {}).get("adjusted_rand"))
        for name, m in result["methods"].items()
    ]
    note = (
        "The silhouette is near 1 where clusters stand well apart. The adjusted Rand index is 1 "
        "where they match the authors exactly, and 0 where they match only by chance."
    )
    return Table(
        "comparison",
        "Methods compared",
        ("method", "clusters", "silhouette", "adjusted Rand"),
        rows,
        note=note,
    )


def _mixed(result: Result, method: str) -> Table:
    """The texts in whose cluster another author has at least as many texts as their own has."""
    names, labels, rows = result["documents"], result["labels"], []
    clusters = list(result["methods"][method]["clusters"].values())
    held: dict[int, Counter[str]] = defaultdict(Counter)
    for cluster, label in zip(clusters, labels, strict=True):
        held[cluster].update([label] if label else [])
    leaders = {c: sorted(own, key=lambda a: (-own[a], a))[:2] for c, own in held.items()}
    for text, (cluster, label) in enumerate(zip(clusters, labels, strict=True)):
        other = next((author for author in leaders[cluster] if author != label), None)
        if other and held[cluster][other] >= held[cluster][label]:
            (nearest,) = neighbours(result.matrix(method), text, 1)
            rows.append((names[text], label, cluster, other, names[nearest]))
    columns = ("document", "author", "cluster", "sits with", "nearest text")
    title = f"Texts that sit with another author, by {method}"
    main = bool(rows) and method == next(iter(result["methods"]))
    return Table(f"mixed/{file_name(method)}", title, columns, rows, main)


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
    if found["replicates"]:
        notes.append(
            "Support is how often exactly this cluster came back from other samples of the texts, "
            "and stability how much of it did."
        )
    else:
        notes.append("The branches were not tested by resampling (`bootstrap`).")
    notes.append("A silhouette near 1 marks a cluster that stands well apart.")
    if any(len(some) > LABELS_SHOWN for some in held.values()):
        notes.append(f"Every text is listed in members/{file_name(method)}.csv.")
    if loose := [
        g for g in found["groups"] if g["stability"] is not None and g["stability"] < STABLE
    ]:
        notes.append(
            f"{len(loose)} of the {found['count']} clusters fall apart when the texts are "
            f"resampled (stability under {STABLE}): do not rely on those."
        )
    if match := found["agreement"]:
        notes.append(
            f"Against the labels of {match['labelled']} texts: adjusted Rand index "
            f"{match['adjusted_rand']:.2f} (0 is chance, 1 a perfect match), purity "
            f"{match['purity']:.0%} (the texts that are by their cluster's commonest author)."
        )
    columns = ("cluster", "texts", "support", "stability", "silhouette", "holds")
    name, title = f"clusters/{file_name(method)}", f"Clusters by {method}"
    return Table(name, title, columns, rows, note=" ".join(notes))


def _commonest(held: Counter[str]) -> str:
    shown = held.most_common(LABELS_SHOWN)
    parts = [f"{name} ({size})" if size > 1 else name for name, size in shown]
    rest = held.total() - sum(size for _, size in shown)
    return ", ".join([*parts, f"{rest} more"] if rest else parts)
