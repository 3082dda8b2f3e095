"""How well `cluster` finds authors, and `rolling` their changes.

Run with no arguments for every table, or name some: federalist, clusters, known, alone, whole.
"""

import csv
import sys
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np

from forensics_core import Document, Registry, cluster, rolling
from forensics_core.corpus import load
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.profiles.sampling import excerpts
from forensics_plugins.tasks.cluster.partitions import adjusted_rand
from timing import CORPORA, show

PART, WINDOW, SPLICES = 10_000, 2000, 10
EQUAL, UNEQUAL = [PART] * 4, [9130, 10_870, 8240, 11_310]
"""Equal parts meet exactly where blocks do, which flatters the placing of seams."""
BOOKS = ("pan12-i", "italian", "japanese")


def read(folder, author=None):
    documents = load(CORPORA / folder, Registry(), key="documents", labelled=False).documents
    return [replace(d, author=author or d.author) for d in documents]


def questioned(corpus):
    truth = dict(csv.reader((CORPORA / corpus / "truth.csv").read_text("utf-8").splitlines()))
    return [replace(d, author=truth[d.name]) for d in read(f"{corpus}/questioned")]


def federalist_papers():
    others = read("federalist/questioned", "disputed") + read("federalist/joint", "joint")
    return read("federalist/known") + others


def first(result):
    return next(iter(result["methods"].values()))


def branches(result):
    """For each branch of the first method's tree, its texts' labels and its support."""
    tree, labels = first(result)["tree"], result["labels"]
    held = [Counter(labels[node : node + 1]) for node in range(len(tree["parents"]))]
    for node, parent in enumerate(tree["parents"][:-1]):
        held[parent] += held[node]
    return list(zip(held, tree["support"] or [None] * len(held), strict=True))


def federalist():
    def spelled(held, support):
        return ", ".join(f"{n} {label}" for label, n in held.most_common()), f"{support:.0%}"

    papers, rows = federalist_papers(), []
    for method, tree in (("auto", "ward"), ("auto", "average"), ("auto", "nj"), ("fcd", "ward")):
        found = branches(cluster(papers, methods=method, tree=tree))
        disputed = [b for b in found if b[0]["disputed"] == 12]
        clean = [b for b in disputed if not b[0]["hamilton"]]
        joint = [b for b in found if b[0]["joint"] == 3]
        branch = clean[-1] if clean else disputed[0]
        rows.append((method, tree, *spelled(*branch), *spelled(*joint[0]), spelled(*joint[1])[0]))
    header = ("method", "tree", "the disputed papers' branch", "support")
    show("Federalist, 85 papers", (*header, "the joint papers'", "support", "next up"), rows)


def clusters():
    corpora = {
        "italian": read("italian/known"),
        "pan12-i, all 42": read("pan12-i/known") + questioned("pan12-i"),
        **{name: read(f"{name}/known") for name in ("novel-excerpts", "japanese", "blogs-b")},
        "c50, questioned": questioned("c50"),
        **{
            f"pan18, problem {n}": [d for d in read(f"pan18/problem{n:05}") if d.author]
            for n in (2, 4, 6, 8, 10)
        },
    }
    variants = ({}, {"tree": "average"}, {"tree": "nj"}, {"adjust": False})
    variants += ({"methods": "fcd"}, {"methods": "cosine-delta", "adjust": False})
    rows = []
    for name, texts in corpora.items():
        authors = len({text.author for text in texts})
        runs = [{"clusters": authors, **variant} for variant in variants] + [{}]
        found = [first(cluster(texts, bootstrap=0, **run)) for run in runs]
        indices = [f"{each['agreement']['adjusted_rand']:.2f}" for each in found]
        rows.append((name, authors, *indices, found[-1]["count"]))
    header = ("corpus", "authors", "auto", "average", "nj", "unadjusted", "fcd")
    header += ("cosine Delta, unadjusted", "auto, number estimated", "estimate")
    show("Adjusted Rand index, with as many clusters as authors", header, rows)


def held_out(corpus):
    """Known texts, and for each author who can spare one a long text that is not among them."""
    known = read(f"{corpus}/known")
    if corpus == "pan12-i":
        return known, questioned(corpus)
    own = {a: [d for d in known if d.author == a] for a in sorted({d.author for d in known})}
    if corpus == "blogs-b":
        joined = {a: "\n".join(d.text for d in posts[1::2]) for a, posts in own.items()}
        known = [post for posts in own.values() for post in posts[::2]]
        return known, [Document(author, text, author) for author, text in joined.items()]
    long = {d.name for d, n in zip(known, batch(known).lengths, strict=True) if n >= 2 * PART}
    unseen = [d for works in own.values() for d in [w for w in works if w.name in long][:1]]
    return [d for d in known if d not in unseen], unseen


def batch(documents):
    return Batch.of(Pipeline(Registry()), documents)


