"""Runs of equal length. A longer run holds more words, so Zeta can compare no others."""

from collections import defaultdict
from itertools import pairwise

from forensics_core import Batch, Document, sampling

USUAL, FEWEST = 2000, 10
"""Words in a segment, unless that leaves a side fewer segments than this."""


def usual_size(*sides: Batch) -> int:
    return max(min(USUAL, *(int(side.lengths.sum()) // FEWEST for side in sides)), 1)


def segments(texts: Batch, size: int) -> list[Document]:
    """The texts end to end, in an order that their names play no part in. The rest is unused."""
    parts, before, lengths = defaultdict[int, list[str]](list), 0, texts.lengths.tolist()
    for text in sorted(range(len(texts)), key=texts.contents.__getitem__):
        edges = sorted({0, *range(-before % size, lengths[text], size), lengths[text]})
        cut = sampling.excerpts(texts, text, list(pairwise(edges)))
        for first, part in zip(edges, cut, strict=False):
            parts[(before + first) // size].append(part.text)
        before += lengths[text]
    return [Document(f"segment {n + 1}", "\n".join(parts[n])) for n in range(before // size)]
