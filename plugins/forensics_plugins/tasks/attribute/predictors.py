"""What tells one author's text from another's, in units that every case and method share."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from forensics_core import Batch, Bools, Floats, Ints, length_effect
from forensics_plugins.tasks.attribute.lineup import measured
from forensics_plugins.tasks.attribute.validation import Validation, floored

UNSEEN = 0.1
"""One rival's texts do not show how rivals differ. So this share of the usual gap between an
author and the rest, divided by the number of rivals, is added to the spread."""
OVERLAP_UNIT = 1 / 30
"""Overlaps, unlike scores, mean the same in every case. This is a usual difference in one."""

Predictors = dict[str, Floats]
"""Each has a value for every text. Most pass through arcsinh, so that none decides by itself."""


class Standing(NamedTuple):
    """For each text, by one kind of nearness. The first three are in a `Scale`'s spreads."""

    top: Floats
    """Its nearness to the top candidate."""
    margin: Floats
    """That less its nearness to the strongest other author."""
    level: Floats
    """That less the nearness of the candidate's own probes."""
    lead: Floats
    """Its lead over the mean of the others, less what the candidate's own probes reach."""


@dataclass(frozen=True, eq=False)
class Scale:
    """How the probes stand to their own authors and the rest, by one kind of nearness."""

    others: Floats
    """For each author, the mean nearness of others' probes. All else is measured from it."""
    tops: Floats
    """For each author, that of their own probes."""
    leads: Floats
    """And how far those lead the mean of the other authors."""
    gap: float
    """The same over all authors."""
    spread: float
    """The deviation of probes' nearness to authors who did not write them."""
    noise: float
    """That, together with the deviation of the leads."""

    @staticmethod
    def of(held_out: Floats, trials: Validation) -> "Scale":
        own, weights = trials.own, trials.probes.weights / trials.probes.weights.sum()
        others = weights @ (held_out * ~own) / (weights @ ~own)
        held, rivals, counts = held_out - others, own.shape[1] - 1, own.sum(axis=0)
        top, rest, _ = _parts(held, own)
        tops, leads = (
            np.where(counts > 0, values @ own / np.maximum(counts, 1), weights @ values)
            for values in (top, top - rest)
        )
        gap = float(weights @ (top - rest))
        spread = (
            np.sqrt(weights @ (held**2 * ~own).sum(axis=1) / rivals + (UNSEEN * gap / rivals) ** 2)
            + 1e-9
        )
        noise = np.sqrt(spread**2 + weights @ (top - rest - own @ leads) ** 2)
        return Scale(others, tops, leads, gap, spread, noise)

    def standing(self, nearness: Floats, best: Ints) -> Standing:
        """How each text stands to its `best` author. NaN marks an author who is left out."""
        chosen = best[:, None] == np.arange(len(self.others))
        top, rest, second = _parts(nearness - self.others, chosen)
        lead = (top - rest - (self.leads[best] + self.gap) / 2) / self.noise
        margin, level = top - second, top - self.tops[best]
        return Standing(top / self.spread, margin / self.spread, level / self.spread, lead)


def against_runner_up(trials: Validation, texts: Batch, rows: Ints, pairs: Ints) -> Predictors:
    """For some texts, each with two authors. Exchanging those changes every sign."""
    scale = Scale.of(trials.scores, trials)
    scores = floored(measured(trials.lineup.attributor, texts)[0][rows])
    first, second = np.take_along_axis(scores, pairs, axis=1).T
    # Where authors lie far apart, a text midway between two can still lead by several spreads.
    return {"lead": np.arcsinh((first - second) / np.hypot(scale.spread, scale.gap / 4))}


@dataclass(frozen=True, eq=False)
class Nearness:
    """The scores, the overlaps and the views' mean distances, each on the probes' scale."""

    trials: Validation

    def of(self, texts: Batch, rows: Ints, best: Ints) -> Predictors:
        """For some texts, each with its top candidate."""
        scores, *rest = (whole[rows] for whole in self.trials.lineup.nearness(texts))
        return self._predictors(floored(scores), rest, texts.lengths[rows], best)

    def of_outsiders(self, rows: Ints, best: Ints) -> Predictors:
        """The same for some probes, as if their authors were not in the lineup."""
        scores = self.trials.outsider_scores[rows]
        absent = np.where(np.isfinite(scores), 0, np.nan)
        rest = [held[rows] + absent for held in self._held_out]
        return self._predictors(scores + absent, rest, self.trials.probes.texts.lengths[rows], best)

    @cached_property
    def _held_out(self) -> list[Floats]:
        trials = self.trials
        return trials.lineup.held_out(trials.classifier, trials.probes, trials.distances)

    @cached_property
    def _scales(self) -> list[Scale]:
        held = self._evened(self._held_out, self.trials.probes.texts.lengths)
        return [Scale.of(one, self.trials) for one in (self.trials.scores, *held)]

    def _evened(self, nearness: list[Floats], lengths: Ints) -> list[Floats]:
        """Without the effect of length: a longer text overlaps more with everyone's."""
        seen = self.trials.probes.texts.lengths
        return [
            one - length_effect(held.mean(axis=1), seen, lengths)[:, None]
            for one, held in zip(nearness, self._held_out, strict=True)
        ]

    def _predictors(
        self, scores: Floats, rest: list[Floats], lengths: Ints, best: Ints
    ) -> Predictors:
        each = zip(self._scales, (scores, *self._evened(rest, lengths)), strict=True)
        score, tokens, common, *views = (scale.standing(one, best) for scale, one in each)
        # A rule that takes vectors measures no distances, so its scores stand in.
        mean = Standing(*np.arcsinh(views or [score]).mean(axis=0))
        lineup, usual = self.trials.lineup, np.median(self.trials.probes.texts.lengths)
        authors, works = np.full(len(best), len(lineup.candidates)), lineup.works[best]
        margin, level = np.arcsinh([score.margin, score.level])
        units = self._scales[1].spread / OVERLAP_UNIT
        return {
            "log candidates": np.full(len(best), np.log((lineup.candidates >= 0).sum())),
            "log authors": np.log(authors),
            "1 / authors": 1 / authors,
            "1 / works": 1 / works,
            "single work": 1.0 * lineup.split[best],
            "excess length": np.log(np.maximum(lengths / usual, 1)),
            "score margin": margin,
            "score level": level,
            # A margin among few authors, or a level set by few works, says less.
            "score margin / authors": margin / authors,
            "score level / works": level / works,
            "views margin": mean.margin,
            "views lead": mean.lead,
            "tokens top / authors": np.arcsinh(tokens.top) / authors,
            "tokens margin": np.arcsinh(tokens.margin * units),
            "tokens level": np.arcsinh(tokens.level * units),
            "common margin": np.arcsinh(common.margin),
        }


def _parts(nearness: Floats, chosen: Bools) -> tuple[Floats, Floats, Floats]:
    """For each row, its value for the chosen author, and the mean and greatest of the others."""
    others = np.where(chosen, np.nan, nearness)
    return nearness[chosen], np.nanmean(others, axis=1), np.nanmax(others, axis=1)
