"""Whether a decision rule works on trials that it has not seen, and how often it errs."""

import math
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from forensics_core import Bools, Floats, metrics
from forensics_plugins.tasks.verify.plan import FEWEST_WORKS
from forensics_plugins.tasks.verify.trials import ScoredTrials
from forensics_plugins.tasks.verify.verdicts import DecisionRule, Verdict

FOLDS = 10
ONE_SIDED_5_PERCENT = 1.645


def shortage(trials: ScoredTrials) -> str | None:
    """Why the trials are too few for any verdict, if they are."""
    if min(counts := trials.counts) >= FEWEST_WORKS:
        return None
    return (
        f"too few calibration trials: {counts[0]} same-author and {counts[1]} different-author, "
        f"where a verdict needs {FEWEST_WORKS} of each. Add known texts, `calibration` problems, "
        "or a `reference` with a folder of several texts for each author"
    )


@dataclass(frozen=True, eq=False)
class Validation:
    """Each trial is decided by a rule that was fitted without the work that it questions."""

    rule: DecisionRule

    @cached_property
    def fault(self) -> str | None:
        """Why the rule supports no verdict, if it supports none."""
        trials = self.rule.trials
        if too_few := shortage(trials):
            return too_few
        n_same, n_different = trials.counts
        # The spread of the AUC of random scores (Mann and Whitney).
        by_chance = math.sqrt((n_same + n_different + 1) / (12 * n_same * n_different))
        cllr, auc = self._figures["cllr"], self._figures["auc"]
        if cllr < 1 and auc > 0.5 + ONE_SIDED_5_PERCENT * by_chance:
            return None
        return (
            f"validation shows no information (Cllr {cllr:.2f}, where 1 is uninformative; "
            f"AUC {auc:.2f} on {n_same} + {n_different} texts)"
        )

    def summary(self) -> dict[str, Any]:
        """The calibration and its validation, as `results.json` holds them."""
        trials, curve = self.rule.trials, None
        if not self.fault:
            fit = asdict(self.rule.calibration)
            curve = {"slope": fit.pop("slopes")[0], **fit}
        return {
            "trials": len(trials.scores),
            "same_author_texts": trials.counts[0],
            "different_author_texts": trials.counts[1],
            "reason": self.fault,
            "curve": curve,
            "validation": None if shortage(trials) else self._figures,
        }

    @cached_property
    def _figures(self) -> dict[str, Any]:
        trials, verdicts = self.rule.trials, self._held_out()
        same, ratios = trials.same, np.array([verdict.log10_lr for verdict in verdicts])
        yes, no = (np.array([v.same is said for v in verdicts]) for said in (True, False))
        return {
            "cllr": metrics.cllr(ratios, same),
            "cllr_min": metrics.cllr_min(ratios, same),
            "eer": metrics.equal_error_rate(trials.scores, same),
            "auc": metrics.auc(trials.scores, same),
            "rates": {
                "false_same": self._rate(yes, ~same),
                "false_different": self._rate(no, same),
                "true_same": self._rate(yes, same),
                "true_different": self._rate(no, ~same),
            },
            "same_author": _listed(ratios[same]),
            "different_author": _listed(ratios[~same]),
        }

    def _held_out(self) -> list[Verdict]:
        trials = self.rule.trials
        # Dealt by kind, so that every fold leaves trials of both.
        every, places = np.unique(trials.works, return_inverse=True)
        order = every[
            np.argsort(np.bincount(places, trials.same) / np.bincount(places), kind="stable")
        ]
        verdicts: dict[int, Verdict] = {}
        for fold in range(min(FOLDS, len(order))):
            works = order[fold::FOLDS]
            held = np.isin(trials.works, works)
            rule = DecisionRule(trials.take(~held), self.rule.risk)
            found = rule.verdicts(trials.scores[held], trials.writers[held])
            verdicts.update(zip(np.flatnonzero(held).tolist(), found, strict=True))
        return [verdicts[trial] for trial in range(len(verdicts))]

    def _rate(self, said: Bools, kind: Bools) -> dict[str, Any]:
        trials = self.rule.trials
        rate = float(np.average(said[kind], weights=trials.weights[kind]))
        texts = len(np.unique(trials.works[kind]))
        return {"rate": rate, "interval": list(metrics.wilson(rate, texts)), "texts": texts}


def _listed(ratios: Floats) -> list[float]:
    return [round(ratio, 4) for ratio in sorted(ratios.tolist())]
