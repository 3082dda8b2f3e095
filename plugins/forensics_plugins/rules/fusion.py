"""Several views as one: a weighted mean of their scores, with weights learned from known texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import Floats, Fusion, Ints, Known, Model, Rule, softmax_regression

FOLDS = 5
"""For a rule that has no shortcut to held-out scores."""
Held = tuple[Ints, Floats]
"""Some known texts, and their held-out scores."""


@dataclass(frozen=True)
class Weighted(Fusion):
    """Weighs the views so as best to name held-out known texts; `pull` favours equal weights."""

    pull: Annotated[float, Field(ge=0, le=1e9)] = 0.5

    def fit(self, rule: Rule, views: Sequence[Known]) -> Model:
        models = [rule.fit(view) for view in views]
        held = [
            _held_out(model) or (np.arange(len(view)), _cross_validated(rule, model, view))
            for model, view in zip(models, views, strict=True)
        ]
        return self.fused(models, held, views[0], np.arange(len(views[0])))

    def fused(self, models: list[Model], held: list[Held], known: Known, kept: Ints) -> Model:
        """`kept` are the texts that the models were fitted on."""
        tried = reduce(np.intersect1d, (texts for texts, _ in held), kept)
        present, counts = np.unique(known.labels[kept], return_counts=True)
        labels = np.searchsorted(present, known.labels[tried])
        scores = np.stack([own[np.searchsorted(texts, tried)][:, present] for texts, own in held])
        units = np.array([_unit(own, labels) for own in scores])
        scores /= units[:, None, None]
        # A text whose author has no other work shows nothing about finding the author.
        sizes = np.bincount(known.groups[kept])[known.groups[tried]]
        votes = (sizes < counts[labels]) / np.bincount(known.groups[tried])[known.groups[tried]]
        shares = _shares(scores, labels, votes, self.pull)
        # The sum goes back into the rule's own units, so that refits stay comparable.
        return _Fused(self, models, shares / units * (shares @ units), known, kept)


@dataclass(frozen=True, eq=False)
class _Fused(Model):
    fusion: Weighted
    models: list[Model]
    factors: Floats
    known: Known
    kept: Ints

    def score(self, distances: Floats) -> Floats:
        used = np.flatnonzero(self.factors).tolist()
        return np.asarray(sum(self.factors[v] * self.models[v].score(distances[v]) for v in used))

    def without(self, texts: Ints) -> Model | None:
        """The weights are learned again, or they would remember the texts' labels."""
        models, held = [], []
        for whole in self.models:
            if (model := whole.without(texts)) is None or (own := _held_out(model)) is None:
                return None
            models.append(model)
            held.append(own)
        return self.fusion.fused(models, held, self.known, np.setdiff1d(self.kept, texts))

    def weights(self, distances: Floats, author: int) -> Floats | None:
        each = [m.weights(d, author) for m, d in zip(self.models, distances, strict=True)]
        return None if any(w is None for w in each) else np.array(each) * self.factors[:, None]


def _held_out(model: Model) -> Held | None:
    scores = model.held_out()
    return model.held_out_sample() if scores is None else (np.arange(len(scores)), scores)


def _cross_validated(rule: Rule, model: Model, known: Known) -> Floats:
    """Held-out scores by refitting. Groups are dealt out by author and content, not by order."""
    distances = known.distances()
    order = np.lexsort((distances.sum(axis=1), known.labels))
    _, first, groups = np.unique(known.groups[order], return_index=True, return_inverse=True)
    folds = np.empty(len(known), np.int64)
    folds[order] = first.argsort().argsort()[groups] % FOLDS
    scores = np.zeros((len(known), known.authors))
    for fold in range(min(FOLDS, len(first)) if len(first) > 1 else 0):
        out, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        if (shortcut := model.without(out)) is None:
            found = rule.fit(known.take(rest)).score(distances[np.ix_(out, rest)])
        else:
            found = shortcut.score(distances[out])
        # An author with no text outside the fold comes last.
        lowest = np.where(np.isfinite(found), found, np.inf).min(axis=1, keepdims=True)
        scores[out] = np.maximum(found, lowest)
    return scores


def _unit(scores: Floats, labels: Ints) -> float:
    """The deviation of the wrong authors' scores, by which any rule's scores become comparable."""
    wrong = scores[labels[:, None] != np.arange(scores.shape[1])]
    deviation = float(wrong.std()) if len(wrong) else 0.0
    return deviation if deviation > 1e-6 else 1.0


def _shares(scores: Floats, labels: Ints, votes: Floats, pull: float) -> Floats:
    """Non-negative weights that sum to 1, from a penalised softmax likelihood."""
    count = len(scores)
    if not votes.any():
        return np.full(count, 1 / count)
    # The first term pulls toward equal weights. The second keeps their sum finite.
    penalty = 2 * pull * (count * np.eye(count) - 1) + 1 + 1e-6 * np.eye(count)
    targets = (labels[:, None] == np.arange(scores.shape[2])) * votes[:, None]
    weights, _ = softmax_regression(
        scores,
        targets,
        penalty,
        start=np.full(count, 1 / count),
        positive=np.ones(count, np.bool_),
        tolerance=1e-3,
    )
    # Where no view names any held-out text's author, none is preferred.
    return weights / weights.sum() if weights.sum() > 0.01 else np.full(count, 1 / count)
