"""Ridge from a sample of the kernel's rows, in time and memory that grow in step with the texts.

The rows of a few texts, the landmarks, span the directions in which the known texts vary most.
Each author's column of ones and zeros is regressed on those rows, as in Nyström's method. What
that leaves unexplained lies in the many slight directions, where the kernel is close to its
diagonal. So each text's residual, divided by that diagonal, is added to its coefficient: one step
of iterative refinement. A questioned text thus meets every known text, not the landmarks alone.

The landmarks are also the held-out texts, a quarter at a time, since their rows are at hand.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from forensics_core import Floats, Ints, Known, Model
from forensics_plugins.rules.ridge_exact import factorised
from forensics_plugins.rules.ridge_standards import standards

DAMPING = 7
"""The regression takes half of a direction whose squared eigenvalue is this many diagonals'."""
TRUSTED = 200
"""Few landmarks make a noisy regression. With this many, the residuals count double."""
FOLDS, TRIALS = 4, 400
"""No further fold is held out once there are this many trials."""
POOLED = 30
"""The spread pooled over all authors counts as this many trials in each author's own."""
HALVED = 1 << 24
"""More distances from landmarks than this are kept in half precision."""
CELLS = 1 << 21
"""Up to this many coefficients are written out. More are applied as their factors."""


def fit(known: Known, penalty: float, landmarks: Ints) -> Model:
    rows = known.distances_from(landmarks)
    own = float(rows[np.arange(len(landmarks)), landmarks].mean())
    # A text's likeness to itself and its copies is no direction that the texts share.
    related = np.nonzero(known.groups[landmarks][:, None] == known.groups)

    def centre(axis: int) -> Floats:
        rows[related] = 0
        counts = rows.shape[axis] - np.bincount(related[1 - axis], None, rows.shape[1 - axis])
        means: Floats = rows.sum(axis=axis, dtype=np.float64) / np.maximum(counts, 1)
        np.subtract(rows, np.expand_dims(means, axis).astype(rows.dtype), out=rows)
        return means

    level, usual = float(centre(1).mean()), centre(0)
    scale = abs(level) or 1.0
    rows[related] = 0
    rows *= -1 / scale
    diagonal = abs(level - own) / scale * len(rows) / (len(rows) + TRUSTED) + penalty
    columns = np.ascontiguousarray(rows.T, np.float16 if rows.size > HALVED else rows.dtype)
    kernel = _Kernel(landmarks, columns, usual, scale, diagonal)
    zero, nobody = np.zeros(1, rows.dtype), np.zeros(0, np.int64)
    whole = _summed(known, kernel, np.arange(len(known)), _Sums(zero, zero, nobody), np.add)
    return _Regression(known, kernel, whole, nobody)


