"""What is compared with what. Each distinct text gets one number, however often it recurs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from forensics_core import (
    Batch,
    Document,
    Ints,
    Pipeline,
    Problem,
    View,
    canonical,
    duplicates,
    fold,
    language_of,
    listing,
    sampling,
    warn,
)
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR, Catalogue, Cohort, Trial
from forensics_plugins.tasks.verify.scored import evenly

FEWEST_WORDS = 50
FEWEST_IMPOSTORS = 5
AUTHORS_FOR_A_POPULATION = 5
"""With fewer reference authors, a ratio weighs the known author against just those."""
MOST_MEMBERS = 600
"""A larger cohort is sampled: its means and spreads no longer change."""
MOST_PROBES = 300
FEWEST_PROBLEMS, LEAST_SHARE = 4, 0.02
"""A language that is rarer among the problems is a misreading, or has no cohort anyway."""
WHOLE = 0
"""The band of texts that are not cut. Any other band n holds texts of n to 2n words."""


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
    writers: list[list[int]]
    """Sets of texts that are each by one person."""
    probes: Mapping[int, Mapping[int, int]]
    """For each band: some members, and the piece of each that has about that length."""

    @property
    def population(self) -> bool:
        return self.reference_authors >= AUTHORS_FOR_A_POPULATION

    def band(self, text: int) -> int:
        return _band(self.catalogue.lengths[text]) if self.material.cut else WHOLE

    @cached_property
    def fitted(self) -> Batch:
        return self.batch[self.catalogue.members]

    def with_members(self, members: Ints) -> "Plan":
        return replace(self, catalogue=replace(self.catalogue, members=members))

    def apart_from_calibration(self) -> "Plan":
        """With a cohort of the problems' own texts, if those are enough."""
        if self.material.cut or not self.calibration:
            return self
        own = [text for trial in self.trials for text in (trial.questioned, *trial.known)]
        narrowed = self.with_members(np.intersect1d(self.catalogue.members, own))
        return narrowed if narrowed.ready == self.ready else self

    def cohort(self, views: Sequence[View]) -> Cohort:
        return Cohort(self.catalogue, self.batch, self.fitted, views)

    def obstacle(self, trial: Trial) -> str | None:
        """Why a trial cannot be scored, if it cannot."""
        lengths = self.catalogue.lengths
        questioned, known = lengths[trial.questioned], lengths[list(trial.known)].sum()
        if min(questioned, known) < FEWEST_WORDS:
            return (
                f"too little text: {questioned} questioned and {known} known words, "
                f"where each side needs {FEWEST_WORDS}"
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
        return [self.obstacle(trial) for trial in self.trials]

    @cached_property
    def ready(self) -> dict[int, list[int]]:
        """The numbers of the problems that can be scored, by band."""
        ready = defaultdict(list)
        for number, obstacle in enumerate(self.obstacles):
            if not obstacle:
                ready[self.band(self.trials[number].questioned)].append(number)
        return dict(sorted(ready.items()))


def plan(material: Material, pipeline: Pipeline) -> Plan:
    problems = [*material.problems, *material.calibration]
    texts = _Texts([*material.reference, *_documents(problems)])
    batch = Batch.of(pipeline, texts.distinct)
    lengths, works = batch.lengths, duplicates.works(batch)
    authors, suspect = _authors(material, texts, works)
    trials = [_trial(problem, texts, lengths, works) for problem in problems]
    trials, calibration = trials[: len(material.problems)], trials[len(material.problems) :]
    parts = _members(material, texts, lengths, authors, suspect)
    members = np.concatenate([evenly(part, MOST_MEMBERS) for part in parts])
    chosen = np.concatenate([evenly(evenly(part, MOST_MEMBERS), MOST_PROBES) for part in parts])
    asked = {text for trial in trials for text in (trial.questioned, *trial.known)}
    bands = {_band(lengths[text]) for text in asked} if material.cut else {WHOLE}
    pieces, parents, probes = _probes(batch, chosen.tolist(), bands)
    if pieces:
        batch = Batch.of(pipeline, [*texts.distinct, *pieces])
    origins = np.array([*range(len(texts.distinct)), *parents])
    catalogue = Catalogue(batch.lengths, works[origins], authors[origins], members)
    labelled = all(document.author for document in material.reference)
    named = set(authors[members].tolist()) - {NO_AUTHOR}
    if material.cut and (labelled or suspect != NO_AUTHOR):
        writers = [members[authors[members] == author].tolist() for author in sorted(named)]
    else:
        writers = [list(known) for known in sorted({t.known for t in (*trials, *calibration)})]
    return Plan(
        material,
        batch,
        catalogue,
        [replace(trial, same=None) for trial in trials],  # No answer may see its own truth.
        list(dict.fromkeys(calibration)),
        suspect,
        len(named - {suspect}) if labelled else 0,
        writers,
        probes,
    )


class _Texts:
    """Numbers that depend on the texts alone: not on names, order or white space."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._spelled: dict[str, str] = {}
        first: dict[str, Document] = {}
        for document in documents:
            if document.text not in self._spelled:
                self._spelled[document.text] = " ".join(canonical(document.text).split())
                first.setdefault(self._spelled[document.text], document)
        self._numbers = {text: number for number, text in enumerate(sorted(first))}
        self.distinct = [first[text] for text in self._numbers]

    def numbers(self, documents: Iterable[Document]) -> Ints:
        return np.array([self._numbers[self._spelled[d.text]] for d in documents], np.int64)


def _documents(problems: Iterable[Problem]) -> list[Document]:
    return [text for problem in problems for text in (*problem.known, problem.questioned)]


def _sample(problem: Problem) -> str:
    """Enough of a problem to tell its language by."""
    text = max((document.text for document in _documents([problem])), key=len)
    return text[max(len(text) // 2 - 400, 0) :][:800]


def _authors(material: Material, texts: _Texts, works: Ints) -> tuple[Ints, int]:
    """A number for each text's author, and the suspect's."""
    names = sorted({fold(document.author) for document in material.reference if document.author})
    numbers = defaultdict(lambda: NO_AUTHOR, {name: n for n, name in enumerate(names)})
    authors = np.full(len(works), NO_AUTHOR)
    stated = [numbers[fold(document.author or "")] for document in material.reference]
    authors[texts.numbers(material.reference)] = stated
    if material.suspect is None:
        return authors, NO_AUTHOR
    known = texts.numbers(material.problems[0].known)
    copies = np.isin(works, works[known])
    aliases = {*authors[copies].tolist(), numbers[fold(material.suspect)]} - {NO_AUTHOR}
    if aliases:
        warn(
            "reference-holds-known-author",
            f"In `reference`, {listing([names[alias] for alias in sorted(aliases)])} has the known "
            "author's name or one of the known texts. Those texts serve as no impostors.",
        )
    authors[copies | np.isin(authors, list(aliases))] = len(names)
    return authors, len(names)


def _trial(problem: Problem, texts: _Texts, lengths: Ints, works: Ints) -> Trial:
    (questioned,), known = texts.numbers([problem.questioned]), texts.numbers(problem.known)
    copies = (works[known] == works[questioned]) & (lengths[known] > 0)
    if copies.any():
        names = [problem.known[at].name for at in np.flatnonzero(copies)]
        warn(
            "questioned-among-known",
            f"'{problem.questioned.name}' is a copy of, or of one group with, {listing(names)}. "
            "That says nothing of style, so only the other known texts count.",
            [problem.questioned.name, *names],
        )
    usable = np.unique(known[~copies & (lengths[known] > 0)])
    if not len(usable):  # The copies still give a score, though no verdict.
        usable = np.unique(known[copies])
    return Trial(int(questioned), tuple(evenly(usable, MOST_MEMBERS).tolist()), problem.same)


def _members(
    material: Material, texts: _Texts, lengths: Ints, authors: Ints, suspect: int
) -> list[Ints]:
    """The reference set if there is one, else the collection. A case adds its known texts."""
    one_case = suspect != NO_AUTHOR
    collection = [*material.calibration, *([] if one_case else material.problems)]
    others = np.unique(texts.numbers(material.reference or _documents(collection)))
    own = np.flatnonzero((authors == suspect) & one_case)
    if one_case:  # Near-copies of the known texts that are only questioned take no part.
        own = np.intersect1d(own, [*others, *texts.numbers(material.problems[0].known)])
    parts = (np.setdiff1d(others, own), own)
    return [part[lengths[part] > 0] for part in parts]


def _band(length: int) -> int:
    return FEWEST_WORDS << (max(int(length) // FEWEST_WORDS, 1).bit_length() - 1)


def _probes(
    batch: Batch, chosen: list[int], bands: set[int]
) -> tuple[list[Document], list[int], dict[int, dict[int, int]]]:
    """New pieces, the text that each was cut from, and `Plan.probes`."""
    pieces: list[Document] = []
    parents, lengths = [], batch.lengths
    probes = {band: dict(zip(chosen, chosen, strict=True)) for band in sorted(bands)}
    for band in sorted(bands - {WHOLE}):
        for place, text in enumerate(chosen):
            # Multiples of the golden ratio spread the lengths evenly over the band.
            size = int(band * 2 ** (place * 0.618034 % 1))
            if (spare := int(lengths[text]) - size) > 0:
                probes[band][text] = len(batch) + len(pieces)
                pieces += sampling.excerpts(batch, text, [(spare // 2, spare // 2 + size)])
                parents.append(text)
    return pieces, parents, probes
