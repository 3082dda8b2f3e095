"""Single cases of `verify`: how often each verdict is right, and what the run said of itself."""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np

from forensics_core import load, metrics, verify
from timing import CORPORA, show

CASES = 26
REFERENCE = {"sms": 7, "pan12-i": 8}
"""Reference writers, where a corpus cannot spare ten."""


def by_author(documents):
    found = defaultdict(list)
    for document in documents:
        found[document.author].append(document)
    return found


def excerpt(document, start, words):
    text = " ".join(document.text.split(" ")[start : start + words])
    return replace(document, name=f"{document.name}@{start}", text=text)


def with_truth(corpus):
    lines = (CORPORA / corpus / "truth.csv").read_text(encoding="utf-8").splitlines()[1:]
    truth = dict(line.split(",") for line in lines)
    return [replace(d, author=truth[d.name]) for d in load(CORPORA / corpus / "questioned")]


def writers(corpus):
    """Each writer's known texts, and their texts to be questioned."""
    folder = CORPORA / corpus
    if corpus in ("bloggers", "sms"):
        return [by_author(load(folder / f"{side}.csv")) for side in ("known", "questioned")]
    known = by_author(load(folder / "known"))
    if corpus == "novel-excerpts":
        return [{a: own[part] for a, own in known.items()} for part in (slice(2), slice(2, 3))]
    asked = by_author(with_truth(corpus))
    if corpus == "pan12-i":
        known = {a: [excerpt(d, 3000, 6000) for d in own] for a, own in known.items()}
        starts = range(3000, 20_000, 5000)
        return known, {a: [excerpt(own[0], at, 1000) for at in starts] for a, own in asked.items()}
    return {a: own[:10] for a, own in known.items()}, {a: own[::13] for a, own in asked.items()}


def cases(corpus, seed):
    """The candidate's known texts, questioned texts by them and by outsiders, and a reference."""
    (known, asked), random = writers(corpus), np.random.default_rng(seed)
    names, size = sorted(known), REFERENCE.get(corpus, 10)
    for candidate in np.resize(random.permutation(names), CASES).tolist():
        rest = [name for name in random.permutation(names).tolist() if name != candidate]
        count = random.choice([1, 3, 5, 10]) if corpus in ("bloggers", "c50") else None
        outsiders = rest[size:][:12]
        each = None if corpus == "sms" else 12 // len(outsiders)
        questioned = asked[candidate] + [d for name in outsiders for d in asked[name][:each]]
        yield known[candidate][:count], questioned, [d for a in rest[:size] for d in known[a]]


def measured(corpus, seed=1, **keys):
    own, said, ratios, stated = [], [], [], []
    for known, questioned, reference in cases(corpus, seed):
        pool = {"pool": "set"} if corpus == "sms" else {}
        found = verify(known, questioned, reference, evidence=0, **pool, **keys)["methods"]["auto"]
        authors = {d.columns.get("set", d.name): d.author for d in questioned}
        for answer in found["answers"]:
            own.append(authors[answer["problem"]] == known[0].author)
            said.append(answer["same"])
            ratios.append(answer["log10_lr"] or 0.0)
            if answer["log10_lr"] is not None:
                rates = found["calibrations"][answer["calibration"]]["validation"]["rates"]
                stated.append(rates["false_same"]["rate"])
    own, (yes, no) = np.array(own), (np.array([s is v for s in said]) for v in (True, False))
    shares = yes[own], no[own], yes[~own], stated, no[~own]
    return *(f"{np.mean(some):.1%}" for some in shares), metrics.cllr(np.array(ratios), own)


def caesar():
    folder = CORPORA / "caesar"
    reference, asked = load(folder / "reference"), load(folder / "questioned")
    books = [*load(folder / "known"), *(d for d in asked if d.name.startswith("caesar"))]
    books = [replace(book, author="caesar") for book in books]
    answers = verify(books, [d for d in asked if "caesar" not in d.name], reference).answers()
    for book in books:
        answers += verify([b for b in books if b is not book], [book], reference).answers()
    fields = ("problem", "same", "score", "log10_lr", "p_own_range")
    rows = [(a["problem"], str(a["same"]), *map(a.get, fields[2:])) for a in answers]
    show("The continuations against Caesar's ten books, and each book left out", fields, rows)


if __name__ == "__main__":
    corpora = sys.argv[1:] or [
        "sms",
        "bloggers",
        "c50",
        "pan12-i",
        "novel-excerpts",
        "enron-masked",
    ]
    header = ("own: same", "different", "outsiders: same", "stated", "different", "Cllr")
    for risk in (0.05, 0.2):
        rows = [(corpus, *measured(corpus, risk=risk)) for corpus in corpora]
        show(f"`auto` at a risk of {risk}", ("corpus", *header), rows)
    caesar()
