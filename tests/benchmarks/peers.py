"""Whole processes side by side with the peers, each installed into a venv of its own.

python tests/benchmarks/peers.py    (FORENSICS_PEERS names the folder that keeps those venvs)
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

from timing import CORPORA, FORENSICS, best, process, show

PEERS = Path(os.environ.get("FORENSICS_PEERS", Path.home() / ".cache" / "text-forensics-peers"))
C50 = CORPORA / "c50"
SVM = """
import pathlib, sys
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC
known, questioned = (sorted(pathlib.Path(p).rglob("*.txt")) for p in sys.argv[1:])
vectors = TfidfVectorizer(analyzer="char", ngram_range=(3, 3), sublinear_tf=True)
features = vectors.fit_transform(p.read_text() for p in known)
model = LinearSVC().fit(features, [p.parent.name for p in known])
print(*model.predict(vectors.transform(p.read_text() for p in questioned)), sep="\\n")
"""
DAMICORE_PREPARE = """
import sys
from damicore_normalizer import FileCorpusSource, NormalizationConfig, materialize_objects
materialize_objects(*sys.argv[1:], config=NormalizationConfig(source=FileCorpusSource()))
"""
DAMICORE = """
import os, sys
from damicore_distance import DistanceConfig, compute_distance_matrix
config = DistanceConfig(workers=os.cpu_count(), pairs_per_shard=250)
compute_distance_matrix(sys.argv[1], "run", config=config)
"""


def peer(name, *requirements):
    """The folder of a peer's programs."""
    venv = PEERS / name
    if not (venv / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "-q", *requirements], check=True)
        (venv / "installed").touch()
    return venv / "bin"


def attributes(method):
    case = (C50 / "known", C50 / "questioned")
    flags = ("-m", method, "--no-report", "--closed-set")
    return process(FORENSICS, "attribute", *case, *flags, repeats=1)


def bitig(scratch):
    """It takes a flat folder and a table."""
    (flat := scratch / "c50").mkdir()
    with (scratch / "c50.tsv").open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream, delimiter="\t")
        table.writerow(["filename", "author", "role"])
        for number, path in enumerate(sorted(C50.rglob("*.txt"))):
            shutil.copyfile(path, flat / f"{number}.txt")
            known = path.parent.name != "questioned"
            table.writerow([f"{number}.txt", path.parent.name, "train" if known else "test"])
    command = ("delta", flat, "-m", scratch / "c50.tsv", "--test-filter", "role=test")
    return process(peer("bitig", "bitig==0.3.1") / "bitig", *command, repeats=1)


def ncd_rows(scratch):
    (papers := scratch / "federalist").mkdir()
    for path in (CORPORA / "federalist").rglob("federalist_*.txt"):
        shutil.copyfile(path, papers / path.name)
    ours = process(FORENSICS, "distances", papers, "-m", "ncd-zlib", "--no-report")
    python = peer("damicore", "damicore-distance==0.3.0", "damicore-normalizer==0.3.0") / "python"
    subprocess.run([python, "-c", DAMICORE_PREPARE, papers, scratch / "objects"], check=True)
    theirs = process(python, "-c", DAMICORE, scratch / "objects" / "manifest.json")
    texts = [path.read_bytes() for path in papers.iterdir()]

    def bare():
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda pair: zlib.compress(b"".join(pair)), combinations(texts, 2)))

    job = "`ncd-zlib`, the Federalist matrix"
    yield job, ours, "damicore-distance", theirs.seconds, "1"
    yield job, ours, "bare zlib on all cores, each pair once", best(bare), "aim 0.87"


def fcd_row(scratch):
    italian = CORPORA / "italian" / "known"
    (scratch / "whole.toml").write_text(
        'task = "distances"\nmethods = ["ncd-zlib"]\n'
        f'[corpus]\ndocuments = "{italian.as_posix()}"\n'
        '[method.ncd-zlib]\nblocks = "all"\n',
        encoding="utf-8",
    )
    theirs = process(FORENSICS, "run", scratch / "whole.toml", "--no-report", repeats=1)
    ours = process(FORENSICS, "distances", italian, "-m", "fcd", "--no-report")
    return (
        "the `fcd` matrix of `italian`",
        ours,
        "our `ncd-zlib`, whole texts",
        theirs.seconds,
        "20",
    )


def start_up():
    bare = process(sys.executable, "-c", "pass", repeats=10).seconds
    rows = [("`forensics --help`", process(FORENSICS, "--help", repeats=10).seconds)]
    with tempfile.TemporaryDirectory() as cache:
        command = ("env", f"NUMBA_CACHE_DIR={cache}", FORENSICS, "demo")
        rows.append(("`forensics demo`, the very first run", process(*command, repeats=1).seconds))
        rows.append(("`forensics demo`, later", process(*command).seconds))
    show(
        "Start-up", ("command", "seconds", "× `python -c pass`"), [(*r, r[1] / bare) for r in rows]
    )


def report():
    case = (FORENSICS, "attribute", C50 / "known", C50 / "questioned")
    with tempfile.TemporaryDirectory() as out:
        without = process(*case, "--no-report", repeats=2).seconds
        whole = process(*case, "--out", out, repeats=2).seconds
        size = Path(out, "report.html").stat().st_size / 1e6
    header = ("without, s", "with evidence and report, s", "added, s", "report, MB")
    show("The report of `c50`", header, [(without, whole, whole - without, size)])


def attribution():
    """The peers take turns with ours, so that a busy moment falls on both."""
    python = peer("scikit-learn", "scikit-learn") / "python"
    rounds = []
    for _ in range(3):
        costs = {method: attributes(method) for method in ("auto", "fcd", "cosine-delta")}
        costs["svm"] = process(python, "-c", SVM, C50 / "known", C50 / "questioned", repeats=1)
        with tempfile.TemporaryDirectory() as scratch:
            rounds.append({**costs, "bitig": bitig(Path(scratch))})
    least = {name: min(costs[name] for costs in rounds) for name in rounds[0]}
    rows = []
    for method, rival in (("auto", "svm"), ("fcd", "svm"), ("cosine-delta", "bitig")):
        ours, theirs = least[method], least[rival]
        times = (ours.seconds, ours.cpu_seconds, theirs.seconds, theirs.cpu_seconds)
        rows.append((f"`{method}`", rival, *times, theirs.seconds / ours.seconds, ours.megabytes))
    header = ("ours", "against", "s", "CPU s", "their s", "their CPU s", "ratio", "our MiB")
    show("Attributing `c50`", header, rows)


def matrices():
    with tempfile.TemporaryDirectory() as folder:
        jobs = [*ncd_rows(Path(folder)), fcd_row(Path(folder))]
    rows = [
        (job, ours.seconds, ours.megabytes, name, theirs, theirs / ours.seconds, floor)
        for job, ours, name, theirs, floor in jobs
    ]
    show("Matrices", ("job", "ours, s", "our MB", "against", "s", "ratio", "floor"), rows)


def main():
    attribution()
    matrices()
    report()
    start_up()


if __name__ == "__main__":
    main()
