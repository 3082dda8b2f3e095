"""Which texts belong together? Labels are used only to judge the answer afterwards."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from forensics_core import (
    Batch,
    Case,
    Findings,
    Floats,
    InputError,
    Ints,
    Method,
    distance_matrix,
    file_name,
    left_out,
    need_matrices,
    tracked,
    with_words,
)
from forensics_plugins.tasks.cluster import Settings, bootstrap, components, partitions
from forensics_plugins.tasks.cluster import scaling as spacing
from forensics_plugins.tasks.cluster.trees import Tree, grown

REPLICATES, RESAMPLED_TEXTS = 100, 300
"""By default, this many replicates for up to this many texts, and none for more."""
MOST_TEXTS = 10_000
WORKING_MATRICES = 5


def run(case: Case[Settings]) -> Findings:
    (given,) = case.batches(case.documents("documents"))
    batch = with_words(given, "documents")
    _check(len(batch), case.settings.clusters, left_out(given))
    saved = len(case.methods)
    need_matrices(len(batch), held=WORKING_MATRICES + saved, saved=saved)
    # Names hold labels, so their order must settle no tie and no random draw: the texts' own does.
    order = sorted(range(len(batch)), key=batch.contents.__getitem__)
    blind, back = batch[order], np.argsort(order)
    methods, arrays, files = {}, {}, {}
    resampled, trees = _resampled(case.settings, case.methods, blind), []
    for method in case.methods:
        distances, name = distance_matrix(method, blind, symmetric=True), file_name(method.name)
        tree, found = _clustered(case.settings, *resampled[method.name], blind, distances, back)
        found["pca"] = components.principal(method, blind, case.settings.pca, back)
        trees.append(tree)
        methods[method.name] = {**found, "matrix": f"distances/{name}.npy"}
        arrays[f"distances/{name}.npy"] = distances[np.ix_(back, back)]
        files[f"trees/{name}.nwk"] = found["newick"] + "\n"
        if found["consensus"]:
            files[f"consensus/{name}.nwk"] = found["consensus"]["newick"] + "\n"
    fields: dict[str, Any] = {"documents": batch.names, "labels": [d.author for d in batch]}
    if len(trees) > 1:
        _, agreed = bootstrap.consensus(trees[0], trees, rooted=case.settings.tree != "nj")
        agreed = agreed.renumbered(back)
        fields["consensus"] = {"newick": agreed.newick(batch.names), **agreed.plain()}
        files["consensus.nwk"] = fields["consensus"]["newick"] + "\n"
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


def _spaced(settings: Settings, distances: Floats) -> Floats:
    return spacing.adjusted(distances) if settings.adjust else spacing.tidied(distances)


def _resampled(
    settings: Settings, methods: Sequence[Method], blind: Batch
) -> dict[str, tuple[list[Tree], int]]:
    """For each method, its resampled trees and the number of deals behind them."""
    alike, found = defaultdict(list), dict[str, tuple[list[Tree], int]]()
    for method in methods:
        replicates, deals = _resampling(settings.bootstrap, method, blind)
        alike[replicates, deals].append(method)
        found[method.name] = [], deals
    for (replicates, deals), some in alike.items():
        samples = (
            bootstrap.resampled(some, blind, replicates, deals, settings.seed) if deals else ()
        )
        for method, sample in tracked(samples, "Resampling", replicates * len(some)):
            found[method.name][0].append(grown(_spaced(settings, sample), settings.tree))
    return found


def _clustered(
    settings: Settings, others: list[Tree], deals: int, blind: Batch, distances: Floats, back: Ints
) -> tuple[Tree, dict[str, Any]]:
    """One method's tree and its part of the results. `back` orders the texts by their names."""
    spaced, names = _spaced(settings, distances), blind[back].names
    tree, majority = grown(spaced, settings.tree), None
    if others:
        tree, majority = bootstrap.consensus(tree, others, rooted=settings.tree != "nj")
        majority = majority.renumbered(back)
    cuts = partitions.cuts(tree, spaced)
    count = settings.clusters or partitions.estimate(cuts)
    labels = partitions.numbered(tree.tops(count)[back])[np.argsort(back)]
    widths = partitions.silhouettes(partitions.cluster_sums(spaced, labels), labels)
    ids, (points, shares) = (labels[back] + 1).tolist(), spacing.plane(spaced)
    shown = tree.renumbered(back)
    return tree, {
        "clusters": dict(zip(names, ids, strict=True)),
        "count": count,
        "estimated": settings.clusters is None,
        "groups": list(_groups(tree, labels, widths, others, back)),
        "silhouette": round(float(widths.mean()), 6),
        "silhouettes": np.round(widths[back], 6).tolist(),
        "agreement": partitions.agreement(ids, [document.author for document in blind[back]]),
        "cuts": cuts,
        "newick": shown.newick(names),
        "tree": {"kind": settings.tree, **shown.plain()},
        "replicates": len(others),
        "deals": deals,
        "consensus": majority and {"newick": majority.newick(names), **majority.plain()},
        "map": {"points": np.round(points[back], 6).tolist(), "shares": shares.round(4).tolist()},
    }


def _resampling(asked: int | None, method: Method, batch: Batch) -> tuple[int, int]:
    """The replicates and the deals. Only the default is held to a cost."""
    if asked and batch.tabled:
        raise InputError(
            "`bootstrap` resamples the texts, which a table of frequencies does not hold. Leave it "
            "out, and test the branches over several word counts: L = [100, 200, 300].",
            "bootstrap",
        )
    if asked is not None:
        return asked, -(-asked // bootstrap.PER_DEAL)
    if len(batch) > RESAMPLED_TEXTS or batch.tabled:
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
