"""How often `attribute` names the true author, and how often an outsider.

    python tests/benchmarks/open_set.py [cells [FOLDER] | cases | messages]

`cells` draws 20 cases for each corpus and number of candidates, with and without a reference. Each
corpus is judged by a calibration that was fitted without it. FOLDER keeps the simulated cases.
`cases` runs the shipped calibration on corpora that had no part in fitting it.
`messages` questions sets of 20 short messages, against single ones or one file for each suspect.
"""

import random
import sys
from collections import Counter
from statistics import fmean

import numpy as np

from calibrate import without_each
from cases import folders, grouped
from forensics_core import Document, attribute, evaluate, load
from simulation import BENCHMARK, CANDIDATES, FURTHER, simulated
from timing import CORPORA, show

RISKS = (0.01, 0.05, 0.08, 0.1, 0.2, 0.5)


def rates(outcomes, fits, risk=0.05):
    """Percentages: candidates' texts that get the right name, and outsiders' that get any."""
    right, outsiders = [], []
    for one in outcomes:
        named = one.named(fits[one.corpus], risk)
        right.append((named & one.right)[~one.outsider].mean())
        outsiders.append(named[one.outsider].mean())
    return 100 * fmean(right), 100 * fmean(outsiders)


def cell(pair):
    return "{:.0f} / {:.1f}".format(*pair)


def cells(folder=None):
    outcomes = simulated(folder)
    fits = without_each(outcomes)
    plain = [o for o in outcomes if (o.shape, o.method) == ("plain", "auto")]
    for aided, title in enumerate(("No reference", "With 10 reference writers")):
        some = [o for o in plain if o.corpus in BENCHMARK and bool(o.reference) == aided]
        found = [
            [
                rates([o for o in some if (o.corpus, o.candidates) == (c, k)], fits)
                for k in CANDIDATES
            ]
            for c in BENCHMARK
        ]
        table = [(f"`{c}`", *map(cell, own)) for c, own in zip(BENCHMARK, found, strict=True)]
        show(f"{title}: right / outsiders named", ("candidates", *map(str, CANDIDATES)), table)
        print(f"\nMean distance from 5%: {np.abs(np.array(found)[..., 1] - 5).mean():.1f}.")
        show("At each risk", list(map(str, RISKS)), [[cell(rates(some, fits, r)) for r in RISKS]])
    kinds = {
        "corpus": FURTHER,
        "shape": {o.shape for o in outcomes},
        "method": {o.method for o in outcomes},
    }
    for kind, values in kinds.items():
        table = [
            (v, cell(rates([o for o in outcomes if vars(o)[kind] == v], fits)))
            for v in sorted(values)
        ]
        show(f"All simulated cases, by {kind}", (kind, "right / outsiders named"), table)


def counted(*sources, **keys):
    found = attribute(*sources, evidence=0, **keys).answers()
    counts = Counter(answer["author"] or answer["reason"] for answer in found)
    return ", ".join(f"{n:,} {what}" for what, n in counts.most_common())


def cases():
    papers, mail = CORPORA / "federalist", CORPORA / "enron-mail"
    known, disputed = folders(papers / "known"), papers / "questioned"
    table = [
        ("disputed papers", counted(known, disputed)),
        ("as a closed set", counted(known, disputed, open_set=False)),
        ("without Madison", counted({a: known[a] for a in ("hamilton", "jay")}, disputed)),
        ("novels", counted(known, CORPORA / "novel-excerpts/known")),
        ("news", counted(known, CORPORA / "c50/questioned")),
        *((f"mail: {p}", counted(mail / "known", mail / p)) for p in ("questioned", "others")),
    ]
    show("The Federalist, and `enron-mail`", ("questioned", "answers"), table)
    problems, table = sorted((CORPORA / "pan19").glob("problem*")), []
    for risk in (0.05, 0.2, 0.4, 0.6):
        found = [evaluate(p, p, p, open_set=True, risk=risk)["methods"]["auto"] for p in problems]
        answers = [answer for one in found for answer in one["answers"]]
        right = fmean(a["author"] == a["truth"] for a in answers if a["truth"])
        named = fmean(bool(a["author"]) for a in answers if not a["truth"])
        table.append(
            (risk, fmean(one["macro_f1"] for one in found), cell((100 * right, 100 * named)))
        )
    show("`pan19`", ("risk", "macro-F1", "right / outsiders named"), table)


def messages():
    single = load(CORPORA / "sms/known.csv")
    texts = grouped((message.author, message.text) for message in single)
    joined = [Document(author, "\n".join(own), author) for author, own in texts.items()]
    asked, table = load(CORPORA / "sms/questioned.csv"), []
    truth = {message.columns["set"]: message.author for message in asked}
    for form, known in (("single", single), ("one file each", joined)):
        found = []
        for seed in range(20):
            suspects = random.Random(seed).sample(sorted(texts), 2 + seed % 2)
            theirs = [document for document in known if document.author in suspects]
            for a in attribute(theirs, asked, pool="set", evidence=0, risk=0.1).answers():
                author = truth[a["document"]]
                p_value = a["against_outsider"]["p_value"] if a["author"] else 1
                found.append((author in suspects, a["author"] == author, p_value))
        own, right, p_values = map(np.array, zip(*found, strict=True))
        named = [p_values <= risk for risk in (0.05, 0.1)]
        table.append(
            (form, *(cell((100 * (n & right)[own].mean(), 100 * n[~own].mean())) for n in named))
        )
    show("`sms`: right / outsiders named", ("known messages", "risk 0.05", "0.1"), table)


if __name__ == "__main__":
    parts = {"cells": cells, "cases": cases, "messages": messages}
    for part in sys.argv[1:2] or parts:
        parts[part](*sys.argv[2:])
