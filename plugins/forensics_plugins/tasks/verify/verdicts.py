"""From a score to what may be said of it, by what trials with a known truth have shown."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtr

from forensics_core import Bools, Calibration, Floats, Ints, strength
from forensics_plugins.tasks.verify import RISK
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR
from forensics_plugins.tasks.verify.trials import ScoredTrials

OWN_RANGE = 0.1
"""An author's range leaves out this share of their own works: those that score lowest. A risk
above the default widens the range in proportion."""
WEAK = 5
"""A ratio that a score below the candidate's range may keep: true texts often lie there too."""
PRIOR_WORKS = 2
"""A few works can agree by chance, so their spread is pooled with that of other writers' scores,
which counts as this many works."""

OUTSIDE = (
    "outside the candidate's own range: the text is nearer to the known texts than other writers' "
    "texts are, but not as near as the known texts are to each other. That fits a similar writer, "
    "and also the candidate at another time or on another subject"
)
TOO_CLOSE = "too close to call"
ONE_AUTHOR = (
    "not sure enough to say different: the known texts alone cannot show how much a writer may "
    "change. Give a `reference` with a folder of several texts for each author"
)


@dataclass(frozen=True)
class Verdict:
    """The fields of an answer that follow from its score."""

    same: bool | None = None
    reason: str | None = None
    """Why `same` or `log10_lr` is missing."""
    log10_lr: float | None = None
    log10_lr_interval: list[float] | None = None
    bounded: bool = False
    """Whether the ratio stands at a bound, so that more trials might give a stronger one."""
    p_different_author: float | None = None
    """The share of other writers' texts that would score at least this high."""
    p_same_author: float | None = None
    """The share of a true author's texts that would score at most this high."""
    p_own_range: float | None = None
    """The same for the candidate's own works alone, where there are several."""
    pan_value: float = 0.5


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """Gives verdicts by one set of trials, which must hold some of each kind."""

    trials: ScoredTrials
    risk: float | None
    """The share of wrong verdicts allowed on either side; with None, the likelier side wins."""
    own: ScoredTrials | None = None
    """Trials against the candidate's known texts, if they are not among `trials`."""

    @cached_property
    def calibration(self) -> Calibration:
        trials = self.trials
        return Calibration.fit(trials.scores, trials.same, trials.weights, trials.works)

    def verdicts(self, scores: Floats, writers: Ints) -> list[Verdict]:
        """`writers` has the author of each score's known texts."""
        own, rivals = (self._of_writers(scores, writers, same) for same in (True, False))
        # The more cautious of what is known of all writers, and of this one.
        p_same = np.fmax(self._of_all(scores, True), own)
        p_different = np.fmax(self._of_all(scores, False), rivals)
        fit = self.calibration
        # The bound holds for a score that is usual for the candidate and unseen among the others.
        # For one that is rare for the candidate too, it shrinks in proportion.
        highest = np.log10(np.maximum(10**fit.highest * np.fmin(2 * own, 1), WEAK))
        ratios = np.minimum([fit.log10_lr(scores), *fit.interval(scores)], highest)
        rows = zip(
            ratios.T.tolist(), p_different.tolist(), p_same.tolist(), own.tolist(), strict=True
        )
        verdicts = []
        for (ratio, *ends), high, low, own_share in rows:
            same, reason = self._decided(ratio, high, low, own_share)
            verdicts.append(
                Verdict(
                    same,
                    reason,
                    ratio,
                    ends,
                    any(np.isclose(ratio, (fit.lowest, fit.highest))),
                    high,
                    low,
                    None if np.isnan(own_share) else own_share,
                    0.5 if same is None else 1 / (1 + 10**-ratio),
                )
            )
        return verdicts

    def _decided(
        self, ratio: float, p_different: float, p_same: float, p_own: float
    ) -> tuple[bool | None, str | None]:
        if self.risk is None:
            return (ratio > 0, None) if ratio else (None, TOO_CLOSE)
        outside = p_own < OWN_RANGE * min(RISK / self.risk, 1)
        if outside and p_different <= self.risk and ratio >= 0:
            return None, OUTSIDE
        if not strength(ratio):
            return None, TOO_CLOSE
        if ratio < 0 and not np.ptp(self.trials.authors[self.trials.same]):
            return None, ONE_AUTHOR
        if (share := p_different if ratio > 0 else p_same) <= self.risk:
            return ratio > 0, None
        whose = (
            "another writer's texts would score as high"
            if ratio > 0
            else ("the true author's texts would score as low")
        )
        return None, f"not sure enough for a risk of {self.risk:g}: about {share:.0%} of {whose}"

    def _of_all(self, scores: Floats, same: bool) -> Floats:
        """The share of one kind of trial that lies further toward the other kind than each score.

        Few trials say little of a tail, so the share is at least what a bell curve would give.
        """
        trials, kind = self.trials, self.trials.same == same
        beyond = (scores[:, None] - trials.scores[kind]) * (1 if same else -1) >= 0
        seen = beyond @ trials.weights[kind] / trials.weights[kind].sum()
        return np.asarray(np.maximum(seen, _student(scores, trials, kind, same)))

    def _of_writers(self, scores: Floats, writers: Ints, same: bool) -> Floats:
        """The same share among the trials against each score's own writer, or NaN."""
        trials, shares = self.own or self.trials, np.full(len(scores), np.nan)
        for writer in set(writers.tolist()) - {NO_AUTHOR}:
            if (kept := (trials.writers == writer) & (trials.same == same)).any():
                theirs = writers == writer
                shares[theirs] = _student(scores[theirs], trials, kept, same, PRIOR_WORKS)
        return shares


def _student(
    scores: Floats, trials: ScoredTrials, kept: Bools, low: bool, prior: int = 0
) -> Floats:
    """The lower or upper tail of Student's predictive distribution for the trials kept.

    Scores are skewed, so it is fitted to the half on that side of their median. The spread of all
    the different-author trials counts as `prior` more works.
    """
    sign = 1 if low else -1
    order = np.flatnonzero(kept)[np.argsort(sign * trials.scores[kept])]
    seen, weights = sign * trials.scores[order], trials.weights[order] / trials.weights[order].sum()
    median = np.interp(0.5, np.cumsum(weights) - weights / 2, seen)
    works, variance = (
        len(set(trials.works[order].tolist())),
        2 * weights @ np.minimum(seen - median, 0) ** 2,
    )
    pooled = (works * variance + prior * trials.noise) / (works - 1 + prior)
    spread = np.sqrt(pooled * (1 + 1 / works)) + 1e-12
    return np.asarray(stdtr((works - 1) / 2 + prior, (sign * scores - median) / spread))
