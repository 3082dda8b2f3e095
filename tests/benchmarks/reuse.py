"""How well and how fast `reuse` finds passages: python tests/benchmarks/reuse.py"""

import csv
import re
import sys
from itertools import permutations

from sklearn.metrics import roc_auc_score

from forensics_core import reuse
from plagdet import cases_in, detections_of, plagdet
from timing import CORPORA, FORENSICS, process, show

PAN, ANSWERS = CORPORA / "text-alignment", CORPORA / "short-answers"
DIFFLIB = r"""
import difflib, pathlib, re, sys
folder = pathlib.Path(sys.argv[1])
def words(path):
    return re.findall(r"\w+", path.read_text("utf-8").lower())
for line in (folder / "pairs").read_text().splitlines():
    text, source = line.split()
    lists = words(folder / "susp" / text), words(folder / "src" / source)
    difflib.SequenceMatcher(None, *lists, autojunk=False).get_matching_blocks()
"""


def listed(folder):
    return [
        tuple(line.split()) for line in (folder / "pairs").read_text(encoding="utf-8").splitlines()
    ]


def held_out(pairs):
    """The defaults were tuned on every other source, in order of first mention by category."""
    seen = {}
    for folder in sorted(PAN.glob("0*")):
        for text, source in listed(folder):
            seen.setdefault(text, len(seen))
            seen.setdefault(source, len(seen))
    return [pair for pair in pairs if seen[pair[1]] % 2]


def alignment():
    cases, pairs = cases_in(PAN), listed(PAN)
    found = detections_of(reuse(PAN / "susp", PAN / "src", pairs=PAN / "pairs"))
    unlisted = detections_of(reuse(PAN / "susp", PAN / "src"))
    parts = [
        ("all", pairs, found),
        ("half held out from tuning", held_out(pairs), found),
        ("all, searched without the list", pairs, unlisted),
        *((folder.name, listed(folder), found) for folder in sorted(PAN.glob("0*"))),
    ]
    rows = []
    for name, some, detections in parts:
        chosen = set(some)
        own = [[s for s in spans if (s[0], s[3]) in chosen] for spans in (cases, detections)]
        rows.append((name, len(some), *map(len, own), *(plagdet(*own) if own[0] else "----")))
    header = ("pairs", "number", "cases", "found", "plagdet", "precision", "recall", "granularity")
    show("text-alignment", header, rows)


def trigrams(path):
    words = re.findall(r"\w+", path.read_text("utf-8", "replace").lower())
    return set(zip(words, words[1:], words[2:], strict=False))


def short_answers():
    with (ANSWERS / "truth.csv").open(encoding="utf-8", newline="") as file:
        truth = {row["File"]: row for row in csv.DictReader(file)}
    documents = reuse(ANSWERS / "answers", ANSWERS / "sources")["documents"]
    copied, containment = [], []
    for name in (document["document"] for document in documents):
        own = trigrams(ANSWERS / "answers" / name)
        source = trigrams(ANSWERS / "sources" / f"orig_task{truth[name]['Task']}.txt")
        copied.append(truth[name]["Category"] != "non")
        containment.append(len(own & source) / len(own))
    shares = [document["copied_share"] for document in documents]
    flagged = [is_copied for is_copied, share in zip(copied, shares, strict=True) if share]
    row = (
        roc_auc_score(copied, shares),
        roc_auc_score(copied, containment),
        f"{flagged.count(True)} of {copied.count(True)}",
        f"{flagged.count(False)} of {copied.count(False)}",
    )
    header = (
        "AUC",
        "AUC of trigram containment",
        "copied, with a passage",
        "independent, with one",
    )
    show("short-answers", header, [row])


def written_apart():
    """Texts that were written apart: on one question, or at great length."""
    with (ANSWERS / "truth.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["Category"] == "non"]
    tasks = {row["File"]: row["Task"] for row in rows}
    passages = reuse(ANSWERS / "answers")["passages"]
    same = {(a, b) for a, b in permutations(tasks, 2) if tasks[a] == tasks[b]}
    hit = same & {(passage["document"], passage["source"]) for passage in passages}
    novels = reuse(CORPORA / "pan12-i" / "known")
    found = {(passage["document"], passage["source"]) for passage in novels["passages"]}
    rows = [
        ("independent answers to one question", len(same), len(hit)),
        ("pan12-i's 28 known novels", novels["search"]["pairs"], len(found)),
    ]
    show("Texts written apart", ("texts", "ordered pairs", "with a passage"), rows)


def speed():
    command = (FORENSICS, "reuse", PAN / "susp", PAN / "src", "--no-report")
    plain = process(sys.executable, "-c", DIFFLIB, PAN)
    pairs, everything = process(*command, "--pairs", PAN / "pairs"), process(*command)
    faster, slower = plain.seconds / pairs.seconds, everything.seconds / pairs.seconds
    rows = [
        ("difflib, listed pairs", plain, "", ""),
        ("reuse, listed pairs", pairs, f"{faster:.1f}x faster than difflib", "at least 3x"),
        ("reuse, every pair", everything, f"{slower:.1f}x the listed pairs", "at most 5x, 1 GB"),
    ]
    cells = [(name, cost.seconds, cost.megabytes, *rest) for name, cost, *rest in rows]
    show("text-alignment, whole processes", ("run", "seconds", "MB", "ratio", "target"), cells)


if __name__ == "__main__":
    alignment()
    short_answers()
    written_apart()
