"""A method fitted on labelled known texts, ready to score any text."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from weakref import WeakValueDictionary

import numpy as np

from forensics_core.arrays import Floats, Ints, bounds_of
from forensics_core.distance import abreast, views
from forensics_core.distance.views import FittedView
from forensics_core.errors import blame
from forensics_core.inference.committee import Committee, Member, shares_of
from forensics_core.inference.trials import lots
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Stage
from forensics_core.protocols import Known, Model, Rule
from forensics_core.registry.recipes import Method
from forensics_core.runtime import tracked, warn

CELLS = 1 << 26
"""Distances held at once while scoring."""


@dataclass(frozen=True, eq=False)
class Classifier:
    """Its models all take views × rows × known texts, even where there is one view."""

    method: Method
    known: Batch
    groups: Ints
    seed: int = 0

    @cached_property
    def authors(self) -> list[str]:
        return sorted({str(document.author) for document in self.known})

    @cached_property
    def labels(self) -> Ints:
        numbers = {author: number for number, author in enumerate(self.authors)}
        return np.array([numbers[str(document.author)] for document in self.known])

    @property
    def lots(self) -> Ints:
        """A random number below 2³² for each known text, drawn from its words."""
        return self.known.own.get((lots, self.seed), lambda: lots(self.known, self.seed))

    @cached_property
    def spaces(self) -> list[FittedView]:
        spaces = []
        for view in self.method.views:
            spaces.append(FittedView.of(view, self.known))
            if len(self.known) > views.KEPT:
                self.known.forget_tokens()
        return spaces

    @property
    def needs_vectors(self) -> bool:
        return bool(self._rule.worker.needs_vectors)

    @cached_property
    def model(self) -> Model:
        """Fitted on all the known texts."""
        return self._fitted(np.arange(len(self.known)))

    def without(self, groups: Ints) -> Model:
        """Fitted without some groups of known texts: nothing of their labels remains in it."""
        texts = np.flatnonzero(np.isin(self.groups, groups))
        with blame(self._rule.component):
            shortcut = self.model.without(texts)
        return shortcut or self._fitted(np.delete(np.arange(len(self.known)), texts))

    def distances(self, batch: Batch) -> Floats:
        """From each text to each known one, in each view; or its vector, if the rule asks."""
        if batch.shared is not self.known.shared and len(batch) < len(batch.everything):
            # Or stages fitted on pieces would go through all the texts beside these as well.
            batch = batch.fresh(batch.documents)
        if self.needs_vectors:
            return self._vectors(batch)[None]
        stack = views.room_for((len(self.spaces), len(batch), len(self.known)))
        symmetric, own = self._rule.worker.symmetric, self._places(batch)

        def measure(number: int) -> None:
            if own is None:
                self.spaces[number].between(
                    batch, self.known, symmetric=symmetric, out=stack[number]
                )
            else:
                stack[number] = self.spaces[number].to_all(own, symmetric=symmetric)

        abreast.each_view(self.spaces, batch, measure)
        return stack

    def distances_of(self, batches: Sequence[Batch]) -> list[Floats]:
        """The same for several batches, for which the known texts are then prepared only once."""
        kept = len(self.known) <= views.KEPT
        new = [batch for batch in batches if not kept or self._places(batch) is None]
        if len(new) < 2 or any(view.slow for view in self.spaces):
            return list(map(self.distances, batches))
        block = self.distances(self.known.fresh([text for batch in new for text in batch]))
        found = dict(zip(new, np.split(block, bounds_of(map(len, new))[1:-1], axis=1), strict=True))
        return [found[batch] if batch in found else self.distances(batch) for batch in batches]

    def distances_among(self, texts: Ints) -> Floats:
        """The same for some of the known texts themselves, where all will be asked for in turn."""
        if self.needs_vectors:
            return self._known_vectors[None, texts]
        every, symmetric = np.arange(len(self.known)), self._rule.worker.symmetric
        if len(every) <= views.KEPT:
            abreast.among(self.spaces, 0, symmetric, every)
        return np.stack([view.among(texts, every, symmetric=symmetric) for view in self.spaces])

    def parts(self, count: int) -> list[slice]:
        """Runs of rows whose distances fit in memory."""
        step = max(CELLS // (len(self.spaces) * len(self.known)), 1)
        return [slice(start, start + step) for start in range(0, count, step)]

    @cached_property
    def _rule(self) -> Stage:
        return self.known.pipeline.stage("rule", self.method.rule, self.known)

    def _places(self, batch: Batch) -> Ints | None:
        """Where the texts stand among the known ones, if all of them do."""
        if batch.shared is not self.known.shared or not len(batch):
            return None
        places = np.full(len(batch.everything), -1)
        places[self.known.rows] = np.arange(len(self.known))
        return places[batch.rows] if places[batch.rows].min() >= 0 else None

    def _vectors(self, batch: Batch) -> Floats:
        """The views' features side by side, so such a rule needs no fusion."""
        return np.hstack([view.vectors(batch)[1] for view in self.spaces])

    @cached_property
    def _known_vectors(self) -> Floats:
        return self._vectors(self.known)

    def _fitted(self, texts: Ints) -> Model:
        try:
            return self._at_once(texts, self.labels[texts], len(self.authors))
        except _TooManyError:
            return self._committee(texts)

    def _committee(self, texts: Ints) -> Model:
        shares = shares_of(self._facts(texts, self.labels[texts], len(self.authors), 0))
        warn(
            "committee",
            f"Over {views.KEPT:,} known texts are too many for {self.method.name} to compare at "
            f"once, so it takes the mean score of several fits, each to a share of them.",
        )
        members = []
        for share in tracked(shares, f"Fitting {self.method.name}", len(shares)):
            met, labels = np.unique(self.labels[texts[share]], return_inverse=True)
            members.append(Member(self._at_once(texts[share], labels, len(met)), met))
        return Committee(members, len(self.authors))

    def _facts(self, texts: Ints, labels: Ints, authors: int, view: int) -> Known:
        known, space, symmetric = self.known, self.spaces[view], self._rule.worker.symmetric
        return Known(
            labels,
            self.groups[texts],
            known.lengths[texts],
            authors,
            self.seed,
            texts,
            _Block(partial(abreast.among, self.spaces, view, symmetric)),
            self._known_vectors if self.needs_vectors else None,
            partial(space.to_all, symmetric=symmetric),
            self.lots,
            space.slow,
            len(self.spaces),
        )

    def _at_once(self, texts: Ints, labels: Ints, authors: int) -> Model:
        stage, width = self._rule, len(self.known)
        # A rule that stores what it learns in itself must not overwrite its other fits.
        rule = _Copying(stage.worker)
        sides = [self._facts(texts, labels, authors, view) for view in range(len(self.spaces))]
        if self.needs_vectors:
            with blame(stage.component):
                return _OnVectors(rule.fit(sides[0]), stage, 0, texts, width)
        if len(sides) == 1:
            with blame(stage.component):
                return _Bound(rule.fit(sides[0]), stage, 0, texts, width)
        fusion = self.known.pipeline.stage("fusion", self.method.fusion, self.known)
        with blame(f"{fusion.component}, with the {stage.component},"):
            model = copy(fusion.worker).fit(rule, sides)
        return _Bound(model, fusion, slice(None), texts, width)


