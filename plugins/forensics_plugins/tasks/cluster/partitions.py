"""Flat clusters: how many a tree holds, how well they stand apart, and how they match labels."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from forensics_core import Floats, Ints, moments
from forensics_plugins.tasks.cluster.trees import Tree

MOST = 200
"""Clusters that an estimate may give."""


def numbered(labels: Ints) -> Ints:
    """The same clusters, numbered from 0 in the order in which they first appear."""
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[inverse]


def cluster_sums(distances: Floats, labels: Ints) -> Floats:
    """For each cluster (row), the sum of its members' distances to each text."""
    return np.stack([distances[labels == label].sum(axis=0) for label in range(labels.max() + 1)])


def silhouettes(sums: Floats, labels: Ints) -> Floats:
    """Rousseeuw's width of each text: 1 if it is far nearer its own cluster than any other."""
    texts, sizes = np.arange(len(labels)), np.bincount(labels)
    if len(sizes) < 2:
        return np.zeros(len(labels))
    own, means = sums[labels, texts] / np.maximum(sizes[labels] - 1, 1), sums / sizes[:, None]
    means[labels, texts] = np.inf
    other = means.min(axis=0)
    return np.where(sizes[labels] > 1, (other - own) / np.maximum(np.maximum(own, other), 1e-12), 0)


def cuts(tree: Tree, distances: Floats) -> list[dict[str, Any]]:
    """For each number of clusters from 2, the mean silhouette and the correlation of that cut."""
    most, found, usual = min(tree.leaves - 1, MOST), [], moments(distances)
    tops = tree.tops(most)
    nodes, labels = list(dict.fromkeys(tops.tolist())), numbered(tops)
    sums = cluster_sums(distances, labels)
    for count in range(most, 1, -1):
        width, fit = float(silhouettes(sums, labels).mean()), _correlation(sums, labels, *usual)
        found.append({"count": count, "silhouette": round(width, 6), "correlation": round(fit, 6)})
        join = len(tree.parents) - count + 1
        kept, gone = sorted(map(nodes.index, tree.children[join]))
        sums, labels, nodes[kept] = folded(sums, kept, gone), merged(labels, kept, gone), join
        del nodes[gone]
    return found[::-1]


def estimate(options: Sequence[dict[str, Any]]) -> int:
    """The best of `cuts`. The correlation alone gives too few clusters, silhouettes too many."""
    scores = {c["count"]: max(c["silhouette"], 0) ** 0.25 * c["correlation"] for c in options}
    return int(max({1: 0.0, **scores}.items(), key=lambda scored: scored[1])[0])


def folded(sums: Floats, kept: int, gone: int) -> Floats:
    """The rows, with a later one added to an earlier one. The array given is spent."""
    sums[kept] += sums[gone]
    return np.delete(sums, gone, axis=0)


def merged(labels: Ints, kept: int, gone: int) -> Ints:
    """The labels that go with `folded` rows."""
    return np.where(labels == gone, kept, labels - (labels > gone))


def _correlation(sums: Floats, labels: Ints, mean: float, deviation: float) -> float:
    """Over pairs of texts, between their distance and their being in different clusters."""
    sizes, texts = np.bincount(labels), len(labels)
    within = int((sizes * (sizes - 1)).sum())
    nearer = mean - sums[labels, np.arange(texts)].sum() / within
    odds = within / (texts * (texts - 1) - within)
    return float(nearer / deviation * np.sqrt(odds)) if deviation > 1e-6 * mean else 0.0


def recovery(labels: Ints, others: Ints) -> Floats:
    """For each cluster, its Jaccard index with the most similar one of another partition."""
    others = numbered(others)
    shared = np.zeros((labels.max() + 1, others.max() + 1))
    np.add.at(shared, (labels, others), 1)
    best: Floats = (shared / (shared.sum(1, keepdims=True) + shared.sum(0) - shared)).max(axis=1)
    return best


def adjusted_rand(first: Sequence[Any], second: Sequence[Any]) -> float:
    """Hubert and Arabie's index: 1 for the same partition, about 0 for unrelated ones."""

    def pairs(labels: Sequence[Any]) -> int:
        return sum(size * (size - 1) // 2 for size in Counter(labels).values())

    both, one, other = pairs(list(zip(first, second, strict=True))), pairs(first), pairs(second)
    if both == one == other:
        return 1.0
    chance = one * other / (len(first) * (len(first) - 1) / 2)
    return (both - chance) / ((one + other) / 2 - chance)


def agreement(clusters: Sequence[int], labels: Sequence[str | None]) -> dict[str, Any] | None:
    """How the clusters match the labels, on the texts that have one."""
    pairs = [(c, label) for c, label in zip(clusters, labels, strict=True) if label is not None]
    if len({label for _, label in pairs}) < 2:
        return None
    commonest = {cluster: size for (cluster, _), size in reversed(Counter(pairs).most_common())}
    return {
        "labelled": len(pairs),
        "adjusted_rand": adjusted_rand(*zip(*pairs, strict=True)),
        "purity": sum(commonest.values()) / len(pairs),
    }
