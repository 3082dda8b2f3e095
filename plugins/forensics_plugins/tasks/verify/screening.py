"""The problems for which a score is no evidence of authorship, whatever the method."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy as np

from forensics_core import Novelty, Probes
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR
from forensics_plugins.tasks.verify.mismatch import mismatched
from forensics_plugins.tasks.verify.plan import Plan

COPY = "the questioned text copies the known text, which says nothing of style"
UNLIKE = "the questioned text is unlike the whole reference set"


@dataclass(frozen=True)
class Screening:
    """Problems go by their number in the plan."""

    refusals: Mapping[int, str]
    """The problems that get a score and nothing more, and why."""
    mismatched: Set[int]
    """The problems for which a likeness is no evidence, though an unlikeness is."""

    @staticmethod
    def of(plan: Plan) -> "Screening":
        return Screening(refusals(plan), mismatched(plan))


def refusals(plan: Plan) -> dict[int, str]:
    copies = {number: COPY for number, trial in enumerate(plan.trials) if plan.is_copy(trial)}
    return dict.fromkeys(_foreign(plan), UNLIKE) | copies


def _foreign(plan: Plan) -> list[int]:
    """A collection that is its own cohort holds its questioned texts, so none can be foreign."""
    if not (plan.material.cut and plan.ready):
        return []
    catalogue, found = plan.catalogue, []
    writers = np.where(catalogue.authors == NO_AUTHOR, -1 - catalogue.works, catalogue.authors)
    present, labels = np.unique(writers[catalogue.members], return_inverse=True)
    novelty = Novelty(plan.fitted, labels)
    for band, numbers in plan.ready.items():
        some = plan.probes[band][np.isin(writers[plan.probes[band]], present)]
        if len(some):
            theirs = np.searchsorted(present, writers[some])
            probes = Probes(plan.batch[some], some, theirs, catalogue.works[some])
            texts = plan.batch[[plan.trials[number].questioned for number in numbers]]
            found += np.array(numbers)[novelty.foreign(texts, probes)].tolist()
    return found
