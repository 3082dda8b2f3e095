"""Did the author of the known texts write the questioned one?"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from forensics_core import (
    VERBAL_SCALE,
    Case,
    Document,
    Findings,
    InputError,
    Problem,
    file_name,
    fold,
    metrics,
    warn,
)
from forensics_plugins.tasks.attribute.evidence import chosen
from forensics_plugins.tasks.verify import RISK, Settings, evidence, problems
from forensics_plugins.tasks.verify.plan import Material, plan
from forensics_plugins.tasks.verify.screening import Screening, refusals
from forensics_plugins.tasks.verify.verifier import Verifier


def run(case: Case[Settings]) -> Findings:
    material, settings = _material(case), case.settings
    one_case = material.suspect is not None
    risk = settings.risk or (RISK if one_case else None)
    plans = [plan(part, case.pipeline, settings.seed) for part in material.by_language()]
    for one in plans:
        if one.reference_authors and not (one.population or one.calibration):
            warn(
                "few-reference-authors",
                f"`reference` has {one.reference_authors} other author(s), so a ratio weighs the "
                "known author against them alone. To speak of anyone else, add more authors.",
            )
    screened = [(one, Screening.of(one)) for one in plans]
    names = [problem.name for problem in material.problems]
    explained = chosen(settings.evidence, names, case.reported) if one_case else set()
    candidate = _candidate(material)
    methods, files = {}, {}
    for method in case.methods:
        verifiers = [Verifier.of(*each, method, risk, settings.seed) for each in screened]
        answers, calibrations = _answered(verifiers)
        found = evidence.gather(verifiers[0], method, answers, explained, candidate)
        answers.sort(key=lambda answer: answer["problem"])
        methods[method.name] = {
            "answers": answers,
            "calibrations": calibrations,
            "metrics": _metrics(answers),
            "evidence": found,
        }
        if not one_case:
            pairs = problems.pairs_file(settings.problems) is not None
            for name, contents in problems.answers_files(answers, pairs=pairs).items():
                files[f"pan/{file_name(method.name)}/{name}"] = contents
    fields = {"candidate": candidate, "risk": risk, "verbal_scale": VERBAL_SCALE}
    return Findings(fields | {"methods": methods}, files=files)


def own_author_p_values(
    case: Case[Any], known: Mapping[str, Sequence[Document]], questioned: Mapping[str, Document]
) -> dict[str, float | None]:
    """For each author's questioned text: the share of a true author's texts that score as low.

    Both mappings go by author, and each author's reference is the others' known texts. The value
    is None where the text cannot be judged, or the run's first method fails its validation.
    """
    asked = [Problem(a, tuple(known[a]), text) for a, text in questioned.items() if known.get(a)]
    found: dict[str, float | None] = dict.fromkeys(questioned)
    if asked:
        reference = [replace(text, author=a) for a, texts in known.items() for text in texts]
        seed = case.settings.seed
        one = plan(Material(asked, reference=reference), case.pipeline, seed)
        verifier = Verifier.of(one, Screening(refusals(one), set()), case.methods[0], RISK, seed)
        found |= {answer["problem"]: answer["p_same_author"] for answer in verifier.answers()[0]}
    return found


def _answered(verifiers: Sequence[Verifier]) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The answers and calibrations of every language together."""
    answers: list[dict[str, Any]] = []
    calibrations: list[dict[str, Any]] = []
    for verifier in verifiers:
        some, theirs = verifier.answers()
        for answer in some:
            if answer["calibration"] is not None:
                answer["calibration"] += len(calibrations)
        answers += some
        calibrations += theirs
    return answers, calibrations


def _candidate(material: Material) -> str | None:
    """The known author's name, where a label or the name of their folder gives one."""
    name = material.suspect or ""
    return (
        None if fold(name) in ("", "known") or name == material.problems[0].known[0].name else name
    )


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
