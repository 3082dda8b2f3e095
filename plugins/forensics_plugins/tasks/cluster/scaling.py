"""Distances made fit for clustering, and laid out on a plane."""

import numpy as np

from forensics_core import Floats, moments, spread

FEW = 8
"""Among this many texts, ranks and the distances themselves count equally."""
ROWS = 256
"""Ranked in one unit of work."""


def tidied(distances: Floats) -> Floats:
    """With no distance below zero, and zero from each text to itself."""
    tidy = distances.copy()
    np.fill_diagonal(tidy, 0)
    tidy -= min(tidy.min(), 0)
    np.fill_diagonal(tidy, 0)
    return tidy


def centred(squares: Floats) -> Floats:
    """The inner products, about their centre, of points that are these squared distances apart."""
    means = squares.mean(axis=0)
    products: Floats = means - means.mean() - squares
    products += means[:, None]
    products /= 2
    return products


def adjusted(distances: Floats) -> Floats:
    """How far down each other's list of neighbours two texts stand.

    A short or unusual text is far from everything, and a tight group is tight for reasons other
    than its author. Ranks see neither. But among few texts ranks are coarse and hide a stranger,
    so there the distances keep a share.
    """
    tidy = tidied(distances)
    spaced = _mutual_ranks(centred(tidy))
    mean, deviation = moments(tidy)
    if deviation <= 1e-6 * mean:  # All equally far apart: any ranking would be made up.
        return tidy
    share = (FEW / len(tidy)) ** 2
    np.fill_diagonal(tidy, mean)
    tidy -= tidy.min()
    tidy *= share * (moments(spaced)[1] or 1) / deviation
    spaced += tidy
    spaced /= 1 + share
    np.fill_diagonal(spaced, 0)
    # Ward's method squares its distances.
    return np.sqrt(spaced, out=spaced)


def _mutual_ranks(products: Floats) -> Floats:
    """The mean of log(1 + rank) in both directions, by the angle between texts at the centre."""
    # Where distances fit no geometry, a text's squared length can come out near or below zero.
    squares = products.diagonal()
    products /= np.sqrt(np.maximum(squares, 0.05 * squares.mean() + 1e-30))
    np.fill_diagonal(products, np.inf)
    logs = np.log1p(np.arange(len(products)))[None] / 2

    def rank(rows: Floats) -> None:
        np.put_along_axis(rows, np.argsort(-rows), logs, axis=1)

    list(spread(rank, [products[top : top + ROWS] for top in range(0, len(products), ROWS)]))
    return products + products.T


def leading(products: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues, in falling order, and their vectors."""
    if len(products) <= 200:
        values, vectors = np.linalg.eigh(products)
    else:
        from scipy.sparse.linalg import eigsh

        start = np.random.default_rng(0).normal(size=len(products))
        values, vectors = eigsh(products, count, which="LA", v0=start, tol=1e-10)
    return np.maximum(values[::-1][:count], 0), vectors[:, ::-1][:, :count]


def plane(distances: Floats) -> tuple[Floats, Floats]:
    """Classical scaling: two coordinates for each text, and each axis's share of the variance."""
    products = centred(distances**2)
    if not products.any():
        return np.zeros((len(products), 2)), np.zeros(2)
    values, vectors = leading(products, 2)
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), [0, 1]])
    return vectors * np.sqrt(values), values / max(products.trace(), values.sum())
