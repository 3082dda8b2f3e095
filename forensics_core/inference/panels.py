"""A rule fitted in panels of authors, where the known texts are too many for one matrix."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from forensics_core.arrays import Floats, Ints
from forensics_core.inference.folds import members
from forensics_core.protocols import Model

SIZE = 500
"""About how many texts a panel holds."""
TOGETHER = 64
"""An author with up to this many texts is never split between panels."""
SAMPLE = 3000
"""Texts that show which authors are alike."""
GUESTS, EACH = 150, 3
"""Texts by absent authors that join each panel, so that all meet much the same rivals."""
GOLDEN = (5**0.5 - 1) / 2
"""Any run of its multiples falls evenly between 0 and 1."""


def dealt(labels: Ints, among: Callable[[Ints], Floats]) -> list[tuple[Ints, Ints]]:
    """For each panel, its texts and the authors that it scores. Like authors sit together."""
    by_author = members(labels)
    turns = np.empty(len(labels), np.int64)
    for texts in by_author:
        turns[texts] = np.arange(len(texts))
    sample = np.lexsort((labels, turns))[:SAMPLE]  # Every author's first text, then the second...
    seating = _seating(labels, sample, among)
    # Guests come from all round the table: a panel can only reject the kinds of text it has met.
    scattered = np.argsort(np.arange(len(seating)) * GOLDEN % 1)
    queue = np.concatenate([by_author[seating[seat]] for seat in scattered])
    queue = queue[np.argsort(turns[queue] // EACH, kind="stable")]
    most, hands = max(SIZE // len(by_author), TOGETHER), []
    for texts in (by_author[author] for author in seating):
        count = -(-len(texts) // most)
        hands += [
            ((at + 0.5) / count, hand) for at, hand in enumerate(np.array_split(texts, count))
        ]
    ordered = [hand for _, hand in sorted(hands, key=lambda pair: pair[0])]
    ends, found = np.cumsum(list(map(len, ordered))), []
    for panel in members((ends - 1) * -(-len(labels) // SIZE) // len(labels)):
        texts = np.concatenate([ordered[hand] for hand in panel])
        authors = np.unique(labels[texts])
        guests = queue[~np.isin(labels[queue], authors)][:GUESTS]
        found.append((np.union1d(texts, guests), authors))
    return found


def _seating(labels: Ints, sample: Ints, among: Callable[[Ints], Floats]) -> list[int]:
    """The authors, as numbered among those present, each beside those hardest to tell from them."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    present = np.unique(labels)
    sampled, whose = np.unique(labels[sample], return_inverse=True)
    if not 2 < len(sampled) == len(present):
        return list(range(len(present)))
    shares = np.eye(len(sampled))[whose] / np.bincount(whose)
    block = among(sample)
    likeness = block.mean(axis=0) + block.mean(axis=1)[:, None] - block
    np.fill_diagonal(likeness, np.median(likeness))
    means = shares.T @ likeness @ shares
    apart = (means.max() - means)[np.triu_indices(len(means), 1)]
    return list(leaves_list(linkage(apart, "average")))


@dataclass(frozen=True)
class Panel:
    """A model whose columns stand for the authors `met`, of whom it speaks for `own`."""

    model: Model
    met: Ints
    own: Ints

    def score(self, distances: Floats) -> Floats:
        return self.model.score(distances)[:, np.searchsorted(self.met, self.own)]


@dataclass(frozen=True, eq=False)
class Panels(Model):
    """An author's score is the mean of those from the panels that speak for the author."""

    panels: Sequence[Panel]
    authors: int

    def score(self, distances: Floats) -> Floats:
        totals, counts = np.zeros((2, distances.shape[1], self.authors))
        for panel in self.panels:
            scores = panel.score(distances)
            finite = np.isfinite(scores)
            totals[:, panel.own] += np.where(finite, scores, 0)
            counts[:, panel.own] += finite
        return np.where(counts > 0, totals / np.maximum(counts, 1), -np.inf)

    def without(self, texts: Ints) -> Model | None:
        panels = []
        for panel in self.panels:
            if (model := panel.model.without(texts)) is None:
                return None
            panels.append(Panel(model, panel.met, panel.own))
        return Panels(panels, self.authors)

    def weights(self, distances: Floats, author: int) -> Floats | None:
        each = [
            panel.model.weights(distances, int(np.searchsorted(panel.met, author)))
            for panel in self.panels
            if author in panel.own
        ]
        found = [weights for weights in each if weights is not None]
        return np.mean(found, axis=0) if len(found) == len(each) else None
