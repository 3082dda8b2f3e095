"""Trials with a known truth: each writer's texts, questioned against their own and others'."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from forensics_core import Bools, Floats, Ints
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR, Trial
from forensics_plugins.tasks.verify.plan import Plan

MOST_KNOWN = 16
"""Known texts in a trial. With more, a score hardly changes."""
DISTANT = 0.3
"""The share of a writer's dated works, those furthest in time, that each is tried against."""


def build_trials(plan: Plan, band: int, seed: int) -> list[Trial]:
    """Question each probe against its writer's other works, the candidate's and one rival's."""
    random, catalogue = np.random.default_rng(seed), plan.catalogue
    works, authors, writers = catalogue.works, catalogue.authors, plan.writers
    times = np.array([text.date.timestamp() if text.date else np.nan for text in plan.batch])
    owners = defaultdict(set)
    for writer, texts in enumerate(writers):
        for text in texts:
            owners[works[text]].add(writer)
    candidate = {n for n, texts in enumerate(writers) if plan.by_candidate(texts[0])}
    size = min(
        int(np.median([len(problem.known) for problem in plan.material.problems])), MOST_KNOWN
    )

    def known_of(writer: int, probe: int) -> tuple[int, ...]:
        others = [text for text in writers[writer] if works[text] != works[probe] or plan.halved]
        if writer in owners[works[probe]] and len(others) > 1:
            # Habits drift, and a questioned text is seldom of the same days as the known ones.
            gaps = np.abs(times[others] - times[probe])
            others = np.array(others)[~(gaps < np.quantile(gaps, 1 - DISTANT))].tolist()
        return tuple(random.permutation(others)[: max(size, 1)].tolist())

    trials = []
    for probe in plan.probes[band].tolist():
        own = owners[works[probe]]
        rivals = [n for n in range(len(writers)) if n not in own and n not in candidate]
        rivals = [*candidate - own, *random.permutation(rivals)[: 1 if candidate else 2].tolist()]
        # The writer of a questioned text is seldom in the reference set. A trial that kept
        # that writer's other texts as impostors would be easier than the case.
        absent = int(authors[probe]) if plan.population else NO_AUTHOR
        trials += [Trial(probe, known_of(writer, probe), True) for writer in sorted(own)[:1]]
        trials += [Trial(probe, known_of(writer, probe), False, absent) for writer in rivals]
    return [trial for trial in trials if not plan.obstacle(trial)]


@dataclass(frozen=True, eq=False)
class ScoredTrials:
    """Trials whose truth is known, with an entry for each in every array."""

    scores: Floats
    same: Bools
    works: Ints
    """Of the questioned texts. Trials that question one work are one piece of evidence."""
    authors: Ints
    """Of the questioned texts; each text of unknown authorship has a number of its own."""
    writers: Ints
    """The known texts' author, or NO_AUTHOR."""
    held: Ints
    """[trial, text]: the works on both sides, with some repeated to fill the row."""

    @staticmethod
    def of(trials: Sequence[Trial], scores: Floats, plan: Plan) -> "ScoredTrials":
        catalogue = plan.catalogue
        width = 1 + max((len(trial.known) for trial in trials), default=1)
        rows = [np.resize([trial.questioned, *trial.known], width) for trial in trials]
        texts = np.array(rows, np.int64).reshape(-1, width)
        held, (authors, writers) = catalogue.works[texts], catalogue.authors[texts[:, :2]].T
        same = np.array([trial.same for trial in trials], np.bool_)
        authors = np.where(authors == NO_AUTHOR, -1 - held[:, 0], authors)
        if plan.suspect == NO_AUTHOR:  # Only a case has a candidate, and so an own range.
            writers = np.full(len(trials), NO_AUTHOR)
        return ScoredTrials(scores, same, held[:, 0], authors, writers, held)

    def take(self, kept: Bools) -> "ScoredTrials":
        if kept.all():
            return self
        return ScoredTrials(*(vars(self)[field.name][kept] for field in fields(self)))

    def without(self, works: Iterable[int]) -> "ScoredTrials":
        """The trials that hold none of these works, on either side."""
        return self.take(np.asarray(~np.isin(self.held, list(works)).any(axis=1)))

    @cached_property
    def counts(self) -> tuple[int, int]:
        """The questioned works of the same-author trials, and of the different-author ones."""
        return len(np.unique(self.works[self.same])), len(np.unique(self.works[~self.same]))

    @cached_property
    def weights(self) -> Floats:
        """In each kind of trial every author weighs the same, and so does each of their works."""
        by_work = 1 / _repeats(2 * self.works + self.same)
        return np.asarray(by_work / _repeats(2 * self.authors + self.same, by_work))

    @cached_property
    def noise(self) -> float:
        """The variance of the different-author scores."""
        return float(self.scores[~self.same].var()) if self.counts[1] else 0.0


def _repeats(keys: Ints, weights: Floats | None = None) -> Floats:
    """For each key, the count or weight of all that equal it."""
    places = np.unique(keys, return_inverse=True)[1]
    return np.asarray(np.bincount(places, weights)[places], np.float64)
