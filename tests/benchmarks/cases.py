"""Simulated cases: candidates, further texts of theirs, and outsiders' texts, from one corpus."""

import csv
import json
import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from timing import CORPORA

WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
SHAPES = ("few", "joined", "uneven", "short", "long")
"""Ways in which a case may fall short of the plain one."""


def read(file):
    return file.read_text("utf-8", "replace")


def folders(root):
    return {a.name: [read(f) for f in sorted(a.iterdir())] for a in sorted(root.iterdir())}


def rows(file):
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def grouped(pairs):
    found = defaultdict(list)
    for key, value in pairs:
        found[key].append(value)
    return found


def labelled(corpus):
    truth = rows(CORPORA / corpus / "truth.csv")
    return grouped(
        (r["author"], read(CORPORA / corpus / "questioned" / r["document"])) for r in truth
    )


def excerpts(text, size, count=1):
    """Evenly spread runs of `size` words, as typed. Two Japanese characters count as a word."""
    starts = [word.start() for word in WORD.finditer(text)]
    count = max(min(count, len(starts) // size), 1)
    firsts = [max(len(starts) - size, 0) * (2 * n + 1) // (2 * count) for n in range(count)]
    return [
        text[starts[at] : starts[at + size] if at + size < len(starts) else None] for at in firsts
    ]


def passages(writers, known, size, asked):
    """`size` words from each of a writer's first works, and passages of `asked` from the next."""
    found = {}
    for author, own in writers.items():
        if later := [text[:400_000] for text in own[known : known + 4]]:
            first = [excerpts(text[:400_000], size)[0] for text in own[:known]]
            found[author] = (
                first,
                [e for t in later for e in excerpts(t, asked, -(-4 // len(later)))],
            )
    return found


def bundles(messages):
    return ["\n".join(messages[at : at + 20]) for at in range(0, len(messages), 20)]


@cache
def writers(corpus):
    """For each writer, the known texts and the questioned ones."""
    name, _, part = corpus.partition("/")
    root = CORPORA / name
    if name in ("bloggers", "sms"):
        known, asked = (
            grouped((r["author"], r["text"]) for r in rows(root / f"{side}.csv"))
            for side in ("known", "questioned")
        )
        join = bundles if name == "sms" else list
        return {a: (join(known[a]), join(asked[a])) for a in known}
    if name == "pan18":
        truth = json.loads(read(root / part / "ground-truth.json"))["ground_truth"]
        asked = grouped(
            (r["true-author"], read(root / part / "unknown" / r["unknown-text"])) for r in truth
        )
        return {
            a: ([read(f) for f in sorted((root / part / a).iterdir())], asked[a][:4])
            for a in sorted(asked)
        }
    known = folders(root / "known")
    if name == "pan12-i":
        asked = labelled(name)
        return passages({a: own + asked[a] for a, own in known.items()}, 2, 6000, int(part or 1000))
    if name in ("c50", "enron-masked"):
        asked = labelled(name)
        return {a: (own, asked[a]) for a, own in known.items() if asked[a]}
    known.pop("a2", None)  # Every post of this blogger is also filed under another.
    shape = {
        "novel-excerpts": (2, 2000, 1000),
        "italian": (2, 5000, 1000),
        "japanese": (5, 1500, 800),
    }
    count, size, asked = shape.get(name, (6, 1200, 1000))
    return passages(known, count, size, int(part or asked))


@dataclass
class Case:
    corpus: str
    shape: str
    known: dict
    questioned: list
    """Pairs of a writer and a text."""
    reference: dict = field(default_factory=dict)
    method: str = "auto"


def draw(corpus, candidates, seed, *, reference=0, shape="plain", method="auto", asked=12):
    """Up to `asked` texts by the candidates, and as many by outsiders, one each if they suffice.

    In a small corpus the reference is made smaller, and then the candidates fewer, so that two
    outsiders remain.
    """
    lot = random.Random(f"{corpus} {candidates} {seed} {shape} {method}")
    pool = {
        author: (lot.sample(own, min(len(own), 10)), lot.sample(later, min(len(later), 4)))
        for author, (own, later) in writers(corpus).items()
    }
    names = lot.sample(sorted(pool), len(pool))
    candidates = min(candidates, len(names) - 2)
    compared = min(candidates + reference, len(names) - 2)
    own = [(author, text) for author in names[:candidates] for text in pool[author][1]]
    others = [(a, pool[a][1][n]) for n in range(4) for a in names[compared:] if pool[a][1][n:]]
    questioned = lot.sample(own, min(asked, len(own))) + others[:asked]
    known = {author: pool[author][0] for author in names[:compared]}
    if shape == "few":
        known = {a: texts[: 3 if len(texts) > 3 else 1] for a, texts in known.items()}
    elif shape == "joined":
        known = {a: ["\n".join(texts)] for a, texts in known.items()}
    elif shape == "uneven":
        known = {a: texts[: lot.choice([1, 2, 4, 10, 10])] for a, texts in known.items()}
    elif shape == "short":
        size = lot.choice([110, 150, 250])
        questioned = [(a, excerpts(text, size)[0]) for a, text in questioned]
    elif shape == "long":
        size = lot.choice([150, 300, 600])
        known = {a: [excerpts(text, size)[0] for text in texts] for a, texts in known.items()}
        questioned = [(a, "\n".join(pool[a][1])) for a in dict(questioned)]
    further = {author: known.pop(author) for author in names[candidates:compared]}
    return Case(corpus.partition("/")[0], shape, known, questioned, further, method)
