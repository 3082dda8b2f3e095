"""Profiles that are a few named numbers: what a builder that `gives="features"` returns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from forensics_core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Features:
    """A row of `values` for each text, and a column for each of `names`."""

    names: tuple[str, ...]
    values: Floats

    @staticmethod
    def of(built: object) -> "Features":
        """What a builder gave. The columns of a bare array are named by their numbers."""
        if isinstance(built, Features):
            return built
        if not (isinstance(built, np.ndarray) and built.ndim == 2):
            raise TypeError(f"it gives {type(built).__name__}, not Features or a 2-D array")
        return Features(tuple(map(str, range(1, built.shape[1] + 1))), built)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, text: int) -> dict[str, float]:
        return dict(zip(self.names, self.values[text].tolist(), strict=True))

    def take(self, texts: Ints) -> "Features":
        return Features(self.names, self.values[texts])

    def only(self, names: Sequence[str]) -> "Features":
        places = {name: place for place, name in enumerate(self.names)}
        return Features(tuple(names), self.values[:, [places[name] for name in names]])
