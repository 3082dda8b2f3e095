"""The nearest-neighbour rule."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import Floats, Ints, Known, Model, Rule


@dataclass(frozen=True)
class Nearest(Rule):
    """The author of the nearest known text, or of most of the k nearest.

    With k = 1 an author's score is minus the distance to their nearest text. Otherwise it is
    their votes, plus up to half a vote for that text's nearness, which settles equal votes.
    Texts exactly as far as the k-th all vote, so the order of the texts plays no part.
    """

    k: Annotated[int, Field(ge=1)] = 1

    def fit(self, known: Known) -> Model:
        return _Neighbours(self.k, known.labels, known.authors, np.arange(len(known)))


@dataclass(frozen=True, eq=False)
class _Neighbours(Model):
    k: int
    labels: Ints
    authors: int
    texts: Ints

    def score(self, distances: Floats) -> Floats:
        texts = self.texts[np.argsort(self.labels[self.texts], kind="stable")]
        present, starts = np.unique(self.labels[texts], return_index=True)
        own = distances[:, texts]
        closeness = -np.minimum.reduceat(own, starts, axis=1)
        if (k := min(self.k, len(texts))) > 1:
            voters = own <= np.partition(own, k - 1, axis=1)[:, [k - 1]]
            best = closeness.max(axis=1, keepdims=True)
            span = best - closeness.min(axis=1, keepdims=True)
            nearness = 1 - (best - closeness) / np.where(span > 0, span, 1)
            closeness = np.add.reduceat(voters, starts, axis=1, dtype=np.float64) + nearness / 2
        scores = np.full((len(distances), self.authors), -np.inf)
        scores[:, present] = closeness
        return scores

    def without(self, texts: Ints) -> Model:
        return _Neighbours(self.k, self.labels, self.authors, np.setdiff1d(self.texts, texts))

    def weights(self, distances: Floats, author: int) -> Floats:
        """The author's nearest text, also where several vote."""
        own = self.texts[self.labels[self.texts] == author]
        weights = np.zeros(len(distances))
        weights[own[distances[own].argmin()]] = 1
        return weights
