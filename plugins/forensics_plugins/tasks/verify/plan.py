"""What is compared with what. Each distinct text gets one number, however often it recurs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from forensics_core import (
    Batch,
    Document,
    Ints,
    Pipeline,
    Problem,
    View,
    bands,
    canonical,
    duplicates,
    fold,
    language_of,
    listing,
    warn,
)
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR, Catalogue, Cohort, Trial
from forensics_plugins.tasks.verify.cutting import WHOLE, Cutter, evenly

SHORT, SHORTEST = 100, 50
"""Fewer words are too few: the second among texts that are themselves that short."""
FEWEST_WORKS = 5
"""Questioned works needed in same-author trials, and in different-author ones, for a verdict."""
FEWEST_IMPOSTORS = 5
AUTHORS_FOR_A_POPULATION = 5
"""With fewer reference authors, a ratio weighs the known author against just those."""
MOST_MEMBERS = 600
"""A larger cohort is sampled: its means and spreads no longer change."""
MOST_PROBES, MOST_OWN_PROBES = 240, 60
"""At each length: of other writers' texts, and of the known ones."""
FEWEST_PROBLEMS, LEAST_SHARE = 4, 0.02
"""A language that is rarer among the problems is a misreading, or has no cohort anyway."""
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
    writers: list[list[int]]
    """Sets of texts that are each by one person, for the known side of trials."""
    probes: Mapping[int, Ints]
    """For each band: the writers' texts, or pieces of them, to be questioned in trials."""
    halved: bool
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


def plan(material: Material, pipeline: Pipeline, seed: int) -> Plan:
    problems = [*material.problems, *material.calibration]
    texts = _Texts([*material.reference, *_documents(problems)])
    batch = Batch.of(pipeline, texts.distinct)
    lengths, works = batch.lengths, duplicates.works(batch)
    authors, suspect = _authors(material, texts, lengths, works)
    trials = [_trial(problem, texts, lengths, works) for problem in problems]
    trials, calibration = trials[: len(material.problems)], trials[len(material.problems) :]
    calibration = _if_enough(list(dict.fromkeys(calibration)), works)
    others, own = _members(material, texts, lengths, authors, suspect)
    members = np.append(others, own)
    labelled = all(document.author for document in material.reference)
    named = set(authors[members].tolist()) - {NO_AUTHOR}
    cutter, sides = Cutter(batch, works, seed), sorted({t.known for t in trials if t.known})
    known = np.unique(np.fromiter(chain(*sides), np.int64))
    asked = lengths[[*known, *(trial.questioned for trial in trials)]]
    wanted = np.unique(bands(asked[asked >= SHORTEST])).tolist() if material.cut else [WHOLE]
    paired = sum(count for side in sides if (count := len(set(works[list(side)]))) > 1)
    by_author = bool(named) and (labelled or suspect != NO_AUTHOR)
    if halved := not (by_author or calibration) and paired < FEWEST_WORKS:
        halves = [cutter.halves(side[0]) for side in sides[:MOST_PROBES]]
        writers = [[second] for _, second in halves]
        probes = dict.fromkeys(wanted, np.array([first for first, _ in halves], np.int64))
    elif by_author:
        given = texts.numbers(text for problem in material.problems for text in problem.known)
        size = max(int(np.median(lengths[given])), SHORTEST)
        writers = _by_author(members, authors, suspect, lambda some: cutter.cut(some, size))
        parts = (others, MOST_PROBES), (own, MOST_OWN_PROBES)
        probes = {b: np.hstack([cutter.probes(*part, b) for part in parts]) for b in wanted}
    else:
        writers, unnamed = [list(side) for side in sides], others[: len(others) * material.cut]
        parts = (np.setdiff1d(unnamed, known), MOST_PROBES), (known, MOST_PROBES)
        probes = {b: np.hstack([cutter.probes(*part, b) for part in parts]) for b in wanted}
    origins = np.array([*range(len(batch)), *cutter.sources], np.int64)
    if cutter.pieces or suspect != NO_AUTHOR:
        # Evidence sets the candidate against everyone else.
        labels = np.where(authors[origins] == suspect, CANDIDATE, OTHERS).tolist()
        documents = zip([*batch, *cutter.pieces], labels, strict=True)
        batch = batch.fresh([replace(document, author=label) for document, label in documents])
    return Plan(
        material,
        batch,
        Catalogue(batch.lengths, works[origins], authors[origins], members),
        [replace(trial, same=None) for trial in trials],  # No answer may see its own truth.
        calibration,
        suspect,
        len(named - {suspect}) if labelled else 0,
        writers,
        probes,
        halved,
    )


def _by_author(
    members: Ints, authors: Ints, suspect: int, cut: Callable[[Ints], Ints]
) -> list[list[int]]:
    """The suspect's texts whole, and each other author's cut to match them."""
    # In the order of their texts, so that renaming authors changes nothing.
    named = [author for author in dict.fromkeys(authors[members].tolist()) if author != NO_AUTHOR]
    theirs = {author: members[authors[members] == author] for author in named}
    return [
        (texts if author == suspect else cut(texts)).tolist() for author, texts in theirs.items()
    ]


def _if_enough(calibration: list[Trial], works: Ints) -> list[Trial]:
    same, different = (
        len({works[t.questioned] for t in calibration if t.same is kind}) for kind in (True, False)
    )
    if calibration and min(same, different) < FEWEST_WORKS:
        warn(
            "few-calibration-problems",
            f"`calibration` has {same} same-author and {different} different-author problems, too "
            f"few to calibrate on. Give at least {FEWEST_WORKS} of each, in each language.",
        )
        return []
    return calibration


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


def _authors(material: Material, texts: _Texts, lengths: Ints, works: Ints) -> tuple[Ints, int]:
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
    # Anyone may write the same few words, such as "Okay".
    aliases = {
        *authors[copies & (lengths >= SHORTEST)].tolist(),
        numbers[fold(material.suspect)],
    } - {NO_AUTHOR}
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
    return [evenly(part[lengths[part] > 0], MOST_MEMBERS) for part in parts]
