"""Texts of known authorship, cut to a questioned text's length so as to be questioned in its place.

What is drawn follows the seed and the texts' words, never their names or their order.
"""

import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from forensics_core.arrays import Floats, Ints
from forensics_core.documents import Document
from forensics_core.inference.folds import members
from forensics_core.profiles.batch import Batch
from forensics_core.profiles.sampling import excerpts

LONGEST_CUT = 16_000
"""In words. Whole texts stand in for longer ones."""
MOST_WORDS = 500_000
"""In one band's probes, unless that leaves an author fewer than two."""
MOST_EACH = 16
STRETCHES = (2 ** (-1 / 3), 1, 2 ** (1 / 3))
"""Probes vary about their band, so that the effect of length can be seen."""
PART, FEWEST_PARTS, MOST_PARTS, SHORTEST_PART = 500, 3, 10, 30
"""How an author's only work is divided. The lengths are in words."""


def bands(lengths: Ints, per_doubling: int = 1) -> Ints:
    """The nearest length on the one grid: 125 words, halved or doubled any number of times."""
    steps = np.round(per_doubling * np.log2(np.maximum(lengths, 1) / 125)) / per_doubling
    return np.asarray(np.round(125 * 2.0**steps), np.int64)


def equal_weights(labels: Ints) -> Floats:
    """A weight for each trial, such that each author's sum to 1."""
    _, authors, counts = np.unique(labels, return_inverse=True, return_counts=True)
    return np.asarray(1 / counts[authors])


def lots(texts: Batch, seed: int) -> Ints:
    """A random number for each text, drawn from its words."""
    start = seed & 0xFFFFFFFF
    if texts.tabled:
        return np.array([zlib.crc32(row.encode(), start) for row in texts.contents], np.int64)
    words = texts.words
    keys, edges = words.vocabulary.keys, words.bounds.tolist()
    runs = (words.ids[first:stop] for first, stop in pairwise(edges))
    return np.array([zlib.crc32(keys[run].tobytes(), start) for run in runs], np.int64)


@dataclass(frozen=True, eq=False)
class Probes:
    """Excerpts of known texts. An author's are together, and so are a text's."""

    texts: Batch
    sources: Ints
    """The text that each was cut from."""
    labels: Ints
    works: Ints

    @cached_property
    def weights(self) -> Floats:
        return equal_weights(self.labels)


def draw_probes(
    texts: Batch, labels: Ints, works: Ints, band: int, seed: int, most: int = 250
) -> Probes:
    """About `most` excerpts of about `band` words, as evenly as can be from authors and texts.

    A text that is not much longer stays whole. Of very many authors, some are drawn.
    """
    lengths, drawn = texts.lengths, texts.own.get((lots, seed), lambda: lots(texts, seed))
    size = band if band <= LONGEST_CUT else int(lengths.max())
    by_author = sorted(members(labels), key=lambda own: drawn[own].min())[:most]
    each = int(
        np.clip(min(most, MOST_WORDS // min(band, LONGEST_CUT)) // len(by_author), 2, MOST_EACH)
    )
    sources: list[int] = []
    cuts: list[tuple[int, list[tuple[int, int]]]] = []
    for own in by_author:
        own = own[lengths[own] >= min(band / 2**0.5, np.median(lengths[own]))]
        own = own[np.argsort(drawn[own])][:each]
        for turn, text in enumerate(own.tolist()):
            length = int(lengths[text])
            count = max(min(length // size, (each + len(own) - 1 - turn) // len(own)), 1)
            cuts.append((text, _ranges(length, size, count, int(drawn[text]))))
            sources += [text] * count
        if len(sources) >= most:
            break
    rows = np.array(sources, np.int64)
    if all(ranges == [(0, lengths[text])] for text, ranges in cuts):
        return Probes(texts[rows], rows, labels[rows], works[rows])
    cut = [probe for text, ranges in cuts for probe in excerpts(texts, text, ranges)]
    return Probes(texts.fresh(cut), rows, labels[rows], works[rows])


def _ranges(length: int, size: int, count: int, lot: int) -> list[tuple[int, int]]:
    if length <= size * 2**0.5:
        return [(0, length)]
    sizes = [max(round(size * STRETCHES[(lot + at) % 3]), 1) for at in range(count)]
    starts = [(length - own) * (2 * at + 1) // (2 * count) for at, own in enumerate(sizes)]
    return [(start, start + own) for start, own in zip(starts, sizes, strict=True)]


def lone_authors(labels: Ints, works: Ints) -> Ints:
    """Those with a single work."""
    authors, counts = np.unique(np.unique([labels, works], axis=1)[0], return_counts=True)
    return np.asarray(authors[counts == 1])


def split_lone_works(texts: Batch, labels: Ints, works: Ints) -> tuple[Batch, Ints, Ints]:
    """The texts with each author's only work in parts, which can then be held out in turn.

    Also returns the text that each came from, and its work: a part counts as one. Copies of a work
    are cut at the same places, and their like parts stay together.
    """
    lengths, longest = texts.lengths, np.zeros(labels.max() + 1, np.int64)
    np.maximum.at(longest, labels, lengths)
    lone = np.isin(labels, lone_authors(labels, works))
    lone &= longest[labels] >= FEWEST_PARTS * SHORTEST_PART
    if not lone.any():
        return texts, np.arange(len(texts)), works
    counts = np.where(lone, np.clip(longest[labels] // PART, FEWEST_PARTS, MOST_PARTS), 1)
    counts = np.minimum(counts, np.maximum(lengths, 1))
    parts: list[Document] = []
    for text, count in enumerate(counts.tolist()):
        edges = (np.arange(count + 1) * lengths[text] // count).tolist()
        ranges = list(pairwise(edges))
        parts += excerpts(texts, text, ranges) if count > 1 else [texts.documents[text]]
    sources = np.repeat(np.arange(len(texts)), counts)
    places = np.arange(len(sources)) - np.searchsorted(sources, sources)
    numbers = np.unique(works[sources] * MOST_PARTS + places, return_inverse=True)[1]
    return texts.fresh(parts), sources, numbers
