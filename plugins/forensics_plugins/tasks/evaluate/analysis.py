"""How often is each method right on texts whose authors are known?"""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self, Unpack

import numpy as np
from pydantic import Field, model_validator

from forensics_core.arrays import Ints
from forensics_core.corpus import Source, read_truth
from forensics_core.errors import InputError
from forensics_core.inference import duplicates, folds, metrics
from forensics_core.inference.answers import answers, score_tables
from forensics_core.inference.attributor import Attributor
from forensics_core.names import listing
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.sampling import whole_name
from forensics_core.registry.recipes import Method
from forensics_core.runner.case import Case, candidates
from forensics_core.runner.results import Findings, Result, file_name
from forensics_core.runner.running import SampledOptions, call
from forensics_core.runner.taskfile import Sampled
from forensics_core.runtime import warn
from forensics_core.tables import PValue, Table
from forensics_plugins.tasks.attribute.analysis import attributed

Folds = Annotated[int, Field(ge=2)] | Literal["leave-one-out"]
FEW_TEXTS = 200
"""Up to this many texts the default is leave-one-out, and above it ten folds."""
NOBODY = "(none of the candidates)"


class Settings(Sampled):
    needs = ("known",)
    accepts = ("questioned", "truth")
    folds: Folds | None = None
    open_set: bool = False

    @model_validator(mode="after")
    def _one_protocol(self) -> Self:
        held_out = "questioned" in self.corpus
        if "truth" in self.corpus and not held_out:
            raise InputError("`truth` labels the `questioned` texts. Give those too, or remove it.")
        if held_out and self.folds:
            raise InputError("`folds` splits the known texts. Remove it, or remove `questioned`.")
        if self.open_set and not held_out:
            raise InputError("`open_set` needs `questioned` texts and their `truth`. Add them.")
        return self


def evaluate(
    known: Source,
    questioned: Source | None = None,
    truth: str | os.PathLike[str] | None = None,
    *,
    folds: int | Literal["leave-one-out"] | None = None,
    open_set: bool = False,
    **options: Unpack[SampledOptions],
) -> Result:
    """Compare methods by cross-validation, or on questioned texts whose authors are given."""
    corpus = {"known": known, "questioned": questioned, "truth": truth}
    return call("evaluate", corpus, options, folds=folds, open_set=open_set)


@dataclass(frozen=True)
class _Trial:
    """The texts to be attributed, and how a method is put to them."""

    protocol: str
    truth: Sequence[metrics.Label]
    groups: Ints
    majority: str
    attempt: Callable[[Method], dict[str, Any]]


def run(case: Case[Settings]) -> Findings:
    trial = _held_out(case) if "questioned" in case.task.corpus else _cross_validation(case)
    methods, right = {}, {}
    for method in case.methods:
        started = time.perf_counter()
        found = trial.attempt(method)
        seconds = time.perf_counter() - started
        named = [a["author" if case.task.open_set else "best"] for a in found["answers"]]
        for answer, author in zip(found["answers"], trial.truth, strict=True):
            answer["truth"] = author
        right[method.name] = np.array(named, object) == np.array(trial.truth, object)
        methods[method.name] = {
            **metrics.summary(trial.truth, named),
            "interval": list(metrics.interval(right[method.name], trial.groups)),
            "seconds": seconds,
            **found,
        }
    best = max(methods, key=lambda name: (methods[name]["accuracy"], methods[name]["macro_f1"]))
    for name, found in methods.items():
        p_value = metrics.paired_test(right[name], right[best], trial.groups)
        found["p_value"] = None if name == best else p_value
    baseline = metrics.summary(trial.truth, [trial.majority] * len(trial.truth))
    return Findings(
        {
            "protocol": trial.protocol,
            "best": best,
            "baseline": {"author": trial.majority}
            | {key: baseline[key] for key in ("accuracy", "macro_f1", "precision", "recall")},
            "methods": methods,
        }
    )


