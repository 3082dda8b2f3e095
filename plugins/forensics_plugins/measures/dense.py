"""The vector measures on named features, where every text has a value for each."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forensics_core import Features, Floats, Measure


@dataclass(frozen=True, eq=False)
class Dense(Measure):
    """One less the cosine, or the mean absolute difference, of `(values - centre) / scale`."""

    metric: Literal["cosine", "cityblock"]
    centre: Floats | float = 0.0
    scale: Floats | float = 1.0
    """Infinite for a feature that does not vary, which so counts for nothing."""
    symmetric = True

    @staticmethod
    def standardised(
        metric: Literal["cosine", "cityblock"], known: Features, power: float = 1
    ) -> "Dense":
        """Centred, and divided by a power of the known texts' standard deviations."""
        deviation = known.values.std(axis=0, dtype=np.float64)
        varies = deviation > 1e-9 * np.abs(known.values).max(axis=0)
        return Dense(metric, known.values.mean(axis=0), np.where(varies, deviation**power, np.inf))

    def vectors(self, profiles: Features) -> tuple[tuple[str, ...], Floats]:
        return profiles.names, (profiles.values.astype(np.float64) - self.centre) / self.scale

    def block(self, rows: Features, columns: Features) -> Floats:
        x, y = self._scaled(rows), self._scaled(columns)
        if self.metric == "cosine" and np.isfinite(self.scale).any():
            return np.asarray(1 - np.minimum(x @ y.T, 1))
        from scipy.spatial.distance import cdist

        return np.asarray(cdist(x, y, "cityblock"))

    def explain(
        self, rows: Features, columns: Features, weights: Floats
    ) -> tuple[tuple[str, ...], Floats]:
        x, y = self._scaled(rows), self._scaled(columns)
        if self.metric == "cosine":
            return rows.names, x.sum(axis=0) * (weights @ y)
        return rows.names, -np.sum([weights @ np.abs(y - row) for row in x], axis=0)

    def _scaled(self, profiles: Features) -> Floats:
        values = self.vectors(profiles)[1]
        if self.metric == "cosine":
            return np.asarray(values / np.maximum(np.linalg.norm(values, axis=1)[:, None], 1e-30))
        counted = np.isfinite(np.broadcast_to(self.scale, values.shape[1])).sum()
        return np.asarray(values / max(counted, 1))
