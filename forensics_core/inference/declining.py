"""Where to say "I can't tell", learned from the trials of known texts at one length."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from forensics_core.arrays import Bools, Floats, Ints
from forensics_core.inference import metrics
from forensics_core.inference.validation import Trials

TOO_LITTLE, UNLIKE, TOO_CLOSE = "too little text", "unlike any candidate", "too close to call"
TOO_FEW = "too little known text"
SHORT, SHORTEST = 100, 10
"""Fewer words are too few: the second where the known texts are themselves that short."""
DEVIATIONS = 2.5
"""How much farther from every candidate a text may lie than their texts do from each other."""
OTHER_FORM, SAME_FORM = 3, 0.02
"""A text is typed otherwise if thrice as far in form as nearly all probes, and not by a trifle."""
LEAST_STRANGERS = 0.1
"""Strangers weigh as much as one more candidate, but never less than this share of them all."""
FEW = 3
"""With no more candidates, strangers weigh more and a text must score as their own texts do."""
OWN_RANGE = 0.1
UNTRIED = 0.9
"""Where no author has two works, the share of strangers that a text must beat."""
ODD = 8
"""In median deviations."""
FEWEST_TRIALS = 8
QUANTILES = np.linspace(0, 1, 21)


def fewest_words(known_lengths: Ints) -> float:
    return max(min(SHORT, float(np.quantile(known_lengths, 0.25)) / 2), SHORTEST)


def margin(scores: Floats) -> Floats:
    second, top = np.partition(scores, -2, axis=1)[:, -2:].T
    return np.asarray(top - second)


def strength(scores: Floats) -> Floats:
    """The top score plus its lead over the next."""
    return np.asarray(scores.max(axis=1) + margin(scores))


@dataclass(frozen=True, eq=False)
class Standard:
    """What a text must reach to be given an author. `cut`: the probes are parts of known texts."""

    trials: Trials
    cut: bool

    def reasons(self, scores: Floats, lengths: Ints, apart: Floats) -> list[str | None]:
        """Why each text is declined, or None.

        `apart` holds its distance to the likest candidate in vocabulary, and perhaps in form.
        """
        weak = strength(scores) < self.threshold
        # A weak text whose top score no stranger usually reaches lacks only a lead.
        tops = self._strangers.max(axis=1)
        close = scores.max(axis=1) > (np.median(tops) if len(tops) else np.inf)
        short = self.cut and self.trials.right.sum() < len(self.trials.right) / 2
        limits = np.maximum(
            OTHER_FORM * np.quantile(self.trials.apart[:, 1:], 0.95, axis=0), SAME_FORM
        )
        foreign = self._foreign(apart[:, 0], lengths) | (apart[:, 1:] > limits).any(axis=1)
        tests = [
            (foreign, UNLIKE),
            (margin(scores) < 1e-6, TOO_CLOSE),
            (weak & short, TOO_LITTLE),
            (weak & (not self.learned), TOO_FEW),
            (weak & close, TOO_CLOSE),
            (weak | self._below_their_own(scores), UNLIKE),
        ]
        chosen = np.select([failed for failed, _ in tests], range(len(tests)), -1).tolist()
        return [tests[at][1] if at >= 0 else None for at in chosen]

    @property
    def learned(self) -> bool:
        """Whether the trials were enough to set a threshold."""
        right = self.trials.right
        if len(np.unique(self.trials.labels)) >= FEWEST_TRIALS:
            return True
        if len(right) < FEWEST_TRIALS or len(self._found) < 2:
            return False
        # Among few candidates, luck alone gets many right.
        return len(self._found) > FEW or metrics.wilson(right.mean(), len(right))[0] > 0.5

    @cached_property
    def threshold(self) -> float:
        """The strength from which an answer was more often right than wrong."""
        trials, count = self.trials, len(self._found)
        if not self.learned:
            return np.inf
        if len(trials.right) < FEWEST_TRIALS or count < 2:
            return float(np.quantile(strength(self._strangers), UNTRIED))
        if count > FEW:
            return self._against(self._strangers, max(1 / count, LEAST_STRANGERS))
        # Refits on so few authors are erratic, so the stricter of two estimates holds.
        kinds = (self._strangers, self._simulated)
        return max(self._against(strangers, 1 / (count - 1)) for strangers in kinds)

    def _passes(self, scores: Floats) -> Bools:
        return np.asarray((strength(scores) >= self.threshold) & ~self._below_their_own(scores))

    def _against(self, scores: Floats, share: float) -> float:
        own, strangers = strength(self.trials.held_out[self.trials.tried]), strength(scores)
        return _crossing(
            np.append(own, strangers),
            np.append(self.trials.right, np.zeros(len(strangers), np.bool_)),
            np.append(
                np.ones(len(own)), np.full(len(strangers), share * len(own) / len(strangers))
            ),
        )

    def reliability(self) -> dict[str, Any] | None:
        """How often the top candidate was right, or None where no trial could be made."""
        trials = self.trials
        if not len(right := trials.right):
            return None
        groups = np.unique(trials.groups[trials.tried], return_inverse=True)[1]
        return {
            "words": round(float(np.median(trials.lengths))),
            "trials": len(right),
            "right": int(right.sum()),
            "accuracy": round(float(right.mean()), 4),
            "interval": [round(end, 4) for end in metrics.interval(right, groups)],
        }

    def described(self) -> dict[str, Any]:
        """The trials' outcome, and the spread of their scores as quantiles from 0 to 1."""
        trials = self.trials
        scores = trials.held_out[trials.tried]
        own = trials.labels[trials.tried, None] == np.arange(scores.shape[1])
        found = {
            **(self.reliability() or {"words": round(float(np.median(trials.lengths)))}),
            "own_scores": _quantiles(scores[own]),
            "other_scores": _quantiles(scores[~own]),
        }
        if not trials.apart.size:  # A closed set.
            return found
        strangers, answered = self._passes(self._strangers), self._passes(scores)
        return found | {
            "threshold": round(self.threshold, 6) if np.isfinite(self.threshold) else None,
            "answered": int(answered.sum()),
            "answered_right": int(trials.right[answered].sum()),
            "strangers": len(strangers),
            "simulated": self._strangers is self._simulated,
            "strangers_answered": int(strangers.sum()),
            "stranger_scores": _quantiles(self._strangers.max(axis=1)),
        }

    @cached_property
    def _found(self) -> Ints:
        """The authors who have a second work to be found by."""
        return np.unique(self.trials.labels[self.trials.tried])

    @cached_property
    def _strangers(self) -> Floats:
        """The scores of texts by none of the candidates."""
        scores = self.trials.strangers
        scores = scores[np.flatnonzero(np.isfinite(scores).sum(axis=1) > 1)]
        # Without one of two such authors there is nothing sound to fit.
        return self._simulated if len(self._found) == 2 or not len(scores) else scores

    @cached_property
    def _simulated(self) -> Floats:
        """Each author's held-out scores, moved to the midpoint between the authors."""
        trials, found = self.trials, self._found
        scores, labels = trials.held_out[trials.tried], trials.labels[trials.tried]
        if len(found) < 2:
            return scores[:0]
        lowest = np.where(np.isfinite(scores), scores, np.inf).min(axis=1, keepdims=True)
        scores = np.maximum(scores, lowest)
        means = np.array([scores[labels == author].mean(axis=0) for author in found])
        return np.asarray(scores - means[np.searchsorted(found, labels)] + means.mean(axis=0))

    def _below_their_own(self, scores: Floats) -> Bools:
        """With few candidates a stranger always resembles one, but seldom as their own texts do."""
        trials, floors = self.trials, np.full(scores.shape[1], -np.inf)
        for author in self._found.tolist() if len(self._found) <= FEW else ():
            own = trials.held_out[trials.tried & (trials.labels == author), author]
            floors[author] = np.quantile(own, OWN_RANGE)
        return np.asarray(scores.max(axis=1) < floors[scores.argmax(axis=1)])

    def _foreign(self, apart: Floats, lengths: Ints) -> Bools:
        """Shorter texts lie farther from everything, so the limit follows the length."""
        known, sizes = self.trials.apart[:, 0], np.log(np.maximum(self.trials.lengths, 1))
        # One odd or tiny candidate must not stretch the limit for everyone.
        excess = known - np.median(known)
        kept = excess <= ODD * np.median(np.abs(excess)) + 1e-6
        known, sizes = known[kept], sizes[kept]
        usual, centred = known.mean(), sizes - sizes.mean()
        slope = min(centred @ (known - usual) / (centred @ centred + 0.02), 0)
        squares = ((known - usual - slope * centred) ** 2).sum() / max(len(known) - 2, 1)
        # A very few probes can agree by chance, so the deviation is at least a hundredth.
        deviation = np.sqrt(squares + (usual / 100) ** 2)
        expected = usual + slope * (np.minimum(np.log(lengths), sizes.max()) - sizes.mean())
        return np.asarray((apart > expected + DEVIATIONS * deviation + 1e-6) | (apart == 1))


def _crossing(values: Floats, outcomes: Bools, weights: Floats) -> float:
    """Where a lightly penalised logistic curve through the outcomes passes one half."""
    mean, deviation = values.mean(), values.std() or 1.0
    design = np.column_stack([np.ones(len(values)), (values - mean) / deviation])
    terms, penalty = np.zeros(2), np.diag([0.01, 0.3])
    for _ in range(25):
        chances = (1 + np.tanh(design @ terms / 2)) / 2
        curve = (design.T * (weights * chances * (1 - chances))) @ design + penalty
        gradient = design.T @ (weights * (chances - outcomes)) + penalty @ terms
        terms -= np.linalg.solve(curve, gradient)
    if terms[1] < 1e-3:  # Strength tells nothing, so the answers' record decides for all alike.
        return -np.inf if weights @ outcomes > weights.sum() / 2 else np.inf
    return float(mean - terms[0] / terms[1] * deviation)


def _quantiles(values: Floats) -> list[float]:
    values = values[np.isfinite(values)]
    return np.quantile(values, QUANTILES).round(4).tolist() if len(values) else []
