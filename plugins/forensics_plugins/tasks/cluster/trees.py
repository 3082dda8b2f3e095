"""Trees of texts: growing them from distances, cutting them, and writing them as Newick."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from forensics_core import Floats, Ints, printable

Kind = Literal["ward", "average", "nj"]


@dataclass(frozen=True, eq=False)
class Tree:
    """The first `leaves` nodes are the texts. A node comes before its parent; the root is last."""

    leaves: int
    parents: Ints
    """-1 for the root."""
    lengths: Floats
    """Of the branch above each node."""
    support: Floats | None = None
    """For each node, the share of resampled trees that have its branch."""

    @cached_property
    def children(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.parents]
        for node, parent in enumerate(self.parents[:-1].tolist()):
            found[parent].append(node)
        return found

    @cached_property
    def clades(self) -> list[int]:
        """Each node's leaves, as the bits of a number."""
        found = [1 << node if node < self.leaves else 0 for node in range(len(self.parents))]
        for node, parent in enumerate(self.parents[:-1].tolist()):
            found[parent] |= found[node]
        return found

    @cached_property
    def order(self) -> list[int]:
        """The leaves in an order in which no branches cross."""
        found, waiting = [], [len(self.parents) - 1]
        while waiting:
            if (node := waiting.pop()) < self.leaves:
                found.append(node)
            waiting.extend(reversed(self.children[node]))
        return found

    def tops(self, count: int) -> Ints:
        """For each leaf, the highest node above it once the last `count - 1` joins are undone."""
        kept = len(self.parents) - count + 1
        tops, parents = list(range(kept)), self.parents.tolist()
        for node in reversed(range(kept)):
            if 0 <= parents[node] < kept:
                tops[node] = tops[parents[node]]
        return np.array(tops[: self.leaves])

    def renumbered(self, sources: Ints) -> "Tree":
        """The same tree, with leaf `sources[i]` as leaf i."""
        nodes = np.append(sources, np.arange(self.leaves, len(self.parents)))
        support = None if self.support is None else self.support[nodes]
        return Tree(self.leaves, self.parents[nodes], self.lengths[nodes], support)

    def newick(self, names: Sequence[str]) -> str:
        """With branch lengths, and support in percent as the inner nodes' labels."""
        written = dict(enumerate(map(_label, names)))
        for node in range(self.leaves, len(self.parents)):
            parts = (f"{written.pop(c)}:{self.lengths[c]:.6g}" for c in self.children[node])
            written[node] = f"({','.join(parts)})"
            if self.support is not None and self.parents[node] >= 0:
                written[node] += f"{100 * self.support[node]:.0f}"
        return f"{written[len(self.parents) - 1]};"

    def plain(self) -> dict[str, Any]:
        return {
            "parents": self.parents.tolist(),
            "lengths": np.round(self.lengths, 6).tolist(),
            "support": None if self.support is None else np.round(self.support, 4).tolist(),
            "order": self.order,
        }


def grown(distances: Floats, kind: Kind) -> Tree:
    """A binary tree of two or more texts, with its joins in the order in which to cut them."""
    if kind == "nj":
        from forensics_plugins.tasks.cluster.neighbour_joining import joined

        return Tree(len(distances), *joined(distances))
    from scipy.cluster.hierarchy import linkage

    count = len(distances)
    joins = linkage(distances[~np.tri(count, dtype=np.bool_)], kind)
    parents = np.full(2 * count - 1, -1)
    parents[joins[:, :2].astype(np.int64)] = np.arange(count, 2 * count - 1)[:, None]
    # Halved, so that the path between two leaves is as long as the join that unites them is high.
    heights = np.append(np.zeros(count), joins[:, 2] / 2)
    return Tree(count, parents, np.maximum(heights[parents] - heights, 0))


def _label(name: str) -> str:
    """Quoted unless plain. Unquoted, an underscore would be read as a space."""
    name = printable(name)
    return name if re.fullmatch(r"[A-Za-z0-9./-]+", name) else "'" + name.replace("'", "''") + "'"
