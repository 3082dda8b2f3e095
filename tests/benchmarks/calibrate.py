"""Fits the calibration that tells a candidate's text from an outsider's, on simulated cases.

    python tests/benchmarks/calibrate.py [FOLDER]

It rewrites experience.json in the `attribute` task. Run it after any change to the predictors or
the trials. FOLDER keeps the simulated cases, for this script and open_set.py.
"""

import json
import sys
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from forensics_core import Calibration
from forensics_plugins.tasks.attribute import experience
from forensics_plugins.tasks.attribute.experience import Experience, Regression
from simulation import simulated

SIZES = ["log candidates", "log authors", "1 / authors", "1 / works", "single work"]
SHARES = [0.0001, 0.002, 0.01, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9]
BOUND = 2.0
"""On log10 of a ratio. The corpora hold a few hundred writers, too few to show rarer things."""


def weights_of(outcomes):
    """For each case's texts. Corpora weigh the same, as do their cases and the kinds of text."""
    cases = Counter(outcome.corpus for outcome in outcomes)
    for outcome in outcomes:
        kinds = outcome.outsider.astype(int)
        yield 1 / np.bincount(kinds)[kinds] / cases[outcome.corpus]


def fit_runner_up(outcomes):
    """On the texts whose author ranks first or second, each taken both ways round."""
    names, blocks = list(next(one for one in outcomes if one.pairs).pairs[0][1]), []
    for case, (one, weights) in enumerate(zip(outcomes, weights_of(outcomes), strict=True)):
        for rows, predictors in one.pairs:
            signs = (1.0 * one.right - one.second)[rows]
            columns = [weights[rows], case + 0 * rows, *(signs * predictors[n] for n in names)]
            blocks.append(np.column_stack(columns)[signs != 0])
    table = np.concatenate(blocks)
    weights, cases = np.tile(table[:, :2].T, 2)
    inputs, first = np.vstack([table[:, 2:], -table[:, 2:]]), np.repeat([True, False], len(table))
    return regression(names, Calibration.fit(inputs, first, weights, cases))


def regression(names, calibration):
    return Regression(names, replace(calibration, lowest=-BOUND, highest=BOUND))


def table(outcomes, names, runner_up):
    """A row for each outsider's text, and each candidate's text whose author ranks first."""
    blocks = []
    for case, (one, weights) in enumerate(zip(outcomes, weights_of(outcomes), strict=True)):
        facts = ~one.outsider, one.allowed(runner_up), weights, case + 0 * weights
        for rows, predictors, _ in one.tests:
            columns = [*(fact[rows] for fact in facts), *(predictors[name] for name in names)]
            blocks.append(np.column_stack(columns)[(one.outsider | one.right)[rows]])
    own, allowed, weights, cases, *inputs = np.concatenate(blocks).T
    return np.transpose(inputs), own > 0, allowed > 0, weights, cases.astype(int)


def quantile_line(design, values, weights, above):
    """The line that a share `above` of the values exceeds, by reweighted least squares."""
    line = np.zeros(design.shape[1])
    for _ in range(40):
        errors = values - design @ line
        pulls = weights * np.where(errors > 0, 1 - above, above) / np.maximum(abs(errors), 1e-3)
        line = np.linalg.solve((design.T * pulls) @ design, (design.T * pulls) @ values)
    return line


def fit(outcomes):
    names = list(next(one for one in outcomes if one.tests).tests[0][1])
    runner_up = fit_runner_up(outcomes)
    inputs, own, allowed, weights, cases = table(outcomes, names, runner_up)
    outsider = regression(names, Calibration.fit(inputs, own, weights, cases, rising=False))
    # A text that is foreign or too close to call is not named, however high its odds.
    odds = outsider.calibration.log_odds(inputs)
    odds = np.where(allowed, odds, np.minimum(odds, -1))
    sizes = np.column_stack([np.ones(len(own)), inputs[:, [names.index(size) for size in SIZES]]])
    lines = [quantile_line(sizes[~own], odds[~own], weights[~own], share) for share in SHARES]
    return Experience(runner_up, outsider, SIZES, SHARES, np.array(lines).tolist())


def without_each(outcomes):
    """For each corpus, the fit on all the others."""
    corpora = dict.fromkeys(outcome.corpus for outcome in outcomes)
    return {name: fit([o for o in outcomes if o.corpus != name]) for name in corpora}


def with_doubt(whole, partial):
    """Intervals by the jackknife over corpora, since the cases of one corpus err together."""
    terms = [[*one.calibration.slopes, one.calibration.intercept] for one in partial]
    covariance = (len(terms) - 1) * np.cov(terms, rowvar=False, bias=True)
    return replace(whole, calibration=replace(whole.calibration, covariance=covariance.tolist()))


def main(outcomes):
    fitted, partial = fit(outcomes), without_each(outcomes).values()
    fitted = replace(
        fitted,
        runner_up=with_doubt(fitted.runner_up, [one.runner_up for one in partial]),
        outsider=with_doubt(fitted.outsider, [one.outsider for one in partial]),
    )
    stored = json.loads(json.dumps(asdict(fitted)), parse_float=lambda x: float(f"{float(x):.7g}"))
    lines = ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
    Path(experience.__file__).with_name("experience.json").write_text(
        f"{{\n{lines}\n}}\n", encoding="utf-8"
    )
    for one in (fitted.runner_up, fitted.outsider):
        for name, slope in zip(one.names, one.calibration.slopes, strict=True):
            print(f"{slope:6.2f} {name}")


if __name__ == "__main__":
    main(simulated(*sys.argv[1:]))
