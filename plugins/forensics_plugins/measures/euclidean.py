"""The squared Euclidean distance of standardised features. Its kernel is the linear one."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from forensics_core import Features, Floats, InputError, Measure


@dataclass(frozen=True)
class SquaredEuclidean(Measure):
    """The mean squared difference of z-scores, over the features whose names match `features`."""

    features: str = "*"
    symmetric = True

    def select(self, profiles: Features) -> Features:
        """The features that it uses."""
        names = [name for name in profiles.names if fnmatchcase(name, self.features)]
        if not names:
            raise InputError(
                f"features = {self.features!r} matches none of {', '.join(profiles.names)}. "
                'Write a pattern such as "*-ratio".'
            )
        return profiles.only(names)

    def fit(self, known: Features) -> Measure:
        chosen = self.select(known)
        deviation = chosen.values.std(axis=0)
        varies = deviation > 1e-9 * np.abs(chosen.values).max(axis=0)
        # The complexity of a class that never occurs is 1 / length, which is no mark of style.
        absent = [name for name in known.names if not known.only([name]).values.any()]
        varies &= ~np.isin(chosen.names, [name.replace("-ratio", "-complexity") for name in absent])
        scale = np.where(varies, deviation, np.inf) * np.sqrt(max(varies.sum(), 1))
        return _Standardised(chosen.names, scale)


@dataclass(frozen=True, eq=False)
class _Standardised(Measure):
    names: tuple[str, ...]
    scale: Floats
    """Infinite for a feature that does not vary, which so counts for nothing."""
    symmetric = True

    def vectors(self, profiles: Features) -> tuple[tuple[str, ...], Floats]:
        return self.names, self._scaled(profiles)

    def block(self, rows: Features, columns: Features) -> Floats:
        from scipy.spatial.distance import cdist

        block: Floats = cdist(self._scaled(rows), self._scaled(columns), "sqeuclidean")
        return block

    def explain(
        self, rows: Features, columns: Features, weights: Floats
    ) -> tuple[tuple[str, ...], Floats]:
        y = self._scaled(columns)
        return self.names, -np.sum([weights @ (y - x) ** 2 for x in self._scaled(rows)], axis=0)

    def _scaled(self, profiles: Features) -> Floats:
        return profiles.only(self.names).values / self.scale
