"""The compiled loops that find shared runs of words."""

import numpy as np

from forensics_core import Bools, Ints, Keys, Tokens, chunks, kernel, ngram_keys

CHUNK = 1 << 17
"""Words whose runs are hashed at once."""


def recurring(words: Tokens, known: int, run: int) -> tuple[Ints, Keys]:
    """The runs that may stand twice in the first `known` texts, or there and in a later one.

    Each has its first word's place among all words, and its key. A filter of two bits for each
    hash spares a table of all runs; it lets through about one in ten that stand only once.
    """
    size = 1 << (int(words.bounds[known]) // 4 + 1).bit_length()
    marks, parts = np.zeros(size, np.uint64), chunks(words.bounds, CHUNK)
    places: list[Ints] = [np.zeros(0, np.int64)]
    found: list[Keys] = [np.zeros(0, np.uint64)]

    def runs(part: slice) -> tuple[Keys, Ints]:
        some = words.take(part)
        return ngram_keys(words.vocabulary.keys[some.ids], some.bounds, run)

    for part in parts:
        keys, edges = runs(part)
        _mark(keys, edges[np.clip(known - part.start, 0, len(edges) - 1)], marks)
    for part in parts:
        keys, edges = runs(part)
        own = np.empty(len(keys) + 1, np.int64)
        kept = _twice(keys, edges, words.bounds[part], marks, own)
        places.append(own[:kept].copy())
        found.append(keys[:kept].copy())
    return np.concatenate(places), np.concatenate(found)


@kernel
def _mark(keys: Keys, known: int, marks: Keys) -> None:
    """A word of `marks` has 32 bits for "seen in a known text", then 32 for "seen again"."""
    mask = np.uint64(len(marks) - 1)
    for at in range(len(keys)):
        mixed = keys[at] * np.uint64(0x9E3779B97F4A7C15)
        slot, bit = (mixed >> np.uint64(27)) & mask, np.uint64(1) << (mixed >> np.uint64(59))
        marks[slot] |= (marks[slot] & bit) << np.uint64(32) | bit * np.uint64(at < known)


@kernel
def _twice(keys: Keys, edges: Ints, starts: Ints, marks: Keys, places: Ints) -> int:
    """Moves the keys that were seen again to the front."""
    mask, kept = np.uint64(len(marks) - 1), np.int64(0)
    for text in range(len(starts)):
        for at in range(edges[text], edges[text + 1]):
            mixed = keys[at] * np.uint64(0x9E3779B97F4A7C15)
            word = marks[(mixed >> np.uint64(27)) & mask]
            keys[kept], places[kept] = keys[at], starts[text] + at - edges[text]
            kept += np.int64((word >> (mixed >> np.uint64(59)) + np.uint64(32)) & np.uint64(1))
    return int(kept)


@kernel
def cover(starts: Ints, chosen: Bools, run: int, shortest: int, words: Bools) -> None:
    """Flag the words in the chosen runs, where they make a stretch of at least `shortest`."""
    first = stop = -1
    for at in range(len(starts) + 1):
        if at < len(starts) and not chosen[at]:
            continue
        if at == len(starts) or starts[at] > stop:
            if stop - first >= shortest:
                words[first:stop] = True
            if at == len(starts):
                return
            first = starts[at]
        stop = starts[at] + run


@kernel
def count_holders(
    runs: Ints, texts: Ints, authors: Ints, needed: Ints, holders: Ints, routine: Bools
) -> None:
    """For each run, the texts that hold it, and whether an author's `needed` number do.

    An author's texts come together, and so do a text's runs.
    """
    last, own = np.zeros(len(holders), np.int32), np.zeros(len(holders), np.int32)
    for at in range(len(runs)):
        run, text = runs[at], texts[at]
        if holders[run] and last[run] == text:
            continue
        own[run] = own[run] * (authors[last[run]] == authors[text]) + 1
        last[run] = text
        holders[run] += 1
        routine[run] |= own[run] >= needed[authors[text]]
