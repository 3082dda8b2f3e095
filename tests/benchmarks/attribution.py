"""What validation, declining and length matching cost and give.

    python tests/benchmarks/attribution.py [times | rules | windows | many [TEXTS]]

`many` attributes against 50,000 texts of 1,000 words. Each of its 1,000 made-up authors writes
with runs of 20 words from one stretch of a corpus, so it shows memory and time, not accuracy.
"""

import random
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from forensics_core import attribute, evaluate
from scale import NAMES, save
from timing import CORPORA, FORENSICS, process, show

METHODS = ["auto", "fcd", "cng", "cosine-delta"]
QUIET = ("--no-report", "--out", "out")
MODES = {
    "scores alone": ("--closed-set", "--no-reliability"),
    "with reliability": ("--closed-set",),
    "with declining": (),
}
ENDS = {name: MODES[name] for name in ("scores alone", "with declining")}


def _modes(known, questioned, method, repeats, modes=MODES):
    command = (FORENSICS, "attribute", known, questioned, "-m", method, *QUIET)
    costs = [process(*command, *flags, repeats=repeats) for flags in modes.values()]
    seconds = [cost.seconds for cost in costs]
    return (*seconds, seconds[-1] / seconds[0], max(cost.megabytes for cost in costs))


def times():
    chosen = [part for method in METHODS for part in ("-m", method)]
    matrices, validation = (
        process(FORENSICS, task, CORPORA / "italian/known", *chosen, *QUIET).seconds
        for task in ("distances", "evaluate")
    )
    header = ("matrices, s", "leave-one-out, s", "ratio")
    show("Four methods on `italian`", header, [(matrices, validation, validation / matrices)])
    rows = [
        (
            f"`{m}` on `{name}`",
            *_modes(CORPORA / name / "known", CORPORA / name / "questioned", m, 2),
        )
        for name in ("c50", "federalist")
        for m in ("auto", "fcd")
    ]
    show("Seconds to attribute", ("job", *MODES, "ratio", "MB"), rows)


def rules():
    problems, rows = sorted((CORPORA / "pan18").glob("problem*")), []
    for method in ("fcd", "cng", "delta", "cosine-delta", "ncd-zlib"):
        rival = {"nearest": {"extends": method, "rule": "nearest"}}
        keys = {"methods": [method, "nearest"], "method": rival}
        novels = evaluate(CORPORA / "novel-excerpts/known", **keys)["methods"]
        pan = [evaluate(problem, problem, problem, **keys)["methods"] for problem in problems]
        accuracies = (f"{novels[m]['accuracy']:.1%}" for m in keys["methods"])
        means = (fmean(found[m]["macro_f1"] for found in pan) for m in keys["methods"])
        rows.append((f"`{method}`", *accuracies, *means))
    header = ("`novel-excerpts`: `ridge`", "`nearest`", "`pan18`: `ridge`", "`nearest`")
    show("The default rule against the nearest neighbour", ("method", *header), rows)


def windows():
    corpus, rows = CORPORA / "pan12-i", []
    recipes = {
        f"{method}-{'pieces' if matched else 'whole'}": {
            "extends": method,
            "match_length": matched,
        }
        for method in ("auto", "fcd")
        for matched in (False, True)
    }
    for size in (500, 2000, 8000):
        asked = {}
        for file in sorted((corpus / "questioned").iterdir()):
            words = file.read_text("utf-8", "replace").split()
            starts = range(len(words) // 12, len(words) - size, len(words) // 12)[:10]
            asked |= {f"{file.name}#{at}": " ".join(words[at : at + size]) for at in starts}
        truth = dict(
            line.split(",") for line in (corpus / "truth.csv").read_text(encoding="utf-8").split()
        )
        keys = {"open_set": False, "reliability": False, "evidence": 0}
        found = attribute(corpus / "known", asked, methods=list(recipes), method=recipes, **keys)
        right = (
            sum(a["best"] == truth[a["document"].split("#")[0]] for a in found.answers(method))
            for method in recipes
        )
        rows.append((size, *(f"{count / len(asked):.1%}" for count in right)))
    show("Windows of `pan12-i`'s questioned novels", ("words", *recipes), rows)


def many(count="50000"):
    files = [file for name in NAMES for file in sorted((CORPORA / name).rglob("*.txt"))]
    words = " ".join(file.read_text("utf-8", "replace") for file in files).split()
    stretch, draw = len(words) // 1000, random.Random(0)

    def text(author):
        starts = (author * stretch + draw.randrange(stretch - 20) for _ in range(50))
        return " ".join(word for start in starts for word in words[start : start + 20])

    with tempfile.TemporaryDirectory() as scratch:
        texts = {f"{n // 50:04}/{n}.txt": text(n // 50) for n in range(int(count))}
        known = save(texts, Path(scratch, "known"))
        asked = {f"{author}.txt": text(author) for author in range(0, int(count) // 50, 10)}
        questioned = save(asked, Path(scratch, "questioned"))
        rows = [(f"`{m}`", *_modes(known, questioned, m, 1, ENDS)) for m in ("fcd", "auto")]
    title = f"Seconds to attribute {len(asked)} texts against {len(texts):,}"
    show(title, ("method", *ENDS, "ratio", "MB"), rows)


if __name__ == "__main__":
    parts = {
        "times": times,
        "rules": rules,
        "windows": windows,
        "many": many,
    }
    for part in sys.argv[1:2] or parts:
        parts[part](*sys.argv[2:])
