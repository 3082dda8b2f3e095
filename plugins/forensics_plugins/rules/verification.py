"""Verification rules. Each sees distances only, so each works with any measure."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import Comparison, Floats, VerifyRule

TINY = 1e-9


class MeanDistance(VerifyRule):
    """Same author if the known texts are nearer, on average, than the others (Cerra et al.)."""

    keeps_threshold = True

    def score(self, comparison: Comparison) -> float:
        others = comparison.questioned_to_impostors.mean(axis=1)
        gains = others - comparison.questioned_to_known.mean(axis=1)
        if len(gains) > 1:  # Views differ in scale.
            gains /= comparison.questioned_to_impostors.std(axis=1) + TINY
        return float(gains.mean())


@dataclass(frozen=True)
class Impostors(VerifyRule):
    """General Impostors: the share of random line-ups in which the known text is the nearest.

    A round draws a view, a known text and `lineup` impostors, who stand in for the known text or
    for the questioned one. The share is that of all possible rounds, so it has no sampling noise.
    """

    lineup: Annotated[int, Field(ge=1)] = 5
    threshold = 0.5

    def score(self, comparison: Comparison) -> float:
        pair = comparison.questioned_to_known[:, :, None]
        total = comparison.questioned_to_impostors.shape[1]
        drawn, passed = min(self.lineup, max(total // 2, 1)), np.arange(total)
        # wins[n]: the chance that a line-up holds none of n given impostors.
        wins = np.cumprod(np.append(1, np.maximum(total - drawn - passed, 0) / (total - passed)))
        sides = (comparison.questioned_to_impostors[:, None], comparison.impostors_to_known)
        return float(np.mean([wins[(side <= pair).sum(axis=2)].mean() for side in sides]))


class CohortNormalised(VerifyRule):
    """How far the pair stands out from each side's likeness to the cohort, in standard deviations.

    Some texts are near to everything, and views differ in scale. So each distance first becomes
    a likeness, standardised from both of its ends, and the views are averaged. The pair's likeness
    is then standardised against the questioned text's to the impostors, and each known text's.
    """

    threshold = 0.75

    def score(self, comparison: Comparison) -> float:
        pair = comparison.questioned_to_known
        outward, inward = comparison.questioned_to_impostors, comparison.impostors_to_known
        to, back = comparison.to_impostors, comparison.from_impostors
        likeness = -(_among(pair, outward) + _among(pair[..., None], inward)[..., 0]).mean(axis=0)
        of_questioned = -(_among(outward, outward) + _standard(outward, to.mean, to.spread))
        of_known = -(
            _among(inward, inward) + _standard(inward, back.mean[:, None], back.spread[:, None])
        )
        from_questioned = _among(likeness, of_questioned.mean(axis=0))
        from_known = _among(likeness[:, None], of_known.mean(axis=0))
        return float((from_questioned.mean() + from_known.mean()) / 2)


def _among(values: Floats, others: Floats) -> Floats:
    """The values as standard scores among the last axis of `others`."""
    return _standard(values, others.mean(-1, keepdims=True), others.std(-1, keepdims=True))


def _standard(values: Floats, mean: Floats, spread: Floats) -> Floats:
    """0 where there is no spread: a view that sees no difference has no say."""
    return np.where(spread > TINY, (values - mean) / np.maximum(spread, TINY), 0.0)
