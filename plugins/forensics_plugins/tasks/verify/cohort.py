"""The other texts that a problem is judged against, and every distance that takes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forensics_core import (
    Batch,
    Bools,
    ComparedTexts,
    Comparison,
    FittedView,
    Floats,
    Ints,
    Usual,
    View,
)

NO_AUTHOR = -1
AT_ONCE = 256
"""Trials are measured in runs of this many, which bounds the memory."""


@dataclass(frozen=True)
class Trial:
    """A questioned text against known ones, by their numbers."""

    questioned: int
    known: tuple[int, ...]
    same: bool | None = None
    absent: int = NO_AUTHOR
    """An author who supplies no impostors, besides the known texts' own."""


@dataclass(frozen=True)
class Catalogue:
    """What is known of each distinct text, by its number, and which texts make up the cohort."""

    lengths: Ints
    works: Ints
    """Equal for a text, its near-copies, its pieces and the others of its group."""
    authors: Ints
    members: Ints

    def apart_from(self, texts: Sequence[int], authors: Sequence[int]) -> Bools:
        """Which members are neither of one work with these texts nor by these authors."""
        named = np.array([author for author in set(authors) if author != NO_AUTHOR], np.int64)
        related = self.works[list(texts), None] == self.works[self.members]
        by_them = named[:, None] == self.authors[self.members]
        return np.asarray(~(related.any(axis=0) | by_them.any(axis=0)))

    def impostors(self, trial: Trial) -> Ints:
        """The places, among the members, of those that may stand in for the trial's texts."""
        authors = [*self.authors[list(trial.known)].tolist(), trial.absent]
        return np.flatnonzero(self.apart_from([trial.questioned, *trial.known], authors))


@dataclass(frozen=True, eq=False)
class Cohort:
    """A catalogue's texts, as some views measure them. Those are fitted on the members."""

    catalogue: Catalogue
    texts: Batch
    fitted: Batch
    views: Sequence[View]

    def comparisons(self, trials: Sequence[Trial]) -> Iterator[Comparison]:
        """Each trial's comparison, in order."""
        for start in range(0, len(trials), AT_ONCE):
            run = trials[start : start + AT_ONCE]
            questioned = np.unique([trial.questioned for trial in run])
            known = np.unique([text for trial in run for text in trial.known])
            outward, inward = self.to_members(questioned), self._from_members(known)
            between = self._between(questioned, known, outward)
            for trial in run:
                row = np.searchsorted(questioned, trial.questioned)
                columns, others = (
                    np.searchsorted(known, trial.known),
                    self.catalogue.impostors(trial),
                )
                to, back = (Usual(u.mean[:, others], u.spread[:, others]) for u in self._usual)
                yield Comparison(
                    between[:, row, columns],
                    outward[:, row, others],
                    inward[:, columns][:, :, others],
                    to,
                    back,
                )

    def compared(self, trials: Sequence[Trial], seed: int) -> Iterator[ComparedTexts]:
        """Each trial's texts, as the first view has them."""
        view = self.views[0]
        texts = self.fitted.texts(view.normalizers, view.tokenizer, view.punctuation).of(self.texts)
        for trial in trials:
            reference = self.catalogue.members[self.catalogue.impostors(trial)]
            yield ComparedTexts(texts, trial.questioned, np.array(trial.known), reference, seed)

    def to_members(self, texts: Ints) -> Floats:
        """[view, text, member]"""
        return self._completed(
            self._within, texts, lambda new: self._measure(new, self.catalogue.members)
        )

    def _from_members(self, texts: Ints) -> Floats:
        """[view, text, member], with the member as x and the text as y."""
        if all(FittedView.of(view, self.fitted).symmetric for view in self.views):
            return self.to_members(texts)
        return self._completed(
            self._within.swapaxes(1, 2),
            texts,
            lambda new: self._measure(self.catalogue.members, new).swapaxes(1, 2),
        )

    def _measure(self, rows: Ints, columns: Ints) -> Floats:
        left, right = self.texts[rows], self.texts[columns]
        return np.stack(
            [FittedView.of(view, self.fitted).between(left, right) for view in self.views]
        )

    def _completed(self, have: Floats, texts: Ints, measure: Callable[[Ints], Floats]) -> Floats:
        """A row for each text: a member's is in `have`, and any other's is measured."""
        places = self._places[texts]
        block = have[:, places]
        if (outside := places < 0).any():
            block[:, outside] = measure(texts[outside])
        return block

    def _between(self, questioned: Ints, known: Ints, outward: Floats) -> Floats:
        return self._completed(
            outward.swapaxes(1, 2), known, lambda new: self._measure(questioned, new).swapaxes(1, 2)
        ).swapaxes(1, 2)

    @cached_property
    def _places(self) -> Ints:
        places = np.full(len(self.catalogue.lengths), -1)
        places[self.catalogue.members] = np.arange(len(self.catalogue.members))
        return places

    @cached_property
    def _within(self) -> Floats:
        every = np.arange(len(self.fitted))
        blocks = [FittedView.of(view, self.fitted).among(every) for view in self.views]
        return np.stack(blocks, dtype=np.float64)

    @cached_property
    def _usual(self) -> list[Usual]:
        works = self.catalogue.works[self.catalogue.members]
        apart = works[:, None] != works
        return [
            Usual(self._within.mean(axis, where=apart), self._within.std(axis, where=apart))
            for axis in (1, 2)
        ]
