"""Did the author of the known texts write the questioned one?"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from forensics_core import (
    VERBAL_SCALE,
    Case,
    Document,
    Findings,
    InputError,
    Problem,
    count,
    file_name,
    metrics,
    warn,
)
from forensics_plugins.preparation.boilerplate import without_shared
from forensics_plugins.preparation.pooling import Pooler
from forensics_plugins.tasks.attribute.evidence import chosen
from forensics_plugins.tasks.verify import RISK, Settings, evidence, problems, shares
from forensics_plugins.tasks.verify.plan import CANDIDATE, Material
from forensics_plugins.tasks.verify.planning import plan
from forensics_plugins.tasks.verify.screening import Screening, refusals
from forensics_plugins.tasks.verify.verifier import Verifier


def run(case: Case[Settings]) -> Findings:
    settings = case.settings
    calibration = (
        problems.of_collection(case, "calibration") if settings.calibration is not None else []
    )
    if any(problem.same is None for problem in calibration):
        raise InputError(
            "`calibration` has problems with no truth. Put a truth.txt (lines of `NAME Y` or "
            "`NAME N`) beside its folders, or a truth.jsonl beside its pairs.",
            "calibration",
        )
    reference = case.documents("reference") if settings.reference is not None else ()
    material = Material([], calibration, reference, None, settings.language)
    return (_one_case if settings.problems is None else _collection)(case, material)


def _one_case(case: Case[Settings], common: Material) -> Findings:
    known, candidate = problems.known_author(case)
    known = [replace(text, author=candidate or CANDIDATE) for text in known]
    cleaned = without_shared(case, known, common.reference, questioned=case.documents("questioned"))
    *sides, messages = cleaned.sides
    pooler = Pooler(case.settings.pool)
    samples = pooler.samples(messages)
    materials = [
        replace(
            common,
            problems=[Problem(text.name, own.documents, text) for text in questioned],
            reference=others.documents,
            suspect=candidate or "",
        )
        for own, others, questioned in pooler.matched(sides, samples)
    ]
    explained = chosen(case.settings.evidence, samples.names, case.reported)
    fields = _fields(case, materials, case.settings.risk or RISK, explained, candidate)
    for found in fields["methods"].values():
        pooler.trace(found["evidence"])
    return Findings(fields | {"left_out": cleaned.left_out, "pools": pooler.account()})


def _collection(case: Case[Settings], common: Material) -> Findings:
    material = replace(common, problems=problems.of_collection(case, "problems"))
    explained = chosen(case.settings.evidence, [p.name for p in material.problems], case.reported)
    fields = _fields(case, material.by_language(), case.settings.risk, explained, None)
    pairs = problems.pairs_file(case.settings.problems) is not None
    files = {
        f"pan/{file_name(method)}/{name}": contents
        for method, found in fields["methods"].items()
        for name, contents in problems.answers_files(found["answers"], pairs=pairs).items()
    }
    return Findings(fields, files=files)


def _fields(
    case: Case[Settings],
    materials: Sequence[Material],
    risk: float | None,
    explained: Set[str],
    candidate: str | None,
) -> dict[str, Any]:
    """Every method's findings, over the parts that differ in language or in their bundles."""
    seed = case.settings.seed
    plans = [plan(material, case.pipeline, seed) for material in materials]
    for one in plans:
        if one.reference_authors and not (one.population or one.calibration):
            warn(
                "few-reference-authors",
                f"`reference` has {count(one.reference_authors, 'other author')}, so a ratio and "
                "the risk hold against them alone. To speak of anyone else, add more authors.",
            )
    screened, methods = [(one, Screening.of(one)) for one in plans], {}
    for method in case.methods:
        answers: list[dict[str, Any]] = []
        calibrations: list[dict[str, Any]] = []
        features: list[dict[str, Any]] = []
        tokens: list[dict[str, Any]] = []
        for verifier in (Verifier.of(*each, method, risk, seed) for each in screened):
            some, theirs = verifier.answers(len(calibrations))
            answers += some
            calibrations += theirs
            tokens += shares.gather(verifier, some, explained)
            if case.settings.problems is None:
                features += evidence.gather(verifier, method, some, explained, candidate)
        methods[method.name] = {
            "answers": sorted(answers, key=itemgetter("problem")),
            "calibrations": calibrations,
            "metrics": _metrics(answers),
            "evidence": sorted(features, key=itemgetter("document")),
            "shares": sorted(tokens, key=itemgetter("problem")),
        }
    return {"candidate": candidate, "risk": risk, "verbal_scale": VERBAL_SCALE, "methods": methods}


def own_author_p_values(
    case: Case[Any], known: Mapping[str, Sequence[Document]], questioned: Mapping[str, Document]
) -> dict[str, float | str]:
    """For each author's questioned text: the share of a true author's texts that score as low.

    The share is that over all the authors, which is what a bound on false flags among them needs.
    Both mappings go by author, and each author's reference is the others' known texts. Where the
    text cannot be judged, or the run's first method fails its validation, the value says why.
    """
    asked = [Problem(a, tuple(known[a]), text) for a, text in questioned.items() if known.get(a)]
    found: dict[str, float | str] = dict.fromkeys(questioned, "no known text to compare it with")
    if asked:
        reference = [replace(text, author=a) for a, texts in known.items() for text in texts]
        seed = case.settings.seed
        one = plan(Material(asked, reference=reference), case.pipeline, seed)
        verifier = Verifier.of(one, Screening(refusals(one), set()), case.methods[0], RISK, seed)
        for answer in verifier.answers()[0]:
            share = answer["p_same_author"]
            found[answer["problem"]] = answer["reason"] if share is None else share
    return found


def _metrics(answers: Sequence[dict[str, Any]]) -> dict[str, Any] | None:
    """Over the problems whose truth is given. A missing ratio counts as 1."""
    judged = [answer for answer in answers if answer["truth"] is not None]
    if not judged:
        return None
    same, scores, values = (
        np.array([a[k] for a in judged]) for k in ("truth", "score", "pan_value")
    )
    ratios = np.array([answer["log10_lr"] or 0.0 for answer in judged])
    both = same.any() and not same.all()
    calibrated = both and any(answer["log10_lr"] is not None for answer in judged)
    return {
        "problems": len(judged),
        "unanswered": sum(answer["same"] is None for answer in judged),
        "accuracy": metrics.accuracy(values, same),
        "auc": metrics.auc(scores, same) if both else None,
        "c_at_1": metrics.c_at_1(values, same),
        "f1": metrics.f1(values, same),
        "brier": metrics.brier(values, same),
        "cllr": metrics.cllr(ratios, same) if calibrated else None,
        "cllr_min": metrics.cllr_min(ratios, same) if calibrated else None,
        "eer": metrics.equal_error_rate(scores, same) if both else None,
    }
