"""Verification: the FCD paper's Table 4, PAN 2014 and 2015, and strangers to Hamilton."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from forensics_core import verify
from timing import CORPORA, FORENSICS, process, show

PAN = CORPORA / "verification"
LANGUAGES = {"English": "EN", "Greek": "GR", "Spanish": "SP"}
TABLE_4 = {"FCD, in the paper": (72.9, 83, 63, 72), "best at PAN 2013": (75.3, 80, 83, 84)}
METHODS = ["auto", "impostors", "fcd", "fcd-paper"]
RECIPES = {"impostors": {"extends": "auto", "verify_rule": "impostors"}}


def gathered(part, folder):
    """PAN 2013's three languages in one folder, as PAN gave them out."""
    sets = sorted(PAN.glob(f"pan13-*/{part}"))
    for one in sets:
        shutil.copytree(one, folder / part, dirs_exist_ok=True)
    (folder / part / "truth.txt").write_text(
        "".join((s / "truth.txt").read_text(encoding="utf-8") for s in sets), encoding="utf-8"
    )
    return folder / part


def table_4(test, train):
    rows = [(name, *map(str, figures), "") for name, figures in TABLE_4.items()]
    for label, calibration in (("calibrated", train), ("uncalibrated", None)):
        result = verify(problems=test, calibration=calibration, methods=METHODS, method=RECIPES)
        for method in METHODS:
            answers = result.answers(method)
            right = [
                100
                * np.mean([a["same"] == a["truth"] for a in answers if a["problem"].startswith(p)])
                for p in ("", *LANGUAGES.values())
            ]
            auc = result["methods"][method]["metrics"]["auc"]
            rows.append((f"`{method}`, {label}", *(f"{r:.1f}" for r in right), auc))
    title = "PAN 2013, 85 test problems: % right, an unanswered one counting as wrong"
    show(title, ("method", "overall", *LANGUAGES, "AUC"), rows)


def speed(test, train):
    rows = []
    for method in ("auto", "fcd-paper"):
        cost = process(FORENSICS, "verify", test, "--calibration", train, "--method", method)
        rows.append((f"`{method}`", cost.seconds, cost.megabytes))
    show("All 85 as a whole process (the paper: 38 s)", ("method", "seconds", "MB"), rows)


def cross_validated(year):
    """Each problem is calibrated on those of its set that share no text with it."""
    names = ("auc", "cllr", "cllr_min", "eer", "c_at_1")
    rows = []
    for folder in sorted(PAN.glob(f"{year}-*/train")):
        found = verify(problems=folder, calibration=folder, methods=METHODS, method=RECIPES)
        auto, *others = (found["methods"][method]["metrics"] for method in METHODS)
        rows.append((folder.parent.name, *map(auto.get, names), *(m["auc"] for m in others)))
    rows.append(("mean", *np.mean([row[1:] for row in rows], axis=0).tolist()))
    header = ("set", "AUC", "Cllr", "Cllr-min", "EER", "c@1", *(f"AUC `{m}`" for m in METHODS[1:]))
    show(f"`auto` on the training sets of {year}, cross-validated", header, rows)


def strangers():
    known = CORPORA / "federalist/known"
    rows = []
    for corpus in ("federalist/questioned", "novel-excerpts/known", "c50/questioned"):
        answers = verify(known / "hamilton", CORPORA / corpus, known).answers()
        counts = Counter(answer["same"] for answer in answers)
        rows.append((corpus, counts[True], counts[False], counts[None]))
    header = ("questioned", "same", "different", "declined")
    show("Against Hamilton, with the Federalist as reference", header, rows)


def with_pan_2013(table):
    with tempfile.TemporaryDirectory() as scratch:
        table(*(gathered(part, Path(scratch)) for part in ("test", "train")))


if __name__ == "__main__":
    cross_validated("pan14")
    cross_validated("pan15")
    strangers()
