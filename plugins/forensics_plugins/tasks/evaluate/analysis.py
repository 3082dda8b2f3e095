"""How often is each method right on texts whose authors are known?"""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from forensics_core import (
    Attributor,
    Batch,
    Case,
    Findings,
    InputError,
    Ints,
    Method,
    answers,
    candidates,
    duplicates,
    folds,
    listing,
    metrics,
    warn,
    whole_name,
)
from forensics_plugins.layouts.truth import read_truth
from forensics_plugins.preparation.boilerplate import without_shared
from forensics_plugins.tasks.attribute.analysis import classifiers, reference_of
from forensics_plugins.tasks.attribute.reasons import TOO_CLOSE, tied
from forensics_plugins.tasks.evaluate import Settings

FEW_TEXTS = 200
"""Up to this many texts the default is leave-one-out, and above it ten folds."""


@dataclass(frozen=True)
class _Protocol:
    """The texts to be attributed, and how a method is put to them."""

    protocol: str
    truth: Sequence[metrics.Label]
    groups: Ints
    majority: str
    attempt: Callable[[Method], dict[str, Any]]
    left_out: list[dict[str, Any]]


def run(case: Case[Settings]) -> Findings:
    test = _held_out(case) if "questioned" in case.settings.corpus else _cross_validation(case)
    methods, right = {}, {}
    for method in case.methods:
        started = time.perf_counter()
        found = test.attempt(method)
        seconds = time.perf_counter() - started
        field = "author" if case.settings.open_set else "best"
        named = [None if tied(answer) else answer[field] for answer in found["answers"]]
        for answer, author in zip(found["answers"], test.truth, strict=True):
            answer["truth"] = author
        right[method.name] = np.array(named, object) == np.array(test.truth, object)
        methods[method.name] = {
            **metrics.summary(test.truth, named),
            "interval": list(metrics.interval(right[method.name], test.groups)),
            "seconds": seconds,
            **found,
        }
    best = max(methods, key=lambda name: (methods[name]["accuracy"], methods[name]["macro_f1"]))
    for name, found in methods.items():
        p_value = metrics.paired_test(right[name], right[best], test.groups)
        found["p_value"] = None if name == best else p_value
    baseline = metrics.summary(test.truth, [test.majority] * len(test.truth))
    return Findings(
        {
            "protocol": test.protocol,
            "best": best,
            "baseline": {"author": test.majority}
            | {key: baseline[key] for key in ("accuracy", "macro_f1", "precision", "recall")},
            "methods": methods,
            "left_out": test.left_out,
        }
    )


def _cross_validation(case: Case[Settings]) -> _Protocol:
    cleaned = without_shared(case, case.documents("known", labelled=True))
    known = candidates(*case.batches(cleaned.sides[0]))
    groups, truth = duplicates.groups(known), [str(document.author) for document in known]
    parts, seed = folds.members(groups), case.settings.seed
    if len(parts) < 3:
        raise InputError(
            f"The `known` texts make only {len(parts)} independent works, too few to validate. "
            "Add texts: pieces and duplicates of one work count once."
        )
    count = case.settings.folds or ("leave-one-out" if len(parts) <= FEW_TEXTS else 10)
    protocol = "leave-one-out"
    if count != "leave-one-out" and count < len(parts):
        labels = np.unique(truth, return_inverse=True)[1]
        parts, protocol = folds.stratified(known, labels, groups, count, seed), f"{count} folds"
    works = Counter(author for author, _ in set(zip(truth, groups.tolist(), strict=True)))
    if max(works.values()) == 1:
        raise InputError(
            "Each author of the `known` texts has one work, so with it left out no answer could be "
            "right. Add a second work for each, or give `questioned` texts to test on."
        )
    if lone := [document for document in known if works[str(document.author)] == 1]:
        authors = listing(sorted({str(document.author) for document in lone}))
        message = f"With their only work left out, no method can name {authors}: these are errors."
        warn("single-work", message, (document.name for document in lone))
    fold_of = {int(text): number for number, part in enumerate(parts) for text in part}

    def attempt(method: Method) -> dict[str, Any]:
        attributor = Attributor(method, known, groups, seed)
        scores = attributor.cross_score(parts)
        found = answers(known.names, attributor.authors, scores, [None] * len(known))
        found = [{**a, "author": None, "reason": TOO_CLOSE} if tied(a) else a for a in found]
        found = [{**answer, "fold": fold_of[text]} for text, answer in enumerate(found)]
        return {"authors": attributor.authors, "answers": found}

    return _Protocol(protocol, truth, groups, _majority(known), attempt, cleaned.left_out)


def _held_out(case: Case[Settings]) -> _Protocol:
    settings, labelled = case.settings, case.documents("known", labelled=True)
    tested = case.documents("questioned", labelled="truth" not in settings.corpus)
    authors = sorted({str(document.author) for document in labelled})
    by_name = (
        read_truth(settings.corpus["truth"], tested, authors)
        if "truth" in settings.corpus
        else {document.name: document.author for document in tested}
    )
    cleaned = without_shared(case, labelled, reference_of(case), questioned=tested)
    known, reference, questioned = case.batches(*cleaned.sides)
    known = candidates(known)
    truth = [by_name[name if name in by_name else whole_name(name)] for name in questioned.names]
    strangers = [n for n, a in zip(questioned.names, truth, strict=True) if a not in authors]
    if settings.open_set:
        truth = [author if author in authors else None for author in truth]
    elif strangers:
        message = (
            f"No candidate wrote {listing(strangers)}, so they count as errors. Check the "
            "authors' names, or set open_set = true to count a declined answer as right."
        )
        warn("not-a-candidate", message, strangers)
    classifier = classifiers(case, known, reference, questioned)
    works = np.unique([d.group or d.name for d in questioned], return_inverse=True)[1]

    def attempt(method: Method) -> dict[str, Any]:
        return classifier(method).findings(questioned)

    return _Protocol("held-out", truth, works, _majority(known), attempt, cleaned.left_out)


def _majority(known: Batch) -> str:
    counts = Counter(str(document.author) for document in known)
    return min(counts, key=lambda author: (-counts[author], author))
