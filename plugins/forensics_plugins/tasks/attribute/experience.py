"""What simulated cases on many corpora showed. tests/benchmarks/calibrate.py fits it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from forensics_core import Calibration, Floats
from forensics_plugins.tasks.attribute.predictors import Predictors

WRITERS = 10
"""The outsiders of other cases count as this many beside those of the case itself."""

Outsiders = Sequence[tuple[Predictors, Floats]]
"""Trials of texts by no candidate: their predictors, and weights that sum to 1 for a writer."""


@dataclass(frozen=True)
class Regression:
    """From some of the predictors to a likelihood ratio."""

    names: list[str]
    calibration: Calibration

    def inputs(self, predictors: Predictors) -> Floats:
        return np.column_stack([predictors[name] for name in self.names])

    def log_odds(self, predictors: Predictors) -> Floats:
        return self.calibration.log_odds(self.inputs(predictors))

    def ratios(self, predictors: Predictors) -> list[dict[str, Any]]:
        """As the results store them."""
        inputs = self.inputs(predictors)
        ratios = self.calibration.log10_lr(inputs)
        bounded = (ratios != self.calibration.log_odds(inputs)).tolist()
        intervals = np.column_stack(self.calibration.interval(inputs)).round(3).tolist()
        keys = ("log10_lr", "log10_lr_interval", "bounded")
        rows = zip(ratios.round(3).tolist(), intervals, bounded, strict=True)
        return [dict(zip(keys, row, strict=True)) for row in rows]


@dataclass(frozen=True)
class Experience:
    runner_up: Regression
    outsider: Regression
    sizes: list[str]
    """The predictors that give a case's size: how many authors, and works by the top candidate."""
    shares: list[float]
    reached: list[list[float]]
    """For each share of outsiders' texts, the log odds that they reach: a line over `sizes`."""

    def p_values(self, predictors: Predictors, outsiders: Outsiders) -> Floats:
        """For each text of one case, the share of outsiders' texts that reach its odds."""
        odds, logs = self.outsider.log_odds(predictors), np.log(self.shares[::-1])
        sizes = np.column_stack([np.ones(len(odds)), *(predictors[name] for name in self.sizes)])
        limits = np.maximum.accumulate(sizes @ np.transpose(self.reached[::-1]), axis=1)
        shares = [np.interp(own, row, logs, left=0) for own, row in zip(odds, limits, strict=True)]
        total = WRITERS * np.exp(shares)
        for trials, weights in outsiders:
            total += (self.outsider.log_odds(trials) >= odds[:, None]) @ weights
        return np.asarray(total / (WRITERS + sum(weights.sum() for _, weights in outsiders)))


@cache
def experience() -> Experience:
    stored = json.loads(files(__package__).joinpath("experience.json").read_bytes())
    for key in ("runner_up", "outsider"):
        stored[key] = Regression(stored[key]["names"], Calibration(**stored[key]["calibration"]))
    return Experience(**stored)
