"""The features that bring a text nearer to the candidate's texts, or to the reference's."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from forensics_core import Batch, Classifier, Floats, Ints, Method, Model
from forensics_plugins.tasks.attribute.evidence import explained
from forensics_plugins.tasks.verify.plan import CANDIDATE, OTHERS
from forensics_plugins.tasks.verify.verifier import Verifier


def gather(
    verifier: Verifier,
    method: Method,
    answers: Sequence[dict[str, Any]],
    wanted: Set[str],
    candidate: str | None,
) -> list[dict[str, Any]]:
    """Evidence in the form of `attribute`'s, for the wanted texts of a case that have a ratio."""
    plan, catalogue = verifier.plan, verifier.cohort.catalogue
    by_impostors = defaultdict(list)
    for number, answer in enumerate(answers if verifier.rule.worker.needs_distances else ()):
        if answer["problem"] in wanted and answer["log10_lr"] is not None:
            trial = plan.trials[number]
            by_impostors[trial.known, tuple(catalogue.impostors(trial))].append(number)
    names, found = {CANDIDATE: candidate or CANDIDATE, OTHERS: OTHERS}, []
    for (known, impostors), numbers in by_impostors.items():
        sides = np.flatnonzero(np.isin(catalogue.members, known)), np.array(impostors)
        viewed = replace(method, views=method.verify_views)
        contrast = _Contrast(viewed, plan.fitted, catalogue.works[catalogue.members], sides=sides)
        # The order of the scores says which side the ratio favours.
        favoured = [
            (CANDIDATE, OTHERS)[:: 1 if answers[n]["log10_lr"] > 0 else -1] for n in numbers
        ]
        texts = plan.batch.fresh([plan.material.problems[n].questioned for n in numbers])
        for entry in explained(contrast, plan.fitted, texts, favoured):
            named = {side: names[entry[side]] for side in ("best", "runner_up")}
            found.append(entry | named)
    return found


@dataclass(frozen=True, eq=False)
class _Contrast(Classifier):
    """Scores each side by a text's mean distance to it, in standard deviations of each view.

    The built-in rules all rise and fall with the difference between those two means.
    """

    sides: Sequence[Ints] = ()
    """The candidate's texts and the impostors, in the order of `authors`."""

    @cached_property
    def model(self) -> Model:
        every = np.arange(len(self.known))
        apart = self.groups[:, None] != self.groups
        spreads = np.array([view.among(every).std(where=apart) or np.inf for view in self.spaces])
        means = np.array([np.isin(every, side) / len(side) for side in self.sides])
        return _Means(means[:, None] / spreads[:, None] / len(spreads))

    def distances(self, batch: Batch) -> Floats:
        """None are measured, since the weights are the same for every text."""
        return np.empty((len(self.spaces), len(batch), 0))


@dataclass(frozen=True, eq=False)
class _Means(Model):
    by_side: Floats
    """[side, view, text]"""

    def weights(self, distances: Floats, author: int) -> Floats:
        return np.asarray(self.by_side[author])
