"""The attribution tables of the FCD paper and the KCM slides, and `auto` on every corpus.

python tests/benchmarks/accuracy.py [paper] [kcm] [methods]
"""

import sys
from statistics import fmean

from forensics_core import evaluate
from kcm import kcm_table
from timing import CORPORA, show
from verification import table_4, with_pan_2013

TABLE_3 = {
    "fcd-paper": 97.8,
    "fcd": "",
    "relative-entropy": 95.4,
    "ziv-merhav": 95.4,
    "ncd-zlib": 94.4,
    "ncd-bz2": 93.3,
    "algorithmic-kl": 97.8,
}
METHODS = ["auto", "fcd", "cng", "cosine-delta", "delta"]
NEAREST = {name: {"rule": "nearest"} for name in TABLE_3}


def held_out(name, **options):
    folder = CORPORA / name
    return evaluate(folder / "known", folder / "questioned", folder / "truth.csv", **options)


def crossed(name, folds="leave-one-out", **options):
    return evaluate(CORPORA / name / "known", folds=folds, **options)


def right(found):
    return f"{sum(a['best'] == a['truth'] for a in found['answers'])}/{len(found['answers'])}"


def paper():
    """Every figure here uses the nearest neighbour, as the paper does."""
    recipes = {**NEAREST, "cng": {"rule": "nearest", "L": [500, 1000, 1500]}}
    options = {"methods": ["fcd-paper", "fcd", "cng"], "method": recipes}
    plain, italian = (crossed("italian", language=code, **options) for code in (None, "it"))
    columns = {**plain["methods"]}
    columns |= {f"{name}, `it`": italian["methods"][name] for name in ("fcd-paper", "fcd")}
    rows = [
        (author, row["texts"], *(m["per_author"][author]["right"] for m in columns.values()))
        for author, row in columns["fcd"]["per_author"].items()
    ]
    rows.append(("accuracy, %", "", *(100 * m["accuracy"] for m in columns.values())))
    show("Table 2: `italian`, leave-one-out", ("author", "texts", *columns), rows)

    found = crossed("italian", methods=list(TABLE_3), method=NEAREST)["methods"]
    rows = [(name, TABLE_3[name], 100 * m["accuracy"], m["seconds"]) for name, m in found.items()]
    show("Table 3: `italian`", ("method", "the paper, %", "ours, %", "our seconds"), rows)

    recipes = {
        **NEAREST,
        "cng": {"rule": "nearest"},
        "ncd-textbook": {"extends": "ncd-zlib", "blocks": "none"},
    }
    published = {"fcd-paper": 12, "fcd": "", "ncd-textbook": 2, "ncd-zlib": "", "cng": 9}
    plain = held_out("pan12-i", methods=list(published), method=recipes)["methods"]
    english = held_out("pan12-i", methods=["fcd-paper", "fcd"], method=recipes, language="en")
    rows = [
        (name, published[name], right(m), right(english["methods"][name]) if "fcd" in name else "")
        for name, m in plain.items()
    ]
    with_pan_2013(table_4)
    show("Table 5: `pan12-i`", ("method", "the paper, of 14", "ours", "with `en`"), rows)


def methods():
    def percent(found):
        return f"{found['accuracy']:.1%}"

    trials = {
        "`federalist`, disputed": (right, lambda: held_out("federalist", methods=METHODS)),
        "`federalist`, leave-one-out": (right, lambda: crossed("federalist", methods=METHODS)),
        "`pan12-i`": (right, lambda: held_out("pan12-i", methods=METHODS)),
        "`c50`": (percent, lambda: held_out("c50", methods=METHODS)),
        "`italian`, leave-one-out": (right, lambda: crossed("italian", methods=METHODS)),
        "`novel-excerpts`, leave-one-out": (
            percent,
            lambda: crossed("novel-excerpts", methods=METHODS),
        ),
        "`blogs-b`, 10 folds": (percent, lambda: crossed("blogs-b", 10, methods=METHODS)),
        "`japanese`, leave-one-out": (right, lambda: crossed("japanese", methods=METHODS)),
    }
    rows = [(name, *map(form, run()["methods"].values())) for name, (form, run) in trials.items()]
    for name, open_set in (("pan18", False), ("pan19", True)):
        results = [
            evaluate(*[problem] * 3, methods=METHODS, open_set=open_set, risk=0.6)["methods"]
            for problem in sorted((CORPORA / name).glob("problem*"))
        ]
        means = (f"{fmean(found[m]['macro_f1'] for found in results):.3f}" for m in METHODS)
        rows.append((f"`{name}`, {'risk 0.6, ' * open_set}mean macro-F1", *means))
    show("Each method with its defaults", ("corpus", *METHODS), rows)


if __name__ == "__main__":
    parts = {"paper": paper, "kcm": kcm_table, "methods": methods}
    for part in sys.argv[1:] or parts:
        parts[part]()
