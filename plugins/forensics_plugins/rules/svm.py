"""Support vector machines on the kernel of any distance, one for each pair of authors."""

import warnings
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import Floats, Ints, Known, Model, Rule

CELLS = 1 << 22
"""Margins held at once while scoring."""


@dataclass(frozen=True)
class Svm(Rule):
    """Support vector machines; a score is the margin over the author's closest rival.

    `C` is the price of a known text inside a margin. Authors weigh the same, however many
    texts they have.
    """

    C: Annotated[float, Field(gt=0, le=1e4)] = 20.0
    symmetric = True

    def fit(self, known: Known) -> Model:
        from sklearn.svm import SVC

        present = np.unique(known.labels)
        if len(present) < 2:
            nothing = np.zeros(0, np.int64)
            return _Duels(known, present, [nothing], [np.zeros((0, 1))], np.zeros((1, 1)))
        machine = SVC(C=self.C, kernel="precomputed", class_weight="balanced", tol=1e-5)
        with warnings.catch_warnings():
            # With one text for each author, scikit-learn suspects a regression problem.
            warnings.filterwarnings("ignore", "The number of unique classes")
            machine.fit(known.kernel(known.distances()), known.labels)
        # For two classes alone, scikit-learn turns the signs to favour the second.
        sign = -1 if len(present) == 2 else 1
        cuts = np.cumsum(machine.n_support_)[:-1]
        # A support vector has a coefficient for each rival, signed for the earlier of the two.
        own = np.split(np.abs(machine.dual_coef_).T, cuts, axis=0)
        pulls = [np.insert(some, author, 0, axis=1) for author, some in enumerate(own)]
        offsets = np.zeros((len(present), len(present)))
        offsets[np.triu_indices(len(present), 1)] = sign * machine.intercept_
        offsets -= offsets.T.copy()
        np.fill_diagonal(offsets, np.inf)
        return _Duels(known, present, np.split(machine.support_, cuts), pulls, offsets)


@dataclass(frozen=True, eq=False)
class _Duels(Model):
    known: Known
    present: Ints
    supports: list[Ints]
    """For each author in `present`, the texts that are support vectors."""
    pulls: list[Floats]
    """Their coefficients against each rival."""
    offsets: Floats

    def score(self, distances: Floats) -> Floats:
        scores = np.full((len(distances), self.known.authors), -np.inf)
        step = max(CELLS // self.offsets.size, 1)
        for start in range(0, len(distances), step):
            rows = slice(start, start + step)
            scores[rows, self.present] = self._margins(distances[rows]).min(axis=2)
        return scores

    def weights(self, distances: Floats, author: int) -> Floats:
        """Those of the machine that sets the author against their closest rival."""
        weights = np.zeros(len(distances))
        if author in self.present:
            own = int(np.searchsorted(self.present, author))
            rival = self._margins(distances[None])[0, own].argmin()
            weights[self.supports[own]] = self.pulls[own][:, rival]
            weights[self.supports[rival]] = -self.pulls[rival][:, own]
        return weights / (self.known.scale if weights.any() else 1)

    def _margins(self, distances: Floats) -> Floats:
        """Rows × authors × rivals: how far on the author's side each row lies."""
        sides = zip(self.supports, self.pulls, strict=True)
        pulled = np.stack([self.known.kernel(distances[:, t]) @ pull for t, pull in sides], axis=1)
        margins: Floats = pulled - pulled.transpose(0, 2, 1) + self.offsets
        return margins
