"""The stored index of many texts, and the memory of a large matrix.

    python tests/benchmarks/scale.py [TEXTS] [index | matrix | shortlists]

TEXTS (100,000) of 1,000 words go into the index, and a fifth of them into the matrix. Each is ten
runs of 100 words from random places of one corpus, so that no two are the same.
"""

import csv
import gc
import random
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from forensics_core import Document, Index, Registry, attribute, reuse
from forensics_core.corpus import load
from forensics_core.distance.views import FittedView
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.pipeline import Pipeline
from forensics_core.registry.recipes import MethodResolver
from timing import CORPORA, FORENSICS, process, show

NAMES = ("c50", "italian", "pan12-i", "blogs-a", "blogs-b", "federalist", "novel-excerpts")
RUN, RUNS, QUERIES = 100, 10, 20


def assemble(count):
    runs = []
    for name in NAMES:
        files = sorted((CORPORA / name).rglob("*.txt"))
        words = " ".join(file.read_text("utf-8", "replace") for file in files).split()
        own = [" ".join(words[at : at + RUN]) for at in range(0, len(words) - RUN, RUN)]
        runs.append(own)
    draw = random.Random(0)
    corpora = draw.choices(runs, map(len, runs), k=count)
    return {
        f"{n // 100:04}/{n:06}.txt": " ".join(draw.sample(own, RUNS))
        for n, own in enumerate(corpora)
    }


def save(texts, folder):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def fitted(texts, queries=()):
    """The `fcd` view of the texts in memory, and a batch of queries that shares its key table."""
    registry = Registry()
    (method,) = MethodResolver(registry, {}).methods(["fcd"])
    batch = Batch.of(Pipeline(registry), [Document(*item) for item in (*texts.items(), *queries)])
    return FittedView.of(method.views[0], batch[: len(texts)]), batch[len(texts) :]


def in_memory(texts):
    space, _ = fitted(texts)
    space.profiles(space.known)


def afresh(texts, query):
    space, asked = fitted(texts, [("query", query)])
    return space.between(asked, space.known)[0]


def timed(function, *arguments):
    gc.collect()  # What an earlier step left behind would count against this one.
    started = time.perf_counter()
    value = function(*arguments)
    return time.perf_counter() - started, value


def index_figures(texts, queries, scratch):
    Index(scratch / "warm-up").add(queries)
    Index(scratch / "warm-up").search(text=queries[0])
    afresh({"warm-up": queries[1]}, queries[0])
    memory = min(timed(in_memory, texts)[0] for _ in range(2))
    built = min(timed(Index(scratch / name).add, texts)[0] for name in ("first", "index"))
    direct, distances = timed(afresh, texts, queries[0])
    index = Index(scratch / "index")
    matches = index.search(text=queries[0], top=len(texts))
    by_name = {match.document: match.distance for match in matches}
    assert np.array_equal([by_name[name] for name in texts], distances), "the distances differ"
    searches = [timed(lambda text=text: index.search(text=text))[0] for text in queries[1:]]
    search, size = float(np.median(searches)), index.check()["bytes"] / 1e6
    (query := scratch / "query.txt").write_text(queries[1], "utf-8")
    folder = save(texts, scratch / "texts")
    reading = timed(lambda: len(load(folder, Registry(), key="", labelled=False).documents))[0]
    adding = process(FORENSICS, "index", "add", "index", folder, repeats=1)
    searching = process(FORENSICS, "index", "search", index.path, query)
    one_more = timed(index.add, {"one more": queries[1]})[0]
    one_less = timed(index.remove, next(iter(texts)))[0]
    rate, peak = (reading + memory) / adding.seconds, f"peak {adding.megabytes:.0f} MiB"
    rows = [
        ("dictionaries in memory, from strings", memory, ""),
        ("`Index.add`, from strings", built, f"{memory / built:.2f} of that rate; {size:.0f} MB"),
        ("dictionaries in memory, from files", reading + memory, ""),
        ("`forensics index add`, from files", adding.seconds, f"{rate:.2f} of that rate; {peak}"),
        ("`fcd` of one text against all, afresh", direct, ""),
        ("`Index.search`, warm, median of new texts", search, f"{direct / search:.0f}x faster"),
        ("`forensics index search`", searching.seconds, f"peak {searching.megabytes:.0f} MiB"),
        ("adding one text", one_more, ""),
        ("removing one text", one_less, ""),
    ]
    show(f"An index of {len(texts):,} texts of 1,000 words", ("job", "seconds", "note"), rows)


def matrix_figures(texts, scratch):
    folder, size = save(texts, scratch / "matrix"), 8 * len(texts) ** 2 / 2**20
    cost = process(FORENSICS, "distances", folder, "-m", "fcd", repeats=1)
    row = (cost.seconds, size, cost.megabytes, cost.megabytes / size)
    header = ("seconds", "matrix, MiB", "peak, MiB", "peak / matrix")
    show(f"`forensics distances -m fcd` of {len(texts):,} texts", header, [row])


def attribution_rows(scratch):
    (index := Index(scratch / "c50")).add(CORPORA / "c50/known")
    with (CORPORA / "c50/truth.csv").open(encoding="utf-8") as table:
        truth = dict(list(csv.reader(table))[1:])
    asked = load(CORPORA / "c50/questioned", Registry(), key="", labelled=False).documents[::4]
    for shortlist in ("all", 10):
        keys = {"methods": "fcd", "open_set": False, "evidence": 0, "shortlist": shortlist}
        seconds, result = timed(partial(attribute, index, asked, **keys))
        right = np.mean([a["best"] == truth[a["document"]] for a in result.answers()])
        yield f"`fcd` attributes {len(asked)} texts of `c50`", shortlist, seconds, f"{right:.1%}"


def reuse_rows(texts, scratch):
    pan = CORPORA / "text-alignment"
    (index := Index(scratch / "sources")).add(pan / "src", texts)
    asked = load(pan / "susp", Registry(), key="", labelled=False).documents[::10]
    everything = None
    for shortlist in ("all", 10):
        seconds, result = timed(partial(reuse, asked, index, shortlist=shortlist))
        passages = [p for p in result["passages"] if not p["boilerplate"]]
        found = {(p["document"], p["source"]) for p in passages}
        everything = everything or found
        note = f"{len(found & everything)} pairs, from {result['search']['sources']:,} sources"
        yield f"`reuse` of {len(asked)} texts of `text-alignment`", shortlist, seconds, note


def main(count="100000", only=None):
    texts = assemble(int(count) + QUERIES)
    queries = [texts.popitem()[1] for _ in range(QUERIES)]
    with tempfile.TemporaryDirectory() as scratch:
        if only in (None, "index"):
            index_figures(texts, queries, Path(scratch))
        if only in (None, "matrix"):
            matrix_figures(dict(list(texts.items())[: len(texts) // 5]), Path(scratch))
        if only in (None, "shortlists"):
            rows = [*attribution_rows(Path(scratch)), *reuse_rows(texts, Path(scratch))]
            header = ("job", "shortlist", "seconds", "result")
            show("What shortlists cost", header, rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
