"""What is compared with what, whatever the method."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from forensics_core import (
    Batch,
    Document,
    Ints,
    Problem,
    View,
    bands,
    language_of,
)
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR, Catalogue, Cohort, Trial

SHORT, SHORTEST = 100, 50
"""Fewer words are too few: the second among texts that are themselves that short."""
FEWEST_WORKS = 5
"""Questioned works needed in same-author trials, and in different-author ones, for a verdict."""
FEWEST_IMPOSTORS = 5
AUTHORS_FOR_A_POPULATION = 5
"""With fewer reference authors, a ratio weighs the known author against just those."""
FEWEST_PROBLEMS, LEAST_SHARE = 4, 0.02
"""A language that is rarer among the problems is a misreading, or has no cohort anyway."""
WHOLE = 0
"""The band of texts that are not cut. Any other band n holds texts of about n words."""
CANDIDATE, OTHERS = "the candidate", "the reference"


@dataclass(frozen=True)
class Material:
    """Problems and what they are judged against."""

    problems: Sequence[Problem]
    calibration: Sequence[Problem] = ()
    reference: Sequence[Document] = ()
    suspect: str | None = None
    """For one case: the name that the known author may also have in the reference."""
    language: str | None = None

    @property
    def cut(self) -> bool:
        """Whether the cohort comes from elsewhere, and so is cut to the problems' lengths."""
        return bool(self.reference) or self.suspect is not None

    def by_language(self) -> list["Material"]:
        """Texts in another language are no impostors, so a mixed collection is taken apart."""
        if self.language or self.cut:
            return [self]
        every = [*self.problems, *self.calibration]
        spoken = {id(problem): language_of(_sample(problem)) or "" for problem in every}
        counts = Counter(spoken.values())
        usual = min(counts, key=lambda code: (-counts[code], code))
        enough = max(FEWEST_PROBLEMS, LEAST_SHARE * len(every))

        def those(problems: Sequence[Problem], language: str) -> list[Problem]:
            codes = (spoken[id(problem)] for problem in problems)
            codes = (code if counts[code] >= enough else usual for code in codes)
            return [p for p, code in zip(problems, codes, strict=True) if code == language]

        return [
            Material(problems, those(self.calibration, language), language=language or None)
            for language in sorted(counts)
            if (problems := those(self.problems, language))
        ]


@dataclass(frozen=True)
class Plan:
    """The same for every method. `trials` has an entry for each problem."""

    material: Material
    batch: Batch
    catalogue: Catalogue
    trials: list[Trial]
    calibration: list[Trial]
    suspect: int
    reference_authors: int
    """Those besides the suspect; 0 unless every reference text has an author."""
    known_words: int
    """The length of a usual known text."""
    writers: Sequence[list[int]] = ()
    """Sets of texts that are each by one person, for the known side of trials."""
    probes: Mapping[int, Ints] = field(default_factory=dict)
    """For each band: texts of known authorship, or pieces of them, to be questioned in trials."""
    halved: bool = False
    """Whether the writers have one work each, so that one half is tried against the other."""

    @property
    def population(self) -> bool:
        return self.reference_authors >= AUTHORS_FOR_A_POPULATION

    @property
    def gives_ratios(self) -> bool:
        """Whether built trials do. Not a collection's known sets: two may share an author."""
        return bool(self.reference_authors or self.suspect != NO_AUTHOR)

    def by_candidate(self, text: int) -> bool:
        return bool(self.catalogue.authors[text] == self.suspect != NO_AUTHOR)

    def band(self, text: int) -> int:
        return int(bands(self.catalogue.lengths[text])) if self.material.cut else WHOLE

    @cached_property
    def fitted(self) -> Batch:
        return self.batch[self.catalogue.members]

    def apart_from_calibration(self) -> "Plan":
        """With a cohort of the problems' own texts, if those are enough."""
        if self.material.cut or not self.material.calibration:
            return self
        own = [text for trial in self.trials for text in (trial.questioned, *trial.known)]
        members = np.intersect1d(self.catalogue.members, own)
        narrowed = replace(self, catalogue=replace(self.catalogue, members=members))
        return narrowed if narrowed.ready == self.ready else self

    def cohort(self, views: Sequence[View]) -> Cohort:
        return Cohort(self.catalogue, self.batch, self.fitted, views)

    def obstacle(self, trial: Trial, fewest: int = SHORTEST) -> str | None:
        """Why a trial cannot be scored, if it cannot."""
        lengths = self.catalogue.lengths
        questioned, known = lengths[trial.questioned], lengths[list(trial.known)].sum()
        if min(questioned, known) < fewest:
            return (
                f"too little text: {questioned} questioned and {known} known words, "
                f"where each side needs {fewest}"
            )
        if (count := len(self.catalogue.impostors(trial))) < FEWEST_IMPOSTORS:
            return (
                f"too few other texts to compare with: {count}, where {FEWEST_IMPOSTORS} are "
                "needed. Add texts by other authors to `reference`"
            )
        return None

    def is_copy(self, trial: Trial) -> bool:
        works = self.catalogue.works
        return works[trial.questioned] in works[list(trial.known)]

    @cached_property
    def obstacles(self) -> list[str | None]:
        def fewest(trial: Trial) -> int:
            if not (self.material.cut and trial.known):
                return SHORTEST
            usual = np.quantile(self.catalogue.lengths[list(trial.known)], 0.25)
            return int(np.clip(usual / 2, SHORTEST, SHORT))

        return [self.obstacle(trial, fewest(trial)) for trial in self.trials]

    @cached_property
    def ready(self) -> dict[int, list[int]]:
        """The numbers of the problems that can be scored, by band."""
        ready = defaultdict(list)
        for number, obstacle in enumerate(self.obstacles):
            if not obstacle:
                ready[self.band(self.trials[number].questioned)].append(number)
        return dict(sorted(ready.items()))


def _sample(problem: Problem) -> str:
    """Enough of a problem to tell its language by."""
    text = max((document.text for document in (*problem.known, problem.questioned)), key=len)
    return text[max(len(text) // 2 - 400, 0) :][:800]
