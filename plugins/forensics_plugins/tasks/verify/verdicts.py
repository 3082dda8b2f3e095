"""From a score to what may be said: a verdict and, where it holds up, a likelihood ratio."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from forensics_core import VerifyRule, metrics
from forensics_plugins.tasks.verify.scored import (
    FEWEST_OF_A_KIND,
    NO_SUPPORT,
    Calibration,
    ScoredTrials,
    Validation,
)

UNCALIBRATED = (
    "uncalibrated: a ratio needs `calibration` problems in this language, "
    "or a `reference` with an author for each text"
)
FEWEST_FOR_A_THRESHOLD = 3
AT_ODDS = "the rule's own threshold gave the answer, and the ratio points the other way"
CONCLUSIVE = 20
"""With this many trials of each kind, a failed validation faults the method, not the sample."""


@dataclass(frozen=True)
class Verdict:
    same: bool | None = None
    log10_lr: float | None = None
    reason: str | None = None
    """Why `same` or `log10_lr` is missing, or that they disagree."""
    value: float = metrics.UNANSWERED
    """The answer on PAN's scale."""
    bounded: bool = False
    """Whether the ratio stands at a bound, so that more trials might give a stronger one."""


@dataclass(frozen=True, eq=False)
class Judge:
    """Gives the verdicts on problems that one set of trials speaks for."""

    rule: VerifyRule
    evidence: ScoredTrials | None
    """Trials that are fit to calibrate on."""
    rough_trials: Callable[[], ScoredTrials]
    """Known texts against each other and against others: good for a threshold, not a ratio."""
    cautious: bool
    """Whether odds of less than 2 to 1 either way leave the verdict open."""

    def verdict(self, score: float, texts: Iterable[int]) -> Verdict:
        """`texts` are those that must not calibrate this answer."""
        if self.evidence is None:
            return self._by_threshold(score, UNCALIBRATED)
        kept = self.evidence.without(texts)
        if self.fault:
            failed = min(self.evidence.counts(self.evidence.without([]))) >= CONCLUSIVE
            if failed and not self.rule.keeps_threshold:
                return Verdict(reason=self.fault)
            return self._by_threshold(score, self.fault)
        if not kept.all() and (shortage := self.evidence.shortage(kept)):
            return self._by_threshold(score, f"{shortage}, once those with its own texts are out")
        calibration = self._whole if kept.all() else self.evidence.calibrate(kept)
        ratio = calibration.log10_lr(score)
        bounded = ratio in (calibration.lowest, calibration.highest)
        if self.rule.keeps_threshold:
            own = self._by_threshold(score, None)
            at_odds = ratio < 0 if own.same else ratio > 0
            return Verdict(own.same, ratio, AT_ODDS if at_odds else None, own.value, bounded)
        if ratio == 0 or (self.cautious and abs(ratio) < NO_SUPPORT):
            return Verdict(None, ratio, "too close to call")
        return Verdict(ratio > 0, ratio, None, 1 / (1 + 10**-ratio), bounded)

    @cached_property
    def fault(self) -> str | None:
        """Why the evidence supports no ratio at all, if it does not."""
        assert self.evidence is not None
        shortage = self.evidence.shortage(self.evidence.without([]))
        return shortage or self.evidence.no_information(self._validation)

    def summary(self) -> dict[str, Any]:
        """The calibration and its validation, as `results.json` holds them."""
        assert self.evidence is not None
        n_same, n_different = self.evidence.counts(self.evidence.without([]))
        summary: dict[str, Any] = {
            "trials": len(self.evidence.scores),
            "same_author_texts": n_same,
            "different_author_texts": n_different,
            "reason": self.fault,
            "curve": None if self.fault else vars(self._whole),
            "validation": None,
        }
        if min(n_same, n_different) >= FEWEST_OF_A_KIND:
            held = self._validation
            summary["validation"] = {
                "cllr": held.cllr,
                "cllr_min": metrics.cllr_min(held.log10_lrs, held.same),
                "eer": metrics.equal_error_rate(held.scores, held.same),
                "auc": metrics.auc(held.scores, held.same),
                "same_author": np.sort(held.log10_lrs[held.same]).round(4).tolist(),
                "different_author": np.sort(held.log10_lrs[~held.same]).round(4).tolist(),
            }
        return summary

    def _by_threshold(self, score: float, reason: str | None) -> Verdict:
        threshold, spread = self._threshold
        value = (1 + math.tanh((score - threshold) / spread)) / 2
        if self.cautious and not self.rule.keeps_threshold and 1 / 3 < value < 2 / 3:
            return Verdict(reason=f"too close to call; {reason}")
        return Verdict(score > threshold, None, reason, value)

    @cached_property
    def _threshold(self) -> tuple[float, float]:
        """Halfway between the typical scores of the two kinds of trial, and a scale for scores."""
        sets = [self.rough_trials(), *([self.evidence] if self.evidence else [])]
        scores, same = np.concatenate([s.scores for s in sets]), np.hstack([s.same for s in sets])
        spread = float(scores.std()) if len(scores) > 1 and np.ptp(scores) else 1.0
        enough = min(same.sum(), (~same).sum()) >= FEWEST_FOR_A_THRESHOLD
        if enough and not self.rule.keeps_threshold:
            high, low = np.median(scores[same]), np.median(scores[~same])
            if high > low:
                return float(high + low) / 2, spread
        return self.rule.threshold, spread

    @cached_property
    def _whole(self) -> Calibration:
        assert self.evidence is not None
        return self.evidence.calibrate(self.evidence.without([]))

    @cached_property
    def _validation(self) -> Validation:
        assert self.evidence is not None
        return self.evidence.validate()
