"""Finds the voices of one text, from the distances among its consecutive blocks of words.

The text is first cut wherever its blocks change at all, which chapters do too. The parts, next
to each other or not, are then joined until every two that remain stand clearly apart.

The contrast of two parts is their energy distance, 2 d(A, B) - d(A, A) - d(B, B) with d the mean
distance between different blocks, over the spread of distances within parts. It has no unit,
does not grow with the length of the text, and ignores a block that is far from everything.
"""

from dataclasses import dataclass

import numpy as np

from forensics_core import Floats, Ints
from forensics_plugins.tasks.cluster.partitions import cluster_sums, folded, merged, numbered

CUT = 3.0
"""What a first cut must gain, in spreads of the distances."""
SHORTEST = 4
"""Blocks in a part: fewer have no spread."""
LUCK = 4.0
"""Parts of m and n blocks have their contrast divided by 1 + LUCK (1/m + 1/n): scenes are short."""
NEAREST = 3.0
"""No two blocks count as nearer than this many spreads: that much likeness is a shared topic."""


@dataclass(frozen=True, eq=False)
class Voices:
    labels: Ints
    """For each block; voice 0 has the most."""
    contrast: float | None
    """Between the two nearest voices; with one, between the last two parts that were joined."""
    strangeness: Floats
    """For each block, how much farther it is from voice 0 than that voice's own, in spreads."""
    tested: bool
    """Whether the text has room for two parts."""


def residuals(distances: Floats) -> Floats:
    """Each distance less what its two blocks' usual distances predict (Székely and Rizzo)."""
    left = distances.copy()
    np.fill_diagonal(left, 0)
    usual = left.sum(axis=0) / max(len(left) - 2, 1)
    left -= usual[:, None] + usual - usual.sum() / max(len(left) - 1, 1)
    np.fill_diagonal(left, 0)
    return left


def voices(left: Floats, shortest: int, needed: float, count: int | None = None) -> Voices:
    """From `residuals`: voices with the contrast that is `needed`, or else `count` of them."""
    shortest = max(shortest, SHORTEST)
    if len(left) < 2 * shortest:
        return Voices(np.zeros(len(left), np.int64), None, np.zeros(len(left)), tested=False)
    left = residuals(np.maximum(left, -NEAREST * left.std()))
    parts, contrast = _Parts(left, _cuts(left, shortest, count or 1)), None
    while len(parts.sizes) > 1:
        contrasts = parts.contrasts()
        first, second = sorted(divmod(int(contrasts.argmin()), len(contrasts)))
        contrast = float(contrasts[first, second])
        if len(contrasts) <= count if count else contrast >= needed:
            break
        parts.join(first, second)
    labels = numbered(parts.labels)
    by_size = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    labels = by_size[labels]
    main = labels == 0
    far = left[main].sum(axis=0) / np.maximum(main.sum() - main, 1)
    # Each row of residuals sums to zero, so nearness to the rest is the other half of the contrast.
    far -= left[~main].sum(axis=0) / np.maximum((~main).sum() - ~main, 1)
    return Voices(labels, contrast, (far - far[main].mean()) / parts.spread(), tested=True)


def _cuts(left: Floats, shortest: int, fewest: int) -> Ints:
    """Each block's part, in the division whose parts are most alike within, less a fee for each."""
    blocks = len(left)
    best, starts, within = np.full(blocks + 1, np.inf), np.zeros(blocks + 1, np.int64), 0 * left[0]
    best[0], fee = 0, CUT * left.std() + 1e-9
    for end in range(1, blocks + 1):
        within[:end] += 2 * left[end - 1, end - 1 :: -1].cumsum()[::-1]
        if (room := end - shortest + 1) > 0:
            costs = best[:room] + within[:room] / (end - np.arange(room)) + fee
            starts[end], best[end] = costs.argmin(), costs.min()
    opens, end = np.zeros(blocks, np.int64), blocks
    while end := int(starts[end]):
        opens[end] = 1
    if opens.sum() + 1 < fewest:
        opens[:] = 0
        opens[shortest : blocks - shortest + 1 : shortest] = 1
    return opens.cumsum()


class _Parts:
    """The sums that contrasts need, kept up as parts are joined."""

    def __init__(self, left: Floats, labels: Ints) -> None:
        self.labels, self.sizes = labels, np.bincount(labels)
        self._rows = cluster_sums(left, labels)
        self._sums = cluster_sums(self._rows.T, labels)
        self._squares = cluster_sums(cluster_sums(left**2, labels).T, labels)

    def spread(self) -> float:
        """The standard deviation of the `residuals` of each part by itself, pooled."""
        sizes, own = self.sizes, self._rows[self.labels, np.arange(len(self.labels))]
        squares = (
            self._squares.diagonal()
            - 2 * np.bincount(self.labels, own**2) / (sizes - 2)
            + self._sums.diagonal() ** 2 / ((sizes - 1) * (sizes - 2))
        )
        return float(np.sqrt(max(squares.sum() / (sizes * (sizes - 3)).sum(), 1e-12)))

    def contrasts(self) -> Floats:
        sizes = self.sizes
        within = self._sums.diagonal() / (sizes * (sizes - 1))
        energy = 2 * self._sums / np.outer(sizes, sizes) - within[:, None] - within
        found: Floats = energy / self.spread() / (1 + LUCK * (1 / sizes[:, None] + 1 / sizes))
        np.fill_diagonal(found, np.inf)
        return found

    def join(self, kept: int, gone: int) -> None:
        self.labels = merged(self.labels, kept, gone)
        self.sizes, self._rows = np.bincount(self.labels), folded(self._rows, kept, gone)
        self._sums, self._squares = (
            folded(folded(sums, kept, gone).T, kept, gone) for sums in (self._sums, self._squares)
        )
