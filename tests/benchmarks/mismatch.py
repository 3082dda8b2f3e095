"""Verification against a reference of the texts' own kind, and of every other kind."""

import itertools
from collections import Counter, defaultdict

import numpy as np

from forensics_core import verify
from forensics_plugins.tasks.verify.mismatch import MISMATCH
from timing import CORPORA, show

KINDS = ("novel-excerpts", "blogs-b", "c50", "federalist")
MATCHED_ONLY = ("japanese",)
SEED = 3
"""The test was designed on cases drawn with the seeds 0 to 2."""


def authors(corpus):
    folders = sorted((CORPORA / corpus / "known").iterdir())
    return [
        [
            file.read_text(errors="replace", encoding="utf-8")[:15_000]
            for file in sorted(folder.iterdir())[:16]
        ]
        for folder in folders
    ]


def case(random, writers, candidate, others, size):
    """Known texts, questioned ones and a reference of `size` `others`, or else of `writers`."""
    own = random.permutation(np.array(writers[candidate], object)).tolist()
    known = own[: min(random.choice([1, 3, 5]), len(own) - 1)]
    rest = [writers[n] for n in random.permutation(len(writers)) if n != candidate]
    pool = rest if others is None else [others[n] for n in random.permutation(len(others))]
    if size == 1:
        reference = pool[0] if len(pool[0]) >= 5 else [*pool[0], *pool[1]]
    else:
        reference = {f"author {n}": texts[:6] for n, texts in enumerate(pool[:size])}
    # From the far end, so that they are outside the reference wherever the corpus allows.
    strangers = [texts[-n] for n in (1, 2, 3) for texts in rest[::-1]][:10]
    questioned = {f"own {n}": text for n, text in enumerate(own[len(known) :][:5])}
    return known, questioned | {f"other {n}": t for n, t in enumerate(strangers)}, reference


def cases(seed):
    random = np.random.default_rng(seed)
    texts = {corpus: authors(corpus) for corpus in (*KINDS, *MATCHED_ONLY)}
    for kind, other in itertools.permutations(KINDS, 2):
        for size in (9, 9, 3, 1):
            candidate = random.integers(len(texts[kind]))
            yield kind, other, case(random, texts[kind], candidate, texts[other], size)
    for kind, writers in texts.items():
        for candidate in np.resize(random.permutation(len(writers)), min(2 * len(writers), 16)):
            yield kind, kind, case(random, writers, candidate, None, 9)


def tally():
    """How often the test withdraws a ratio for the candidate, and how often "same" remains."""
    counts = defaultdict(Counter)
    for kind, other, texts in cases(SEED):
        for answer in verify(*texts, evidence=0).answers():
            whose, same = answer["problem"].split()[0], answer["same"] is True
            for row in ((kind, other), ("all", "matched" if kind == other else "mismatched")):
                counts[row][whose, "pairs"] += 1
                counts[row][whose, "withdrawn"] += answer["reason"] == MISMATCH
                counts[row][whose, "same"] += same
    return counts


if __name__ == "__main__":
    columns = list(itertools.product(("other", "own"), ("pairs", "withdrawn", "same")))
    rows = [(*row, *(str(found[c]) for c in columns)) for row, found in sorted(tally().items())]
    said = ("withdrawn", '"same"')
    header = ("texts", "reference", "false pairs", *said, "true pairs", *said)
    show("Verification by `auto` against references of each kind", header, rows)
