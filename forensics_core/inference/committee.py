"""For a rule that needs the distances among more texts than one matrix may hold.

The texts are dealt into shares that each look like the whole, the rule is fitted to each share,
and the scores are averaged: divide and conquer, as is usual for kernel methods.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forensics_core.arrays import Floats, Ints, turns
from forensics_core.inference.folds import members
from forensics_core.protocols import Known, Model

SIZE = 1000
"""About how many texts a share holds."""
HAND = 2
"""An author's texts are dealt this many at a time, so that one can validate another."""


def shares_of(known: Known) -> list[Ints]:
    drawn = known.drawn()
    ranks = np.argsort(drawn)
    firsts = np.full(known.authors, len(known))
    np.minimum.at(firsts, known.labels, ranks)
    order = np.lexsort((ranks, firsts[known.labels]))
    hands = np.cumsum(turns(known.labels[order]) % HAND == 0)
    return [np.sort(order[share]) for share in members(hands % -(-len(known) // SIZE))]


@dataclass(frozen=True)
class Member:
    """A model whose columns stand for the authors `met`."""

    model: Model
    met: Ints


@dataclass(frozen=True, eq=False)
class Committee(Model):
    """An author's score is the mean of those from the members that have met the author."""

    members: Sequence[Member]
    authors: int

    def score(self, distances: Floats) -> Floats:
        totals, counts = np.zeros((2, distances.shape[1], self.authors))
        for member in self.members:
            scores = member.model.score(distances)
            finite = np.isfinite(scores)
            totals[:, member.met] += np.where(finite, scores, 0)
            counts[:, member.met] += finite
        return np.where(counts > 0, totals / np.maximum(counts, 1), -np.inf)

    def without(self, texts: Ints) -> Model | None:
        fewer = []
        for member in self.members:
            if (model := member.model.without(texts)) is None:
                return None
            fewer.append(Member(model, member.met))
        return Committee(fewer, self.authors)

    def weights(self, distances: Floats, author: int) -> Floats | None:
        each = [
            member.model.weights(distances, int(np.searchsorted(member.met, author)))
            for member in self.members
            if author in member.met
        ]
        found = [weights for weights in each if weights is not None]
        return np.mean(found, axis=0) if len(found) == len(each) else None
