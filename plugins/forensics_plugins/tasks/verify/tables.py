"""The tables of `verify`."""

from collections.abc import Iterator, Sequence
from typing import Any

from forensics_core import VERBAL_SCALE, Result, Table, file_name
from forensics_plugins.preparation.tables import preparation_tables

MEANING = (
    "The likelihood ratio says how much more probable this score is if the known author wrote the "
    "text than if another author like those of the reference did. It is not the probability that "
    f"anyone wrote it. Verbal scale: {VERBAL_SCALE}."
)
CALIBRATION = (
    "“Same” and “different” count the texts in each kind of trial. “Lowest” and “highest” are the "
    "strongest ratios that so many trials can support, as powers of ten. Cllr is the cost of the "
    "ratios' errors: 0 is perfect, and 1 is no better than saying nothing. Cllr-min is what would "
    "be left if their sizes were just right. EER is the share of wrong answers if every text had "
    "to get one, with both kinds of error equally common."
)
METRICS = (
    "Accuracy counts an unanswered problem as wrong, and c_at_1 gives it part credit. AUC is how "
    "often a same-author problem outscores a different-author one. F1 balances missed matches "
    "against false ones. For these, 1 is perfect; for brier, cllr and eer, which measure error, "
    "0 is."
)


def tables(result: Result) -> Iterator[Table]:
    methods = result["methods"]
    for method, found in methods.items():
        yield _answers_table(method, found["answers"])
    if rows := [
        _validation_row(m, c) for m, found in methods.items() for c in found["calibrations"]
    ]:
        trials = ("method", "for", "same", "different", "lowest", "highest", "Cllr", "Cllr-min")
        yield Table("validation", "Calibration", (*trials, "EER"), rows, note=CALIBRATION)
    if rows := [row for m, found in methods.items() for row in _rate_rows(m, found)]:
        columns = ("method", "for", "texts by", "called", "share", "95% low", "95% high")
        note = "How the verdicts fell on held-out trials, with every author weighing the same."
        yield Table("error-rates", "Right and wrong verdicts", columns, rows, False, note)
    if scored := {m: found["metrics"] for m, found in methods.items() if found["metrics"]}:
        names = ("method", *next(iter(scored.values())))
        rows = [(method, *figures.values()) for method, figures in scored.items()]
        yield Table("metrics", "Against the truth", names, rows, note=METRICS)
    yield from preparation_tables(result)


def _answers_table(method: str, answers: Sequence[dict[str, Any]]) -> Table:
    words = {True: "same", False: "different", None: "(declined)"}
    rows = []
    for a in answers:
        support = a["verbal"] and f"{a['verbal']}{' (at the bound)' if a['bounded'] else ''}"
        evidence = "; ".join(filter(None, (support, a["reason"])))
        score = a["score"] if a["scored"] else None
        low, high = a.get("log10_lr_interval") or (None, None)
        rows.append((a["problem"], words[a["same"]], score, a["log10_lr"], evidence, low, high))
    note = MEANING if any(answer["verbal"] for answer in answers) else ""
    columns = ("problem", "answer", "score", "log10 LR", "evidence", "95% low", "95% high")
    return Table(
        f"answers/{file_name(method)}",
        f"Verification by {method}",
        columns,
        rows,
        note=note,
        brief=columns[:5],
    )


def _scope(calibration: dict[str, Any]) -> str:
    words = calibration["words"]
    return f"{words[0]}-{words[1]} words" if words else calibration["language"] or "all"


def _rate_rows(method: str, found: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    for calibration in found["calibrations"]:
        for kind, rate in (calibration["validation"] or {}).get("rates", {}).items():
            whose = "the same author" if kind in ("true_same", "false_different") else "another"
            called = kind.partition("_")[2]
            yield method, _scope(calibration), whose, called, rate["rate"], *rate["interval"]


def _validation_row(method: str, calibration: dict[str, Any]) -> tuple[Any, ...]:
    scope, curve = _scope(calibration), calibration["curve"] or {}
    counts = (calibration["same_author_texts"], calibration["different_author_texts"])
    figures = map((calibration["validation"] or {}).get, ("cllr", "cllr_min", "eer"))
    return (method, scope, *counts, curve.get("lowest"), curve.get("highest"), *figures)
