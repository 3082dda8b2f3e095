"""The problems for which a score is no evidence of authorship, whatever the method."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from itertools import compress

import numpy as np

from forensics_core import Bools, Ints, Novelty, Probes, bands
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
        strange = _foreign_sides(plan, {trial.known for trial in trials.values()})
        found = {n: KNOWN_UNLIKE for n, trial in trials.items() if trial.known in strange}
        test = _ForeignTest(plan, plan.catalogue.members)
        for band, numbers in plan.ready.items():
            foreign = test.foreign([trials[number].questioned for number in numbers], band)
            found |= dict.fromkeys(compress(numbers, foreign), UNLIKE)
    return found | {n: COPY for n, trial in trials.items() if plan.is_copy(trial)}


def _foreign_sides(plan: Plan, sides: set[tuple[int, ...]]) -> set[tuple[int, ...]]:
    """The sets of known texts that are mostly foreign to the reference."""
    catalogue = plan.catalogue
    others = catalogue.apart_from([], [plan.suspect])
    if plan.reference_authors and not plan.population and plan.suspect != NO_AUTHOR:
        # A few authors cannot show how far a distinctive one may lie, so only language counts.
        languages = Novelty(plan.fitted, others.astype(np.int64)).languages()
        return sides if np.ptp(languages) else set()
    band = int(bands(np.array(plan.known_words)))
    tested = sorted({text for side in sides for text in side if plan.band(text) >= band})
    foreign = _ForeignTest(plan, catalogue.members[others]).foreign(tested, band)
    votes = dict(zip(tested, np.where(foreign, 1, -1).tolist(), strict=True))
    return {side for side in sides if sum(votes.get(text, 0) for text in side) > 0}


class _ForeignTest:
    """The novelty test, against some of a plan's texts."""

    def __init__(self, plan: Plan, among: Ints) -> None:
        authors, works = plan.catalogue.authors, plan.catalogue.works
        writers = np.where(authors == NO_AUTHOR, -1 - works, authors)
        self._plan, self._writers = plan, writers if np.ptp(writers[among]) else works
        self._present, labels = np.unique(self._writers[among], return_inverse=True)
        self._novelty = Novelty(plan.batch[among], labels)

    def foreign(self, texts: list[int], band: int) -> Bools:
        batch, drawn = self._plan.batch, self._plan.probes[band]
        some = drawn[np.isin(self._writers[drawn], self._present)]
        if not (texts and len(some) and len(self._present) > 1):
            return np.zeros(len(texts), np.bool_)
        labels = np.searchsorted(self._present, self._writers[some])
        probes = Probes(batch[some], some, labels, self._plan.catalogue.works[some])
        return self._novelty.foreign(batch[texts], probes)
