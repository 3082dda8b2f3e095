"""Splits labelled texts into folds without ever splitting a group."""

import zlib

import numpy as np

from forensics_core.arrays import Ints
from forensics_core.profiles.batch import Batch


def members(groups: Ints) -> list[Ints]:
    """The texts of each group: the folds of leave-one-out."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)


def stratified(known: Batch, labels: Ints, groups: Ints, count: int, seed: int) -> list[Ints]:
    """Folds that share out each author's texts as evenly as the groups allow.

    The draw follows the seed and the texts' words, so renaming or reordering files changes nothing.
    """
    rows = known.contents if known.tabled else None

    def lot(text: int) -> int:
        if rows:
            return zlib.crc32(rows[text].encode())
        words = known.words
        opening = words.ids[words.bounds[text] : words.bounds[text + 1]][:200]
        return zlib.crc32(words.vocabulary.keys[opening].tobytes())

    ordered = sorted(members(groups), key=lambda group: (min(map(lot, group)), len(group)))
    shuffled = [ordered[at] for at in np.random.default_rng(seed).permutation(len(ordered))]
    held = np.zeros((count, labels.max() + 1), np.int64)
    sizes, folds = np.zeros(count, np.int64), np.empty(len(labels), np.int64)
    for group in sorted(shuffled, key=len, reverse=True):
        fold = np.lexsort((sizes, held[:, labels[group]].sum(axis=1)))[0]
        np.add.at(held[fold], labels[group], 1)
        sizes[fold] += len(group)
        folds[group] = fold
    return members(folds)