@dataclass(frozen=True, eq=False)
class _Kernel:
    """All that does not depend on the labels."""

    landmarks: Ints
    columns: Floats
    """Texts × landmarks, centred."""
    usual: Floats
    """By how much each text is further from the landmarks than the average text is."""
    scale: float
    diagonal: float

    def strips(self, texts: Ints) -> Iterator[tuple[Ints, Floats]]:
        """A few of these texts at a time, with their rows in a precision to compute in."""
        precision = np.promote_types(self.columns.dtype, np.float32)
        for some in np.array_split(texts, len(texts) * len(self.landmarks) // (4 * CELLS) + 1):
            yield some, self.columns[some].astype(precision, copy=False)


@dataclass(frozen=True, eq=False)
class _Sums:
    """Over the kept texts: the products of the kernel's columns, and each author's totals."""

    gram: Floats
    by_author: Floats
    kept: Ints


@dataclass(frozen=True, eq=False)
class _Solution:
    used: Ints
    """The landmarks that are kept."""
    slopes: Floats
    """Of each author's column on theirs: used × authors."""
    factors: Floats
    offsets: Floats
    """A score is the raw score times the author's factor, plus the offset."""
    tried: Ints
    held_out: Floats


@dataclass(frozen=True, eq=False)
class _Regression(Model):
    known: Known
    kernel: _Kernel
    whole: _Sums
    removed: Ints

    def score(self, distances: Floats) -> Floats:
        kernel, solution, kept, raw = self.kernel, self._solution, self._kept, []
        for part in np.array_split(distances, distances.size // (4 * CELLS) + 1):
            near = kernel.usual - part
            if len(self.known) * self.known.authors <= CELLS:
                raw.append(near @ self._written_out)
                continue
            near -= near[:, kept].mean(axis=1, keepdims=True)
            along = kernel.diagonal * near[:, kernel.landmarks]
            totals = np.zeros((self.known.authors, len(part)))
            for texts, strip in kernel.strips(kept):
                along -= (own := near[:, texts]).astype(strip.dtype) @ strip
                totals += _by_author(self.known.labels[texts], self.known.authors) @ own.T
            raw.append(totals.T + along[:, solution.used] @ solution.slopes)
        return np.asarray(np.concatenate(raw) * solution.factors + solution.offsets)

    def held_out_sample(self) -> tuple[Ints, Floats]:
        return self._solution.tried, self._solution.held_out

    def without(self, texts: Ints) -> Model:
        return replace(self, removed=np.union1d(self.removed, texts))

    def weights(self, distances: Floats, author: int) -> Floats:
        own = self._coefficients(slice(author, author + 1))[:, 0]
        return np.asarray(own * self._solution.factors[author])

    @cached_property
    def _kept(self) -> Ints:
        return np.delete(self.whole.kept, self.removed)

    @cached_property
    def _written_out(self) -> Floats:
        return self._coefficients(slice(None))

    def _coefficients(self, authors: slice) -> Floats:
        """Texts × some authors, times the diagonal."""
        kernel, solution = self.kernel, self._solution
        found = (self.known.labels[:, None] == np.arange(self.known.authors)[authors]) * 1.0
        slopes = np.zeros((len(kernel.landmarks), found.shape[1]), solution.slopes.dtype)
        slopes[solution.used] = solution.slopes[:, authors]
        for texts, strip in kernel.strips(self._kept):
            found[texts] -= strip @ slopes
        found[kernel.landmarks] += kernel.diagonal * slopes
        found -= found[self._kept].mean(axis=0)
        found[self.removed] = 0
        return np.asarray(found, np.float64)

    @cached_property
    def _solution(self) -> _Solution:
        known, kernel, kept = self.known, self.kernel, self._kept
        sums = self._less(self.whole, self.removed)
        used, slopes, _, products = self._regressed(sums)
        counts = np.bincount(known.labels[kept], None, known.authors)
        absent = np.where(counts > 0, 0, -np.inf)
        if np.count_nonzero(counts) < 2 or not len(used):  # No trial can be made.
            factors = (np.count_nonzero(counts) > 1) / (kernel.scale * np.maximum(counts, 1))
            return _Solution(used, slopes, factors, absent, used[:0], np.zeros((0, len(counts))))
        tried, raw = self._trials(sums, used)
        labels = known.labels[tried]
        alone = np.bincount(known.groups[kept])[known.groups[tried]] >= counts[labels]
        explained = np.einsum("la,la->a", products[used], slopes)
        lengths = np.maximum(counts * (1 - counts / len(kept)) - explained, 1e-9)
        mean, deviation = standards(raw, labels, alone, lengths, counts > 0, POOLED)
        factors, offsets = 1 / (deviation * kernel.scale), absent - mean / deviation
        return _Solution(used, slopes, factors, offsets, tried, raw / deviation + offsets)

    def _trials(self, sums: _Sums, used: Ints) -> tuple[Ints, Floats]:
        """Some landmarks, in order, and their raw scores from fits without their groups."""
        kernel, groups = self.kernel, self.known.groups
        own = groups[kernel.landmarks[used]]
        dealt = own[np.sort(np.unique(own, return_index=True)[1])]
        scores: dict[int, Floats] = {}
        for fold in np.array_split(dealt, min(FOLDS, len(dealt))):
            if len(scores) >= TRIALS:
                break
            fewer = self._less(sums, sums.kept[np.isin(groups[sums.kept], fold)])
            (others, slopes, gram, products), out = self._regressed(fewer), used[np.isin(own, fold)]
            centres = fewer.by_author[:, out].sum(axis=0) / max(len(fewer.kept), 1)
            near = kernel.columns[kernel.landmarks[others]][:, out] - centres
            raw = products[out] + (kernel.diagonal * near.T - gram[out][:, others]) @ slopes
            scores.update(zip(kernel.landmarks[out].tolist(), raw, strict=True))
        tried = sorted(scores)
        return np.array(tried), np.array([scores[text] for text in tried], np.float64)

    def _less(self, sums: _Sums, texts: Ints) -> _Sums:
        return _summed(self.known, self.kernel, texts, sums, np.subtract)

    def _regressed(self, sums: _Sums) -> tuple[Ints, Floats, Floats, Floats]:
        """The kept landmarks, their slopes, and the centred products with columns and targets."""
        from scipy.linalg import cho_solve

        kernel, known = self.kernel, self.known
        used = np.flatnonzero(np.isin(kernel.landmarks, sums.kept))
        counts = np.bincount(known.labels[sums.kept], None, known.authors).astype(sums.gram.dtype)
        totals = sums.by_author.sum(axis=0)
        centres = totals / max(len(sums.kept), 1)
        products = sums.by_author.T - np.outer(centres, counts)
        gram = sums.gram - np.outer(centres, totals)
        if not len(used):
            return used, products[used], gram, products
        damping = DAMPING * kernel.diagonal**2 * len(kernel.landmarks) / len(known)
        factor, _ = factorised(lambda: gram.take(used, axis=0).take(used, axis=1), damping)
        return used, cho_solve((factor, False), products[used], check_finite=False), gram, products


def _summed(known: Known, kernel: _Kernel, texts: Ints, start: _Sums, step: np.ufunc) -> _Sums:
    """With these texts added or taken away."""
    gram, by_author = start.gram, start.by_author
    for some, strip in kernel.strips(texts):
        gram = step(gram, strip.T @ strip)
        by_author = step(by_author, _by_author(known.labels[some], known.authors) @ strip)
    return _Sums(gram, by_author, np.setxor1d(start.kept, texts, True))


def _by_author(labels: Ints, authors: int) -> Any:
    """Authors × texts, sparse, with a one where the author wrote the text."""
    from scipy.sparse import csr_array

    ones = np.ones(len(labels), np.float32)
    return csr_array((ones, (labels, np.arange(len(labels)))), (authors, len(labels)))
