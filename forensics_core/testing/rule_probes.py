"""Puts a rule, a fusion or a whole method to a trial."""

from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from forensics_core.arrays import Floats
from forensics_core.documents import Document
from forensics_core.inference.attributor import Attributor
from forensics_core.profiles.texts import Texts
from forensics_core.protocols import ComparedTexts, Comparison, Known, Model, Usual
from forensics_core.testing.observations import (
    Observation,
    Violation,
    difference,
    shaped,
    unchanged,
)
from forensics_core.testing.subjects import Subject
from forensics_core.testing.trials import Trial


def rule(subject: Subject, trial: Trial) -> Observation:
    worker = subject.registry.build("rule", subject.spec, language=subject.language)
    stack = _distances(trial)
    if subject.component.traits["task"] == "verify":
        texts = subject.batches(trial)[1].texts(punctuation=True) if worker.needs_texts else None
        return _verified(worker.score, trial, stack, texts)
    vectors = _vectors(trial.documents) if worker.needs_vectors else None
    return _attributed(lambda views: copy(worker).fit(views[0]), trial, stack, 0, vectors)


def fusion(subject: Subject, trial: Trial) -> Observation:
    worker = subject.registry.build("fusion", subject.spec, language=subject.language)
    usual = subject.registry.build("rule", subject.registry.default("rule"))
    return _attributed(lambda v: copy(worker).fit(usual, v), trial, _distances(trial), slice(None))


def method(subject: Subject, trial: Trial) -> Observation:
    known, everything = subject.batches(trial)
    others, known = everything[len(known) :], known[np.flatnonzero(known.lengths)]
    found: Observation = {}
    for number, variant in enumerate(subject.methods({"extends": subject.spec.name})):
        scores = Attributor(variant, known, np.arange(len(known))).score(others)
        found |= _by_name(scores, trial, f" (variant {number + 1})" if number else "")
    return found


def _attributed(
    fit: Callable[[list[Known]], Model],
    trial: Trial,
    stack: Floats,
    views: int | slice,
    vectors: Floats | None = None,
) -> Observation:
    size = len(trial.known)
    names, labels = np.unique([str(d.author) for d in trial.known], return_inverse=True)
    lengths, every = np.array([len(d.text.split()) for d in trial.known]), np.arange(size)
    among, distances = stack[:, :size, :size].copy(), stack[views, size:, :size].copy()
    distances, own = (distances, None) if vectors is None else (vectors[size:], vectors[:size])
    # Cross-validation can leave an author without texts: here it is the last.
    known = [
        Known(labels, every, lengths, len(names) + 1, 0, every, _selector(block), own)
        for block in among
    ]
    with unchanged("distances or labels", among, distances, labels, lengths, every):
        model = fit(known)
        if trial.refit:
            fit([replace(view, labels=np.roll(labels, 1)) for view in known])
        scores = shaped(model.score(distances), (len(trial.others), len(names) + 1), "scores")
        if (weights := model.weights(distances[..., 0, :], 0)) is not None:
            shaped(weights, distances[..., 0, :].shape, "weights")
        if (held_out := model.held_out()) is not None:
            shaped(held_out, (size, len(names) + 1), "held-out scores")
    if not np.isneginf(scores[:, -1]).all():
        raise Violation("shape", "An author who has no known text must score -inf.")
    if trial.ordinary and (shortcut := model.without(every[:1])):
        relabelled = np.append(labels[-1], labels[1:])
        other = fit([replace(view, labels=relabelled) for view in known]).without(every[:1])
        one, two = ({"": m.score(distances).tolist()} for m in (shortcut, other or shortcut))
        if difference(one, two) is not None:
            raise Violation(
                "leak",
                "After `without`, scores still depend on the labels of the texts left out, which "
                "flatters cross-validation. Mend it, or remove it.",
            )
    return _by_name(scores[:, :-1], trial)


def _verified(
    score: Callable[[Comparison], float], trial: Trial, stack: Floats, texts: Texts | None
) -> Observation:
    suspect = min(str(document.author) for document in trial.known)
    is_own = np.array([document.author == suspect for document in trial.known])
    own, rest = np.flatnonzero(is_own), np.flatnonzero(~is_own)
    cohort = stack[:, rest][:, :, rest]
    usual = Usual(cohort.mean(axis=1), cohort.std(axis=1))
    scores = []
    for row in range(len(trial.known), len(trial.documents)):
        sides = stack[:, row, own], stack[:, row, rest], stack[:, own][:, :, rest]
        compared = None if texts is None else ComparedTexts(texts, row, own, rest)
        comparison = Comparison(*sides, usual, usual, compared)
        with unchanged("distances", sides, usual):
            scores.append(shaped(score(comparison), (), "scores"))
    return _by_name(np.array(scores)[:, None], trial)


def _by_name(scores: Floats, trial: Trial, suffix: str = "") -> Observation:
    for row, column in np.argwhere(~np.isfinite(scores))[:1]:
        name = trial.others[row].name
        raise Violation("finite", f"A score of '{name}' is {scores[row, column]}.")
    if trial.ordinary and not np.ptp(scores, axis=0).any():
        raise Violation("constant", "It gives every text the same scores.")
    return {d.name + suffix: row for d, row in zip(trial.others, scores.tolist(), strict=True)}


def _selector(block: Floats) -> Callable[[np.typing.NDArray[np.integer]], Floats]:
    """Like the core, it hands out the array itself when all of it is wanted."""
    every = np.arange(len(block))
    return lambda rows: block if np.array_equal(rows, every) else block[np.ix_(rows, rows)]


def _vectors(documents: Sequence[Document]) -> Floats:
    """The shares of some letters and marks, Latin and Cyrillic."""
    signs = "etaoinsh ,.етаоинсх"
    return np.array([[d.text.count(s) / max(len(d.text), 1) for s in signs] for d in documents])


def _distances(trial: Trial) -> Floats:
    """Two views that rest on no plugin: cosines of the counts of letters and of letter pairs."""
    return np.stack([_cosine_distances(trial.documents, size) for size in (1, 2)])


def _cosine_distances(documents: Sequence[Document], size: int) -> Floats:
    counts = [Counter(d.text[at : at + size] for at in range(len(d.text))) for d in documents]
    entries = sorted(set().union(*counts))
    vectors = np.sqrt([[held[entry] for entry in entries] for held in counts])
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
    return np.asarray(1 - vectors @ vectors.T)
