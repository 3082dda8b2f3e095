"""The authors that a text is compared with in trials, and how near it lies to each of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from forensics_core import (
    Attributor,
    Batch,
    Bools,
    Classifier,
    Dictionaries,
    Floats,
    Ints,
    Keys,
    Novelty,
    Overlap,
    Probes,
    among,
    bands,
    split_lone_works,
)

COMMON = 200
"""The commonest tokens, which show little of a text's subject."""
WHOLE = 32_000
"""From this many words on, the probes are whole texts, so one band serves."""


@dataclass(frozen=True, eq=False)
class Lineup:
    """Candidates, and perhaps reference writers, of whom a work each can be held out."""

    attributor: Attributor
    candidates: Ints
    """For each author, their number among the task's candidates, or -1."""
    split: Bools
    """For each author, whether their works here are the parts of a single one."""

    @staticmethod
    def of(whole: Attributor, candidates: list[str]) -> "Lineup":
        labels, attributor = whole.classifier.labels, whole
        texts, sources, works = split_lone_works(whole.known, labels, whole.groups)
        if texts is not whole.known:
            attributor = replace(whole, known=texts, groups=works)
        numbers = {author: number for number, author in enumerate(candidates)}
        places = np.array([numbers.get(author, -1) for author in whole.authors])
        return Lineup(attributor, places, np.bincount(labels[sources]) > np.bincount(labels))

    @property
    def labels(self) -> Ints:
        return self.attributor.classifier.labels

    @cached_property
    def works(self) -> Ints:
        return works_of(self.attributor)

    @property
    def triable(self) -> bool:
        """The trials of one author would say nothing of how the others fare."""
        return bool((self.works > 1).sum() > 1)

    def bands(self, lengths: Ints) -> Ints:
        """The length of the probes that speak for each text: one that most authors can supply."""
        longest = np.zeros(len(self.candidates), np.int64)
        np.maximum.at(longest, self.labels, self.attributor.known.lengths)
        return bands(np.minimum(lengths, min(int(np.median(longest[self.works > 1])), WHOLE)))

    @cached_property
    def novelty(self) -> Novelty:
        return novelty_of(self.attributor)

    @cached_property
    def sees_form(self) -> bool:
        """A transcript without marks, or a text in capitals, misleads a method that sees them."""
        folding = self.attributor.known.pipeline.registry.default("normalizer")
        views = self.attributor.method.views
        return any(view.punctuation or folding not in view.normalizers for view in views)

    @cached_property
    def overlaps(self) -> list[Overlap]:
        """Of all tokens, and of the commonest."""
        known = self.attributor.known
        tokens = Overlap(partial(_counted, self.sees_form), known, self.labels)
        centres = tokens.centres
        usual = np.bincount(centres.ids, centres.values, len(centres.table)).round(5)
        common = centres.table.keys[np.lexsort((centres.table.keys, -usual))[:COMMON]]
        return [tokens, Overlap(partial(_only, common, tokens.count), known, self.labels)]

    def nearness(self, texts: Batch) -> list[Floats]:
        """Arrays of texts × authors: the scores, the overlaps, and each view's mean nearness."""
        scores, *views = measured(self.attributor, texts)
        return [scores, *(overlap.of(texts) for overlap in self.overlaps), *views]

    def held_out(self, classifier: Classifier, probes: Probes, distances: Floats) -> list[Floats]:
        """All but the scores, for probes, each without its own work."""
        overlaps = [overlap.held_out(probes, self.attributor.groups) for overlap in self.overlaps]
        return [*overlaps, *_means(classifier, distances, probes.works)]


def works_of(attributor: Attributor) -> Ints:
    """How many each author has."""
    return np.bincount(np.unique([attributor.classifier.labels, attributor.groups], axis=1)[0])


def novelty_of(attributor: Attributor) -> Novelty:
    """One for a batch of known texts, however many methods are fitted on it."""
    known = attributor.known
    return known.own.get(Novelty, lambda: Novelty(known, attributor.classifier.labels))


def measured(attributor: Attributor, texts: Batch) -> list[Floats]:
    """The scores, then for each view minus the mean distance to each author's texts."""

    def measure() -> list[Floats]:
        shape = len(texts), len(attributor.authors)
        views = () if attributor.classifier.needs_vectors else attributor.method.views
        found: list[Floats] = [np.empty(shape), *(np.empty(shape, np.float32) for _ in views)]
        for classifier, rows in attributor.classifiers(texts):
            for part in classifier.parts(len(rows)):
                distances = classifier.distances(texts[rows[part]])
                parts = classifier.model.score(distances), *_means(classifier, distances)
                for whole, own in zip(found, parts, strict=True):
                    whole[rows[part]] = own
        return found

    return texts.own.get(attributor, measure)


def _means(classifier: Classifier, distances: Floats, without: Ints | None = None) -> list[Floats]:
    if classifier.needs_vectors:
        return []
    order = np.argsort(classifier.labels, kind="stable")
    starts = np.flatnonzero(np.diff(classifier.labels[order], prepend=-1))
    columns = slice(None) if (np.diff(order) > 0).all() else order

    def sums(values: Floats) -> Floats:
        return np.add.reduceat(values[..., columns], starts, axis=-1)

    if without is None:
        return list(sums(distances) / -np.bincount(classifier.labels))
    kept = (without[:, None] != classifier.groups).astype(distances.dtype)
    return list(sums(distances * kept) / -np.maximum(sums(kept), 1))


def _counted(form: bool, texts: Batch) -> Dictionaries:
    tokens = texts.texts((), punctuation=True).tokens if form else texts.words
    return Dictionaries.of_tokens(tokens)


def _only(keys: Keys, count: Callable[[Batch], Dictionaries], texts: Batch) -> Dictionaries:
    counts = count(texts)
    return counts.where(among(counts.table.keys, keys)[counts.ids])
