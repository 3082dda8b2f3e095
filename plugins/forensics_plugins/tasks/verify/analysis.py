"""Did the author of the known texts write the questioned one?"""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from forensics_core import Case, Findings, InputError, file_name, metrics, warn
from forensics_plugins.tasks.verify import Settings, problems
from forensics_plugins.tasks.verify.examiner import Examiner, Finding
from forensics_plugins.tasks.verify.mismatch import mismatched
from forensics_plugins.tasks.verify.plan import Material, Plan, plan
from forensics_plugins.tasks.verify.scored import VERBAL_SCALE, verbal
from forensics_plugins.tasks.verify.strangers import refusals


def run(case: Case[Settings]) -> Findings:
    material = _material(case)
    plans = [plan(part, case.pipeline) for part in material.by_language()]
    for one in plans:
        if one.reference_authors and not (one.population or material.calibration):
            warn(
                "few-reference-authors",
                f"`reference` has {one.reference_authors} other author(s), so a ratio weighs the "
                "known author against them alone. To speak of anyone else, add more authors.",
            )
    screened = [(one, refusals(one), mismatched(one)) for one in plans]
    methods = {
        method.name: _examined(
            [Examiner.of(*each, method, case.settings.seed) for each in screened]
        )
        for method in case.methods
    }
    files = {}
    if "problems" in case.settings.corpus:
        pairs = problems.pairs_file(case.settings.corpus["problems"]) is not None
        for method, found in methods.items():
            values = {answer["problem"]: answer["pan_value"] for answer in found["answers"]}
            name, contents = problems.answers_file(values, pairs=pairs)
            files[f"pan/{file_name(method)}/{name}"] = contents
    return Findings({"verbal_scale": VERBAL_SCALE, "methods": methods}, files=files)


def _material(case: Case[Settings]) -> Material:
    corpus, suspect = case.settings.corpus, None
    if "problems" in corpus:
        asked = problems.of_collection(case, "problems")
    else:
        asked, known = problems.of_case(case), corpus["known"]
        folder = os.path.abspath(known) if isinstance(known, str | os.PathLike) else ""
        author, *others = {document.author for document in asked[0].known}
        suspect = author if author and not others else os.path.basename(folder)
    calibration = problems.of_collection(case, "calibration") if "calibration" in corpus else []
    if any(problem.same is None for problem in calibration):
        raise InputError(
            "`calibration` has problems with no truth. Put a truth.txt (lines of `NAME Y` or "
            "`NAME N`) beside its folders, or a truth.jsonl beside its pairs."
        )
    reference = case.documents("reference") if "reference" in corpus else ()
    return Material(asked, calibration, reference, suspect, case.settings.language)


def _examined(examiners: Sequence[Examiner]) -> dict[str, Any]:
    answers: list[dict[str, Any]] = []
    calibrations: list[dict[str, Any]] = []
    for examiner in examiners:
        for findings, calibration in examiner.findings():
            place = len(calibrations) if calibration else None
            answers += [{**_answer(examiner.plan, f), "calibration": place} for f in findings]
            calibrations += [calibration] if calibration else []
    answers.sort(key=lambda answer: answer["problem"])
    return {"answers": answers, "calibrations": calibrations, "metrics": _metrics(answers)}


def _answer(plan: Plan, finding: Finding) -> dict[str, Any]:
    problem, verdict = plan.material.problems[finding.problem], finding.verdict
    return {
        "problem": problem.name,
        "score": finding.score,
        "scored": finding.scored,
        "same": verdict.same,
        "log10_lr": verdict.log10_lr,
        "verbal": None if verdict.log10_lr is None else verbal(verdict.log10_lr),
        "bounded": verdict.bounded,
        "reason": verdict.reason,
        "pan_value": verdict.value,
        "truth": problem.same,
    }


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
    calibrated = both and any(answer["calibration"] is not None for answer in judged)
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
