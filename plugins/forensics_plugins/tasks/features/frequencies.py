"""A view's features by name: what its builder measures, or the frequencies of what it counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from forensics_core import Batch, Extractor, Features, FittedView, Floats, InputError, View


def gives(view: View, texts: Batch) -> str:
    registry = texts.pipeline.registry
    return str(registry.component("dictionary", view.dictionary.name).traits["gives"])


def named_features(method: str, view: View, known: Batch, *others: Batch) -> Features:
    """A row for each text. Counts are given per 100, for the entries that the measure uses."""
    batches: Sequence[Batch] = (known, *others)
    if gives(view, known) == "features":
        found = list(map(Extractor.of(view, known).features, batches))
        return Features(found[0].names, np.vstack([some.values for some in found]))
    if gives(view, known) != "dictionaries":
        raise InputError(
            f"The method '{method}' compares whole texts, and has no features to list. Choose one "
            "that counts or measures, such as delta, cng or kcm."
        )
    fitted = FittedView.of(view, known)
    keys = fitted.vectors(known[:1])[0]
    counts: list[Any] = [fitted.profiles(batch) for batch in batches]
    if not (isinstance(keys, np.ndarray) and keys.dtype == np.uint64):  # The measure's own names.
        own = np.vstack([fitted.vectors(batch)[1] for batch in batches])
        return Features(tuple(map(str, keys)), own)
    shares = [some.dense(keys) * 100 / np.maximum(some.totals, 1e-30)[:, None] for some in counts]
    return Features(tuple(counts[0].names(keys)), np.vstack(shares))


def z_scores(values: Floats, mean: Floats, deviation: Floats) -> Floats:
    """0 for a feature that does not vary."""
    return np.asarray((values - mean) / np.where(deviation > 1e-9 * abs(mean), deviation, np.inf))
