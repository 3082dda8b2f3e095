"""Principal components of a method's features, with each feature's loadings."""

from typing import Any

import numpy as np

from forensics_core import Batch, FittedView, Floats, Ints, Measure, Method
from forensics_plugins.tasks.cluster.scaling import leading
from forensics_plugins.tasks.features.frequencies import named_features, z_scores


def principal(method: Method, texts: Batch, kind: str | None, back: Ints) -> dict[str, Any] | None:
    """Unasked, only where the method's distances rest on one table of features."""
    view, *others = method.unlabelled_views
    tabular = not others and FittedView.of(view, texts).measure.overrides(Measure, "vectors")
    if kind == "none" or not (kind or tabular):
        return None
    features, kind = named_features(method.name, view, texts), kind or "correlation"
    values = np.asarray(features.values, np.float64)
    scores = z_scores(values, values.mean(axis=0), values.std(axis=0))
    if min(scores.shape) < 2 or not scores.any():
        return None
    centred = scores if kind == "correlation" else values - values.mean(axis=0)
    points = _projected(centred)
    deviations = points.std(axis=0)
    loadings = scores.T @ z_scores(points, np.zeros(2), deviations) / len(texts)
    signs = np.where(loadings[np.abs(loadings).round(9).argmax(axis=0), [0, 1]] < 0, -1, 1)
    return {
        "kind": kind,
        "points": np.round(points[back] * signs, 6).tolist(),
        "shares": np.round(deviations**2 / centred.var(axis=0).sum(), 4).tolist(),
        "features": list(features.names),
        "loadings": np.round(loadings * signs, 6).tolist(),
    }


def _projected(centred: Floats) -> Floats:
    """The texts on the first two components, from the smaller of the two products."""
    by_text = len(centred) <= centred.shape[1]
    values, vectors = leading(centred @ centred.T if by_text else centred.T @ centred, 2)
    points = vectors * np.sqrt(values) if by_text else centred @ vectors
    return np.asarray(points * (values > 1e-12 * values[0]))
