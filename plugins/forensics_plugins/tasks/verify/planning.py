"""Makes a plan. Each distinct text gets one number, however often it recurs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from forensics_core import (
    Batch,
    Document,
    Ints,
    Pipeline,
    Problem,
    canonical,
    duplicates,
    fold,
    listing,
    warn,
)
from forensics_plugins.tasks.verify.cohort import NO_AUTHOR, Catalogue, Trial
from forensics_plugins.tasks.verify.cutting import evenly, with_probes
from forensics_plugins.tasks.verify.plan import FEWEST_WORKS, SHORTEST, Material, Plan

MOST_MEMBERS = 600
"""A larger cohort is sampled: its means and spreads no longer change."""


def plan(material: Material, pipeline: Pipeline, seed: int) -> Plan:
    problems = [*material.problems, *material.calibration]
    texts = _Texts([*material.reference, *_documents(problems)])
    batch = Batch.of(pipeline, texts.distinct)
    lengths, works = batch.lengths, duplicates.works(batch)
    authors, suspect = _authors(material, texts, lengths, works)
    trials = [_trial(problem, texts, lengths, works) for problem in problems]
    trials, calibration = trials[: len(material.problems)], trials[len(material.problems) :]
    members = _members(material, texts, lengths, authors, suspect)
    labelled = all(document.author for document in material.reference)
    named = set(authors[members].tolist()) - {NO_AUTHOR, suspect}
    known = lengths[texts.numbers(text for p in material.problems for text in p.known)]
    uncut = Plan(
        material,
        batch,
        Catalogue(lengths, works, authors, members),
        [replace(trial, same=None) for trial in trials],  # No answer may see its own truth.
        _if_enough(list(dict.fromkeys(calibration)), works),
        suspect,
        len(named) if labelled else 0,
        max(int(np.median(known)), SHORTEST) if len(known) else SHORTEST,
    )
    return with_probes(uncut, seed)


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
            "author's name or one of the known texts. Those texts are left out of it.",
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


def _members(material: Material, texts: _Texts, lengths: Ints, authors: Ints, suspect: int) -> Ints:
    """The reference set if there is one, else the collection. A case adds its known texts."""
    one_case = suspect != NO_AUTHOR
    collection = [*material.calibration, *([] if one_case else material.problems)]
    others = np.unique(texts.numbers(material.reference or _documents(collection)))
    own = np.flatnonzero((authors == suspect) & one_case)
    if one_case:  # Near-copies of the known texts that are only questioned take no part.
        own = np.intersect1d(own, [*others, *texts.numbers(material.problems[0].known)])
    parts = (np.setdiff1d(others, own), own)
    return np.hstack([evenly(part[lengths[part] > 0], MOST_MEMBERS) for part in parts])