def splices(works, sizes):
    """Texts made of a part of each size from different works: each text, and its parts' authors."""
    works, random = batch(works), np.random.default_rng(6)
    texts, authors = {}, {}
    for number in range(SPLICES):
        chosen = random.choice(np.flatnonzero(works.lengths >= max(sizes)), len(sizes), False)
        starts = [int(random.integers(works.lengths[work] - max(sizes) + 1)) for work in chosen]
        parts = [
            next(excerpts(works, work, [(start, start + size)]))
            for work, start, size in zip(chosen, starts, sizes, strict=True)
        ]
        texts[f"{number}"] = "\n".join(part.text for part in parts)
        authors[f"{number}"] = [part.author for part in parts]
    return [Document(name, text) for name, text in texts.items()], authors


def seams(found, names, true):
    """How many true seams have a change within half a window, how far off, and other changes."""
    errors, extra = [], 0
    for name in names:
        changes = np.array([c["word"] for c in found["changes"] if c["document"] == name])
        own = [np.abs(changes - seam).min(initial=10**9) for seam in true]
        errors += own
        extra += len(changes) - sum(error <= WINDOW // 2 for error in own)
    near = [error for error in errors if error <= WINDOW // 2]
    return f"{len(near)}/{len(errors)}", f"{np.median(near):.0f}" if near else "", extra


def part_of(window, sizes):
    """The part of a splice that holds a window's middle word."""
    middle = (window["word_start"] + window["word_end"]) // 2
    return int(np.searchsorted(np.cumsum(sizes), middle, "right"))


def right(windows, authors, sizes, key="best"):
    return np.array([w[key] == authors[w["document"]][part_of(w, sizes)] for w in windows])


def known():
    rows = []
    for corpus, sizes in product((*BOOKS, "blogs-b"), (EQUAL, UNEQUAL)):
        candidates, unseen = held_out(corpus)
        texts, authors = splices(unseen, sizes)
        found = first(rolling(texts, candidates, window=WINDOW))
        windows = found["segments"]
        best, own = (right(windows, authors, sizes, key) for key in ("best", "alone"))
        passed = (best.reshape(SPLICES, -1).mean(axis=1) >= 0.9).sum()
        named = np.array([window["author"] is not None for window in windows])
        shares = [f"{share.mean():.1%}" for share in (best, own, ~named, best[named])]
        figures = (*shares, f"{passed}/{SPLICES}", *seams(found, authors, np.cumsum(sizes)[:-1]))
        rows.append(
            (corpus, len(found["authors"]), "equal" if sizes is EQUAL else "unequal", *figures)
        )
    header = ("corpus", "candidates", "parts", "windows right", "unsmoothed", "declined")
    header += ("right where named", "splices at 90%", "seams found", "median words off")
    show(f"Known authors: {SPLICES} splices of four unseen works", (*header, "other changes"), rows)


def alone():
    rows = []
    for corpus in (*BOOKS, "blogs-b"):
        for sizes in (EQUAL, UNEQUAL, [19_300, 3100]):
            texts, authors = splices(held_out(corpus)[1], sizes)
            found = rolling(texts, window=WINDOW)["methods"]["auto"]
            bounds, indices = np.cumsum(sizes), []
            for name in authors:
                own = [w for w in found["segments"] if w["document"] == name]
                truth = [part_of(window, sizes) for window in own]
                indices.append(adjusted_rand(truth, [window["cluster"] for window in own]))
            counted = sum(verdict["voices"] == len(sizes) for verdict in found["verdicts"])
            parts = " + ".join(f"{size:,}" for size in sizes)
            figures = (f"{counted}/{SPLICES}", f"{np.mean(indices):.2f}")
            rows.append((corpus, parts, *figures, *seams(found, authors, bounds[:-1])))
    header = ("corpus", "words", "voices counted right", "adjusted Rand", "seams found")
    show("No known authors: splices", (*header, "median words off", "other changes"), rows)


def whole():
    corpora = {
        **{corpus: read(f"{corpus}/known") for corpus in BOOKS},
        "pan12-i, questioned": questioned("pan12-i"),
        "federalist, single papers": read("federalist/known"),
        "blogs-b, each blog's posts joined": held_out("blogs-b")[1],
    }
    rows = []
    for name, works in corpora.items():
        found = rolling(works)["methods"]["auto"]
        counts = [v["voices"] for v in found["verdicts"] if v["voices"]]
        flagged = np.mean([window["flagged"] for window in found["segments"]])
        rows.append((name, f"{counts.count(1)}/{len(counts)}", f"{flagged:.1%}"))
    show("No known authors: whole works", ("corpus", "one voice", "windows flagged"), rows)


if __name__ == "__main__":
    tables = {table.__name__: table for table in (federalist, clusters, known, alone, whole)}
    for chosen in sys.argv[1:] or tables:
        tables[chosen]()
