"""Kernel ridge regression, one column for each author, with an unpenalised intercept."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from forensics_core import Known, Model, Rule
from forensics_plugins.rules import ridge_exact, ridge_landmarks

EXACT, FUSED_EXACT = 6000, 3000
"""The most texts for an exact fit. Several views make up for what each loses by landmarks."""
LANDMARKS = (256, 700)
"""The fewest and the most beyond that."""
SLOW_EXACT, SLOW_LANDMARKS = 150, 32
"""The same for a measure that works pair by pair."""
CELLS = 1 << 25
"""Distances from landmarks that one view may hold."""


@dataclass(frozen=True)
class Ridge(Rule):
    """Kernel ridge regression; a score counts deviations above other authors' held-out texts.

    `landmarks` is how many known texts are compared with all the others: by default every one
    while that is quick, and then a sample.
    """

    penalty: Annotated[float, Field(ge=1e-6, le=1e6)] = 0.1
    landmarks: Annotated[int, Field(ge=8)] | Literal["auto", "all"] = "auto"
    symmetric = True

    def fit(self, known: Known) -> Model:
        if (count := self._count(known)) >= len(known):
            return ridge_exact.fit(known, self.penalty)
        return ridge_landmarks.fit(known, self.penalty, known.drawn()[:count])

    def _count(self, known: Known) -> int:
        if isinstance(self.landmarks, int):
            return self.landmarks
        most = SLOW_EXACT if known.slow else FUSED_EXACT if known.views > 1 else EXACT
        if self.landmarks == "all" or len(known) <= most:
            return len(known)
        return SLOW_LANDMARKS if known.slow else int(np.clip(CELLS // len(known), *LANDMARKS))