class _TooManyError(MemoryError):
    """A rule asked for the distances among more texts than one matrix may hold."""


@dataclass(frozen=True)
class _Copying(Rule):
    rule: Rule

    def fit(self, known: Known) -> Model:
        return copy(self.rule).fit(known)


class _Block:
    """The distances among some known texts, made again only once no one holds them."""

    def __init__(self, among: Callable[[Ints], Floats]) -> None:
        self._among = among
        self._held: WeakValueDictionary[bytes, Floats] = WeakValueDictionary()

    def __call__(self, texts: Ints) -> Floats:
        if len(texts) > views.KEPT:
            raise _TooManyError(f"the distances among {len(texts):,} texts do not fit in memory")
        if (block := self._held.get(texts.tobytes())) is None:
            block = self._held[texts.tobytes()] = self._among(texts)
        return block


@dataclass(frozen=True, eq=False)
class _Bound(Model):
    """Hands a plugin's model the views and the columns that it was fitted on."""

    model: Model
    stage: Stage
    views: int | slice
    texts: Ints
    width: int

    def score(self, distances: Floats) -> Floats:
        with blame(self.stage.component):
            scores = np.asarray(self.model.score(self._own(distances)), np.float64)
            if np.isnan(scores).any():
                raise ValueError("a score is not a number")
            return scores

    def without(self, texts: Ints) -> Model | None:
        own = np.flatnonzero(np.isin(self.texts, texts))
        model = self.model.without(own) if len(own) else self.model
        return model and replace(self, model=model)

    def weights(self, distances: Floats, author: int) -> Floats | None:
        with blame(self.stage.component):
            own = self.model.weights(self._own(distances), author)
        if own is None:
            return None
        weights = np.zeros_like(distances)
        weights[self.views][..., self.texts] = own
        return weights

    def _own(self, distances: Floats) -> Floats:
        seen = distances[self.views]
        return seen if len(self.texts) == self.width else seen[..., self.texts]


class _OnVectors(_Bound):
    def weights(self, distances: Floats, author: int) -> None:
        """Evidence is traced through distances, which this model has not seen."""

    def _own(self, distances: Floats) -> Floats:
        return np.asarray(distances[0])


def ranking(scores: Floats) -> Ints:
    """Each row's authors from best to worst. Equal scores go in the order of the names."""
    return np.argsort(-scores, axis=-1, kind="stable")
