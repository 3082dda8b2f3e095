"""Which texts belong together? Labels are used only to judge the answer afterwards."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Unpack

import numpy as np
from pydantic import Field

from forensics_core.arrays import Floats, Ints
from forensics_core.corpus import Source
from forensics_core.distance.capacity import need_matrices
from forensics_core.distance.views import matrix
from forensics_core.errors import InputError
from forensics_core.profiles.batch import Batch
from forensics_core.registry.recipes import Method
from forensics_core.runner.case import Case, left_out, with_words
from forensics_core.runner.results import Findings, Result, file_name
from forensics_core.runner.running import SampledOptions, call
from forensics_core.runner.taskfile import Count, Sampled
from forensics_core.runtime import current, tracked
from forensics_core.tables import Table
from forensics_plugins.tasks.cluster import bootstrap, partitions
from forensics_plugins.tasks.cluster import scaling as spacing
from forensics_plugins.tasks.cluster.trees import Kind, Tree, grown
from forensics_plugins.tasks.distances.analysis import matrix_tables

REPLICATES, RESAMPLED_TEXTS = 100, 300
"""By default, this many replicates for up to this many texts, and none for more."""
MOST_TEXTS = 10_000
STABLE = 0.6
WORKING_MATRICES = 5
LABELS_SHOWN = 4


class Settings(Sampled):
    needs = ("documents",)
    clusters: Count | None = None
    tree: Kind = "ward"
    bootstrap: Annotated[int, Field(ge=0, le=10_000, strict=True)] | None = None
    adjust: bool = True


def cluster(
    documents: Source,
    *,
    clusters: int | None = None,
    tree: Kind = "ward",
    bootstrap: int | None = None,
    adjust: bool = True,
    **options: Unpack[SampledOptions],
) -> Result:
    """Group texts by likeness: a tree with support for its branches, a map and flat clusters."""
    keys = {"clusters": clusters, "tree": tree, "bootstrap": bootstrap, "adjust": adjust}
    return call("cluster", {"documents": documents}, options, **keys)


def run(case: Case[Settings]) -> Findings:
    (given,) = case.batches(case.documents("documents"))
    batch = with_words(given, "documents")
    _check(len(batch), case.task.clusters, left_out(given))
    saved = len(case.methods)
    need_matrices(len(batch), held=WORKING_MATRICES + saved, saved=saved, out=current().out)
    # Names hold labels, so their order must settle no tie and no random draw: the texts' own does.
    order = sorted(range(len(batch)), key=lambda text: batch.documents[text].text)
    blind, back = batch[order], np.argsort(order)
    methods, arrays, files = {}, {}, {}
    for method in case.methods:
        distances, name = matrix(method, blind, symmetric=True), file_name(method.name)
        found = _clustered(case.task, method, blind, distances, back)
        methods[method.name] = {**found, "matrix": f"distances/{name}.npy"}
        arrays[f"distances/{name}.npy"] = distances[np.ix_(back, back)]
        files[f"trees/{name}.nwk"] = found["newick"] + "\n"
        if found["consensus"]:
            files[f"consensus/{name}.nwk"] = found["consensus"]["newick"] + "\n"
    fields = {"documents": batch.names, "labels": [document.author for document in batch]}
    return Findings({**fields, "words": batch.lengths.tolist(), "methods": methods}, arrays, files)


def _check(texts: int, clusters: int | None, empty: str) -> None:
    if texts < 2:
        raise InputError(
            f"`documents` holds one text, and clustering needs at least two.{empty} Add texts, cut "
            "it with `pieces`, or look within it with `forensics rolling`."
        )
    if texts > MOST_TEXTS:
        raise InputError(
            f"`documents` gives {texts:,} texts, over the limit of {MOST_TEXTS:,} for a tree. "
            "Cluster some of them, or use larger `pieces`."
        )
    if clusters and clusters > texts:
        raise InputError(f"clusters = {clusters} is more than the {texts} texts. Ask for fewer.")


def _clustered(
    task: Settings, method: Method, blind: Batch, distances: Floats, back: Ints
) -> dict[str, Any]:
    """One method's part of the results. `back` puts the texts in the order of their names."""
    prepared = spacing.adjusted if task.adjust else spacing.tidied
    spaced, names = prepared(distances), blind[back].names
    tree, majority = grown(spaced, task.tree), None
    replicates, deals = _resampling(task.bootstrap, method, blind)
    samples = bootstrap.resampled(method, blind, replicates, deals, task.seed) if deals else ()
    others = [
        grown(prepared(sample), task.tree)
        for sample in tracked(samples, f"Resampling {method.name}", replicates)
    ]
    if others:
        tree, majority = bootstrap.consensus(tree, others, rooted=task.tree != "nj")
        majority = majority.renumbered(back)
    cuts = partitions.cuts(tree, spaced)
    count = task.clusters or partitions.estimate(cuts)
    labels = partitions.numbered(tree.tops(count)[back])[np.argsort(back)]
    widths = partitions.silhouettes(partitions.cluster_sums(spaced, labels), labels)
    ids, (points, shares) = (labels[back] + 1).tolist(), spacing.plane(spaced)
    shown = tree.renumbered(back)
    return {
        "clusters": dict(zip(names, ids, strict=True)),
        "count": count,
        "estimated": task.clusters is None,
        "groups": list(_groups(tree, labels, widths, others, back)),
        "silhouette": round(float(widths.mean()), 6),
        "silhouettes": np.round(widths[back], 6).tolist(),
        "agreement": partitions.agreement(ids, [document.author for document in blind[back]]),
        "cuts": cuts,
        "newick": shown.newick(names),
        "tree": {"kind": task.tree, **shown.plain()},
        "replicates": replicates,
        "deals": deals,
        "consensus": majority and {"newick": majority.newick(names), **majority.plain()},
        "map": {"points": np.round(points[back], 6).tolist(), "shares": shares.round(4).tolist()},
    }


def _resampling(asked: int | None, method: Method, batch: Batch) -> tuple[int, int]:
    """The replicates and the deals. Only the default is held to a cost."""
    if asked is not None:
        return asked, -(-asked // bootstrap.PER_DEAL)
    if len(batch) > RESAMPLED_TEXTS:
        return 0, 0
    return REPLICATES, min(REPLICATES // bootstrap.PER_DEAL, bootstrap.affordable(method, batch))


def _groups(
    tree: Tree, labels: Ints, widths: Floats, others: list[Tree], back: Ints
) -> Iterator[dict[str, Any]]:
    """What is known of each cluster; `others` are the resampled trees."""
    count = int(labels.max()) + 1
    tops = tree.tops(count)
    recovered = sum(partitions.recovery(labels, other.tops(count)) for other in others)
    for label, stability in enumerate(np.zeros(count) + recovered):
        members = np.flatnonzero(labels == label)
        node, support = (
            int(tops[members[0]]),
            tree.support if 1 < len(members) < len(labels) else None,
        )
        yield {
            "id": label + 1,
            "size": len(members),
            "node": node if len(members) > 1 else int(np.flatnonzero(back == node)[0]),
            "support": None if support is None else float(support[node]),
            "stability": round(float(stability) / len(others), 4) if others and count > 1 else None,
            "silhouette": round(float(widths[members].mean()), 6),
        }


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
        notes.append(f"Branches were not tested: set bootstrap = {REPLICATES} for their support.")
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
