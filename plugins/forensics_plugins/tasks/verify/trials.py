"""Trials with a known truth, built from sets of texts that are each by one writer."""

import numpy as np

from forensics_plugins.tasks.verify.cohort import NO_AUTHOR, Trial
from forensics_plugins.tasks.verify.plan import Plan

MOST_KNOWN = 5
RIVALS = 2
"""Different-author trials for each questioned text."""


def build_trials(plan: Plan, band: int, seed: int) -> list[Trial]:
    """Question each of a band's probes against its writer's other works, and against others'."""
    random = np.random.default_rng(seed)
    writers, works, authors = plan.writers, plan.catalogue.works, plan.catalogue.authors
    texts = np.array([text for writer in writers for text in writer], np.int64)
    owners = np.repeat(np.arange(len(writers)), [len(writer) for writer in writers])
    # The known side is like the problems' own, in the number of texts and in their length.
    sides = [trial.known for trial in plan.trials if trial.known]
    size = int(np.median([len(side) for side in sides]))
    by_length = sorted(set().union(*sides), key=lambda text: plan.catalogue.lengths[text])
    shortened = plan.probes[plan.band(by_length[len(by_length) // 2])]

    def known_of(writer: int, text: int) -> tuple[int, ...]:
        others = [other for other in writers[writer] if works[other] != works[text]]
        # A trial that took most of a writer's texts would leave no others to validate it on.
        count = min(size, MOST_KNOWN, max(len(others) // 3, 2), len(others))
        return tuple(shortened.get(t, t) for t in random.permutation(others)[:count].tolist())

    trials = []
    for text, probe in plan.probes[band].items():
        own = np.unique(owners[texts == text])
        rivals = random.permutation(owners[~np.isin(owners, own)])[:RIVALS]
        # The writer of a questioned text is seldom in the reference set. A trial that kept
        # that writer's other texts as impostors would be easier than the case.
        absent = int(authors[text]) if plan.population else NO_AUTHOR
        trials += [Trial(probe, known_of(writer, text), True) for writer in own[:1]]
        trials += [Trial(probe, known_of(writer, text), False, absent) for writer in rivals]
    return [trial for trial in trials if not plan.obstacle(trial)]
