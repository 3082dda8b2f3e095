"""Scores as the `answers[]` of `results.json`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.inference.classifier import ranking

Answer = dict[str, Any]


def answers(
    names: Sequence[str], authors: Sequence[str], scores: Floats, reasons: Sequence[str | None]
) -> list[Answer]:
    """One answer for each row of scores. A reason declines it. `scores` lists the best first."""
    order = ranking(scores)
    ranked = np.take_along_axis(scores, order, axis=1)
    counts = np.isfinite(ranked).sum(axis=1).tolist()
    ranks = np.array(authors, object)[order].tolist()
    found = []
    for name, reason, who, values, count in zip(
        names, reasons, ranks, np.round(ranked, 6).tolist(), counts, strict=True
    ):
        found.append(
            {
                "document": name,
                "best": who[0],
                "author": None if reason else who[0],
                "reason": reason,
                "margin": round(values[0] - values[1], 6) if count > 1 else None,
                "scores": dict(zip(who[:count], values[:count], strict=True)),
            }
        )
    return found
