"""Did the author of the known texts write the questioned one?"""

import os
from collections.abc import Iterator, Sequence
from typing import Any, Self, Unpack

import numpy as np
from pydantic import model_validator

from forensics_core.corpus import Source
from forensics_core.errors import InputError
from forensics_core.inference import metrics
from forensics_core.runner.case import Case
from forensics_core.runner.results import Findings, Result, file_name
from forensics_core.runner.running import Options, call
from forensics_core.runner.taskfile import Task
from forensics_core.runtime import warn
from forensics_core.tables import Table
from forensics_plugins.tasks.verify import problems
from forensics_plugins.tasks.verify.examiner import Examiner, Finding
from forensics_plugins.tasks.verify.mismatch import mismatched
from forensics_plugins.tasks.verify.plan import Material, Plan, plan
from forensics_plugins.tasks.verify.problems import Problem
from forensics_plugins.tasks.verify.scored import VERBAL_SCALE, verbal
from forensics_plugins.tasks.verify.strangers import refusals

Collection = str | os.PathLike[str] | Sequence[Problem]
"""PAN's problem folders or pairs.jsonl, or problems in memory."""

MEANING = (
    "The likelihood ratio says how much more probable this score is if the known author wrote the "
    "text than if another author like those of the reference did. It is not the probability that "
    f"anyone wrote it. Verbal scale: {VERBAL_SCALE}."
)


class Settings(Task):
    accepts = ("known", "questioned", "reference", "problems", "calibration")

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        keys = self.corpus.keys()
        if keys & {"known", "questioned", "problems"} not in (
            {"known", "questioned"},
            {"problems"},
        ):
            raise InputError(
                "The task 'verify' needs either `known`, `questioned` and `reference`, for one "
                "case, or `problems`, for PAN's folders or pairs.jsonl. Give one of the two."
            )
        if not keys & {"problems", "reference", "calibration"}:
            raise InputError(
                "The task 'verify' needs `reference`: a likeness means nothing until it is set "
                "against other writers'. Give like texts by others, a folder for each author."
            )
        return self


def verify(
    known: Source | None = None,
    questioned: Source | None = None,
    reference: Source | None = None,
    *,
    problems: Collection | None = None,
    calibration: Collection | None = None,
    **options: Unpack[Options],
) -> Result:
    """Weigh whether one author wrote the known and the questioned texts, or decline."""
    case = {"known": known, "questioned": questioned, "reference": reference}
    return call("verify", {**case, "problems": problems, "calibration": calibration}, options)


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
        method.name: _examined([Examiner.of(*each, method, case.task.seed) for each in screened])
        for method in case.methods
    }
    files = {}
    if "problems" in case.task.corpus:
        pairs = problems.pairs_file(case.task.corpus["problems"]) is not None
        for method, found in methods.items():
            values = {answer["problem"]: answer["pan_value"] for answer in found["answers"]}
            name, contents = problems.answers_file(values, pairs=pairs)
            files[f"pan/{file_name(method)}/{name}"] = contents
    return Findings({"verbal_scale": VERBAL_SCALE, "methods": methods}, files=files)


def _material(case: Case[Settings]) -> Material:
    corpus, suspect = case.task.corpus, None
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
    return Material(asked, calibration, reference, suspect, case.task.language)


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


def tables(result: Result) -> Iterator[Table]:
    methods = result["methods"]
    for method, found in methods.items():
        yield _answers_table(method, found["answers"])
    if rows := [
        _validation_row(m, c) for m, found in methods.items() for c in found["calibrations"]
    ]:
        columns = ("method", "for", "same", "different", "lowest", "highest", "Cllr", "Cllr-min")
        note = "Texts of each kind of trial, bounds on log10 LR, and validation on held-out trials."
        yield Table("validation", "Calibration", (*columns, "EER"), rows, note=note)
    if scored := {m: found["metrics"] for m, found in methods.items() if found["metrics"]}:
        names = ("method", *next(iter(scored.values())))
        rows = [(method, *figures.values()) for method, figures in scored.items()]
        yield Table("metrics", "Against the truth", names, rows)


def _answers_table(method: str, answers: Sequence[dict[str, Any]]) -> Table:
    words = {True: "same", False: "different", None: "(declined)"}
    rows = []
    for a in answers:
        support = a["verbal"] and f"{a['verbal']}{' (at the bound)' if a['bounded'] else ''}"
        evidence = "; ".join(filter(None, (support, a["reason"])))
        score = a["score"] if a["scored"] else None
        rows.append((a["problem"], words[a["same"]], score, a["log10_lr"], evidence))
    note = MEANING if any(answer["verbal"] for answer in answers) else ""
    columns = ("problem", "answer", "score", "log10 LR", "evidence")
    return Table(
        f"answers/{file_name(method)}", f"Verification by {method}", columns, rows, note=note
    )


def _validation_row(method: str, calibration: dict[str, Any]) -> tuple[Any, ...]:
    words, curve = calibration["words"], calibration["curve"] or {}
    scope = f"{words[0]}-{words[1]} words" if words else calibration["language"] or "all"
    counts = (calibration["same_author_texts"], calibration["different_author_texts"])
    figures = map((calibration["validation"] or {}).get, ("cllr", "cllr_min", "eer"))
    return (method, scope, *counts, curve.get("lowest"), curve.get("highest"), *figures)
