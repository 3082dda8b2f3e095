"""Kernel ridge regression, one column for each author, with an unpenalised intercept.

With H the inverse of the penalised kernel on the vectors that sum to zero, the coefficients are
H @ targets. Leaving out any set of texts is a correction to H of that set's rank, so scores of
held-out groups, and whole models without a fold, need no second inversion.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.linalg import lapack

from forensics_core import Floats, Ints, Known, Model, Rule

POOLED = 5
"""The spread pooled over all authors counts as this many texts in each author's own."""
UNSEEN = 0.1
"""One rival's texts do not show how rivals differ. So this share of the usual gap between own
and others' scores, divided by the number of rivals, is added to the spread."""


@dataclass(frozen=True)
class Ridge(Rule):
    """Kernel ridge regression; a score counts deviations above other authors' held-out texts."""

    penalty: Annotated[float, Field(ge=1e-6, le=1e6)] = 0.1
    symmetric = True

    def fit(self, known: Known) -> Model:
        distances = known.distances()
        usual = distances.mean(axis=0, dtype=np.float64)
        inverse = _inverse(distances, usual, known.scale, self.penalty)
        targets = (known.labels[:, None] == np.arange(known.authors)).astype(np.float64)
        # The intercept is `border @ targets`: the row that borders H in the full system.
        border = 1 / len(known) + inverse @ usual / known.scale
        return _Regression(known, inverse, border, inverse @ targets, np.zeros(0, np.int64))


def _inverse(distances: Floats, usual: Floats, scale: float, penalty: float) -> Floats:
    """H. The intercept absorbs whatever centring takes from the kernel."""

    def centred(shift: float) -> Floats:
        kernel = usual[:, None] - distances
        kernel += usual - usual.mean()
        kernel *= 1 / scale
        kernel.flat[:: len(kernel) + 1] += shift
        return kernel.T  # LAPACK's order, so that it works in place.

    factor, failed = lapack.dpotrf(centred(penalty), overwrite_a=True)
    if failed:
        # A distance that no Euclidean space can hold gives negative eigenvalues: outweigh them.
        penalty -= 2 * np.linalg.eigvalsh(centred(0))[0]
        factor, _ = lapack.dpotrf(centred(penalty), overwrite_a=True)
    inverse: Floats = lapack.dpotri(factor, overwrite_c=True)[0].T
    for top in range(0, len(inverse), 64):  # LAPACK fills one triangle and clears the other.
        strip = slice(top, top + 64)
        inverse[strip, strip] += np.tril(inverse[strip, strip], -1).T
        inverse[strip, strip.stop :] = inverse[strip.stop :, strip].T
    inverse -= 1 / (len(inverse) * penalty)
    return inverse


@dataclass(frozen=True, eq=False)
class _Solution:
    coefficients: Floats
    """On the distances: texts × authors."""
    offsets: Floats
    held_out: Floats


@dataclass(frozen=True, eq=False)
class _Regression(Model):
    known: Known
    inverse: Floats
    border: Floats
    alpha: Floats
    removed: Ints

    def score(self, distances: Floats) -> Floats:
        # In strips, or numpy would first copy single-precision distances whole into double.
        strips = np.array_split(distances, len(distances) // 256 + 1)
        solution = self._solution
        sums: Floats = np.concatenate([own @ solution.coefficients for own in strips])
        return solution.offsets - sums

    def held_out(self) -> Floats:
        return self._solution.held_out

    def without(self, texts: Ints) -> Model:
        return replace(self, removed=np.union1d(self.removed, texts))

    def weights(self, distances: Floats, author: int) -> Floats:
        return self._solution.coefficients[:, author]

    @cached_property
    def _solution(self) -> _Solution:
        known, removed = self.known, self.removed
        kept = np.delete(np.arange(len(known)), removed)
        labels = known.labels[kept]
        targets = (labels[:, None] == np.arange(known.authors)).astype(np.float64)
        present = targets.any(axis=0)
        held = np.full((len(known), known.authors), np.nan)
        if present.sum() < 2:
            held[kept] = offsets = np.where(present, 0, -np.inf)
            return _Solution(np.zeros_like(self.alpha), offsets, held)

        # Without the removed texts, H is H - lost @ lost.T.
        whiten = np.linalg.inv(np.linalg.cholesky(self.inverse[np.ix_(removed, removed)]))
        lost, change = (whiten @ self.inverse[removed]).T, whiten @ self.alpha[removed]
        alpha = (self.alpha - lost @ change) * present
        alpha[removed] = 0
        whole = np.bincount(known.labels, self.border, known.authors)
        intercept = whole - whiten @ self.border[removed] @ change

        raw = targets - self._errors(kept, alpha, lost)
        mean, deviation = _standards(raw, targets, known.groups[kept], alpha[kept])
        held[kept] = np.where(present, (raw - mean) / deviation, -np.inf)
        offsets = np.where(present, (intercept - mean) / deviation, -np.inf)
        return _Solution(alpha / (deviation * known.scale), offsets, held)

    def _errors(self, kept: Ints, alpha: Floats, lost: Floats) -> Floats:
        """Each text's targets less its prediction by a fit without the text's group."""
        errors = np.zeros_like(alpha)
        for places in _by_size(self.known.groups[kept]):
            texts = kept[places]
            own = lost[texts]
            blocks = self.inverse[texts[:, :, None], texts[:, None, :]]
            blocks -= own @ own.transpose(0, 2, 1)
            if texts.shape[1] == 1:
                errors[texts] = alpha[texts] / blocks
            elif texts.shape[1] < len(kept):  # The only group leaves nothing to fit on.
                errors[texts] = np.linalg.solve(blocks, alpha[texts])
        return errors[kept]


def _by_size(groups: Ints) -> Iterator[Ints]:
    """For each size of group, an array with a row of texts for each group of that size."""
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)[groups]
    for size in np.unique(sizes).tolist():
        yield order[sizes[order] == size].reshape(-1, size)


def _standards(held: Floats, targets: Floats, groups: Ints, alpha: Floats) -> tuple[Floats, Floats]:
    """The mean and deviation of each author's held-out scores on other authors' texts."""
    labels, counts, others = targets.argmax(axis=1), targets.sum(axis=0), 1 - targets
    present, trials = counts > 0, len(held) - counts
    alone = np.bincount(groups)[groups] >= counts[labels]
    # With an author's only group left out, the rivals split what that author would have scored.
    # No questioned text meets such a model, so it is taken back. It lies between the author's
    # share of the texts and what the other texts' scores leave of the author's total.
    usual, left = counts / len(held), 1 - (held * others).sum(axis=0) / np.maximum(counts, 1)
    held = held * (1 - alone * ((usual + np.clip(left, usual, 1)) / 2)[labels])[:, None]

    mean = (held * others).sum(axis=0) / trials
    squares = ((held - mean) ** 2 * others).sum(axis=0)
    # Noise in a score grows with the squared length of the author's direction in feature space.
    lengths = np.einsum("ij,ij->j", alpha, targets)
    pooled = (squares[present] / lengths[present]).sum() / max((trials[present] - 1).sum(), 1)
    variance = (squares + POOLED * pooled * lengths) / (trials - 1 + POOLED)
    gaps = (held[np.arange(len(held)), labels] - mean[labels])[~alone]
    unseen = UNSEEN * max(gaps.mean(), 0) / (present.sum() - 1) if len(gaps) else 0
    deviation = np.sqrt(variance + unseen**2)
    return mean, np.where(deviation > 1e-6, deviation, 1)
