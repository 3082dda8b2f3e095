"""The problems for which a score is no evidence of authorship, whatever the method."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy as np

from forensics_core import Ints, Novelty, Probes
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR
from forensics_plugins.tasks.verify.mismatch import mismatched
from forensics_plugins.tasks.verify.plan import Plan

COPY = "the questioned text copies the known text, which says nothing of style"
UNLIKE = "the questioned text is unlike the whole reference set"
KNOWN_UNLIKE = "the known texts are unlike the whole reference set"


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
    trials = {n: plan.trials[n] for numbers in plan.ready.values() for n in numbers}
    found = {}
    # A collection that is its own cohort holds its texts, so none of them can be foreign to it.
    if plan.material.cut and trials:
        catalogue, sides = plan.catalogue, {trial.known for trial in trials.values()}
        known = _foreign_known(plan, {text for side in sides for text in side})
        strange = {side for side in sides if 2 * len(known.intersection(side)) > len(side)}
        found = {n: KNOWN_UNLIKE for n, trial in trials.items() if trial.known in strange}
        asked = _foreign(plan, catalogue.members, {trial.questioned for trial in trials.values()})
        found |= {n: UNLIKE for n, trial in trials.items() if trial.questioned in asked}
    return found | {n: COPY for n, trial in trials.items() if plan.is_copy(trial)}


def _foreign_known(plan: Plan, texts: set[int]) -> set[int]:
    """A few authors cannot show how far a distinctive one may lie, so then only language counts."""
    catalogue = plan.catalogue
    others = catalogue.members[catalogue.apart_from([], [plan.suspect])]
    if plan.population or not plan.reference_authors or plan.suspect == NO_AUTHOR:
        return _foreign(plan, others, texts)
    sides = np.isin(catalogue.members, others).astype(np.int64)
    return texts if np.ptp(Novelty(plan.fitted, sides).languages()) else set()


def _foreign(plan: Plan, among: Ints, texts: set[int]) -> set[int]:
    """The texts that lie far beyond where those `among` do from each other's writers."""
    catalogue, found = plan.catalogue, set[int]()
    writers = np.where(catalogue.authors == NO_AUTHOR, -1 - catalogue.works, catalogue.authors)
    if len(set(writers[among].tolist())) < 2:
        writers = catalogue.works
    present, labels = np.unique(writers[among], return_inverse=True)
    novelty = Novelty(plan.batch[among], labels)
    for band, drawn in plan.probes.items():
        asked = np.array([text for text in sorted(texts) if plan.band(text) == band], np.int64)
        some = drawn[np.isin(writers[drawn], present)]
        if len(asked) and len(some) and len(present) > 1:
            theirs = np.searchsorted(present, writers[some])
            probes = Probes(plan.batch[some], some, theirs, catalogue.works[some])
            found.update(asked[novelty.foreign(plan.batch[asked], probes)].tolist())
    return found
