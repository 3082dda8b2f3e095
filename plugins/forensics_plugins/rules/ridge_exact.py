"""Ridge from the distances among all the known texts.

With H the inverse of the penalised kernel on the vectors that sum to zero, the coefficients are
H @ targets. Leaving out any set of texts is a correction to H of that set's rank, so scores of
held-out groups, and whole models without a fold, need no second inversion.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forensics_core import Bools, Floats, Ints, Known, Model
from forensics_plugins.rules.ridge_standards import standards

POOLED = 5
"""The spread pooled over all authors counts as this many texts in each author's own."""
SMALL = 500
"""Up to this many texts, numpy is done before scipy's quicker routines would be imported."""
SINGLE = 0.005
"""From this penalty on, distances in single precision are also inverted in it."""


def fit(known: Known, penalty: float) -> Model:
    distances = known.distances()
    usual = distances.mean(axis=0, dtype=np.float64)
    precision = distances.dtype if penalty >= SINGLE else np.dtype(np.float64)

    def centred() -> Floats:
        """The intercept absorbs whatever centring takes. The constant has the eigenvalue 1."""
        kernel: Floats = np.subtract(usual.astype(precision)[:, None], distances, dtype=precision)
        kernel += (usual - usual.mean() + known.scale / len(known)).astype(precision)
        kernel *= 1 / known.scale
        return kernel

    factor, penalty = factorised(centred, penalty)
    inverse = _inverted(factor)
    inverse -= 1 / (len(known) * (1 + penalty))
    targets = (known.labels[:, None] == np.arange(known.authors)).astype(precision)
    # The intercept is `border @ targets`: the row that borders H in the full system.
    border = 1 / len(known) + inverse @ ((usual - usual.mean()) / known.scale).astype(precision)
    alpha = (inverse @ targets).astype(np.float64)
    return _Regression(known, inverse, border, alpha, np.zeros(0, np.int64))


def factorised(matrix: Callable[[], Floats], penalty: float) -> tuple[Floats, float]:
    """The upper Cholesky factor of a matrix with a penalty on its diagonal, and the penalty."""
    while True:
        own = matrix().T  # LAPACK's order, so that it works in place.
        own.flat[:: len(own) + 1] += penalty
        with suppress(np.linalg.LinAlgError):
            if len(own) <= SMALL:
                return np.linalg.cholesky(own).T, penalty
            from scipy.linalg import cho_factor

            return cho_factor(own, overwrite_a=True, check_finite=False)[0], penalty
        # A distance that no Euclidean space can hold gives negative eigenvalues: outweigh them.
        penalty += 2 * max(-float(np.linalg.eigvalsh(matrix())[0]), penalty / 2)


def _inverted(factor: Floats) -> Floats:
    if len(factor) <= SMALL:
        half = np.linalg.inv(factor)
        return half @ half.T
    from scipy.linalg import get_lapack_funcs

    inverse: Floats = get_lapack_funcs("potri", (factor,))(factor, overwrite_c=True)[0].T
    for top in range(0, len(inverse), 64):  # LAPACK fills one triangle.
        strip = slice(top, top + 64)
        corner = inverse[strip, strip]
        corner[:] = np.tril(corner) + np.tril(corner, -1).T
        inverse[strip, strip.stop :] = inverse[strip.stop :, strip].T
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
        rows = self.inverse[removed]
        whiten = np.linalg.inv(np.linalg.cholesky(rows[:, removed].astype(np.float64)))
        lost, change = rows.T @ whiten.T.astype(rows.dtype), whiten @ self.alpha[removed]
        alpha = (self.alpha - lost @ change.astype(rows.dtype)) * present
        alpha -= alpha[kept].mean(axis=0)  # Or rounding would count against every distance.
        alpha[removed] = 0
        whole = np.bincount(known.labels, self.border, known.authors)
        intercept = whole - whiten @ self.border[removed] @ change

        raw = targets - self._errors(kept, alpha, lost)
        groups, lengths = known.groups[kept], np.einsum("ij,ij->j", alpha[kept], targets)
        alone = np.bincount(groups)[groups] >= np.bincount(labels)[labels]
        fair = _deflated(raw, targets, alone)
        mean, deviation = standards(fair, labels, alone, lengths, present, POOLED)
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


def _deflated(held: Floats, targets: Floats, alone: Bools) -> Floats:
    """With an author's only group left out, the rivals split what that author would have scored.

    No questioned text meets such a model, so it is taken back. It lies between the author's
    share of the texts and what the other texts' scores leave of the author's total.
    """
    if not alone.any():
        return held
    counts = targets.sum(axis=0)
    usual, left = counts / len(held), 1 - (held * (1 - targets)).sum(axis=0) / np.maximum(counts, 1)
    lost = targets @ (usual + np.clip(left, usual, 1)) / 2
    return np.asarray(held * (1 - alone * lost)[:, None])