def _cross_validation(case: Case[Settings]) -> _Trial:
    known = candidates(*case.batches(case.documents("known", labelled=True)))
    groups, truth = duplicates.groups(known), [str(document.author) for document in known]
    parts, seed = folds.members(groups), case.task.seed
    if len(parts) < 3:
        raise InputError(
            f"The `known` texts make only {len(parts)} independent works, too few to validate. "
            "Add texts: pieces and duplicates of one work count once."
        )
    count = case.task.folds or ("leave-one-out" if len(parts) <= FEW_TEXTS else 10)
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
        found = [{**answer, "fold": fold_of[text]} for text, answer in enumerate(found)]
        return {"authors": attributor.authors, "answers": found}

    return _Trial(protocol, truth, groups, _majority(known), attempt)


def _held_out(case: Case[Settings]) -> _Trial:
    task, labelled = case.task, case.documents("known", labelled=True)
    tested = case.documents("questioned", labelled="truth" not in task.corpus)
    authors = sorted({str(document.author) for document in labelled})
    by_name = (
        read_truth(task.corpus["truth"], tested, authors)
        if "truth" in task.corpus
        else {document.name: document.author for document in tested}
    )
    known, questioned = case.batches(labelled, tested)
    known = candidates(known)
    truth = [by_name[name if name in by_name else whole_name(name)] for name in questioned.names]
    strangers = [n for n, a in zip(questioned.names, truth, strict=True) if a not in authors]
    if task.open_set:
        truth = [author if author in authors else None for author in truth]
    elif strangers:
        message = (
            f"No candidate wrote {listing(strangers)}, so they count as errors. Check the "
            "authors' names, or set open_set = true to count a declined answer as right."
        )
        warn("not-a-candidate", message, strangers)
    groups = duplicates.groups(known, questioned)
    works = np.unique([d.group or d.name for d in questioned], return_inverse=True)[1]

    def attempt(method: Method) -> dict[str, Any]:
        return attributed(Attributor(method, known, groups, task.seed), questioned, task.open_set)

    return _Trial("held-out", truth, works, _majority(known), attempt)


def _majority(known: Batch) -> str:
    counts = Counter(str(document.author) for document in known)
    return min(counts, key=lambda author: (-counts[author], author))


def tables(result: Result) -> Iterator[Table]:
    methods, baseline = result["methods"], result["baseline"]
    rest = ("macro_f1", "precision", "recall")
    rows: list[Any] = [
        (
            *(name, m["accuracy"], "{:.3f} to {:.3f}".format(*m["interval"]), *map(m.get, rest)),
            None if m["p_value"] is None else PValue(m["p_value"]),
            m["seconds"],
        )
        for name, m in methods.items()
    ]
    rows.append(("(majority)", baseline["accuracy"], None, *map(baseline.get, rest), None, None))
    note = f"p is McNemar's exact test against {result['best']}, the most accurate here."
    first = next(iter(methods.values()))
    yield Table(
        "comparison",
        f"Methods compared on {len(first['answers'])} texts, {result['protocol']}",
        ("method", "accuracy", "95% interval", "macro-F1", "precision", "recall", "p", "seconds"),
        rows,
        note=note if len(methods) > 1 else "",
    )
    counts = [
        (author, row["texts"], *(m["per_author"][author]["right"] for m in methods.values()))
        for author, row in first["per_author"].items()
    ]
    yield Table("authors", "Texts rightly attributed", ("author", "texts", *methods), counts)
    verdicts = [
        (same[0]["document"], same[0]["truth"], *(answer["author"] for answer in same))
        for same in zip(*(m["answers"] for m in methods.values()), strict=True)
    ]
    yield Table("answers", "Each answer", ("document", "truth", *methods), verdicts, main=False)
    for name, found in methods.items():
        labels = [label or NOBODY for label in found["confusion"]["labels"]]
        rows = [(a, *row) for a, row in zip(labels, found["confusion"]["counts"], strict=True)]
        title = f"True authors (rows) and those named by {name} (columns)"
        yield Table(f"confusion/{file_name(name)}", title, ("truth", *labels), rows, main=False)
    yield from score_tables(methods)
