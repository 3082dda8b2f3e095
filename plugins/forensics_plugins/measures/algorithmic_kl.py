"""The algorithmic Kullback-Leibler divergence (Cerra and Datcu, 2011).

    D(x, y) = (C(x ⊕ y) - C(x)) / (|x| - C(x))

C(x) counts the codes that LZW gives x. C(x ⊕ y) counts them when, at each position of x, the
dictionary is the one that LZW has built from y up to the same position. Symbols are words, and
the dictionary has no limit, so there is no window to outgrow.
"""

import numpy as np

from forensics_core import (
    Floats,
    Ints,
    Keys,
    KeyTable,
    Measure,
    bounds_of,
    inline,
    kernel,
    keys_of,
)

PHRASE = 1 << 30
"""A word's number is below this; a phrase's is this plus the position of its last word in y."""


class AlgorithmicKl(Measure):
    """The share of x's compression that is lost when y's dictionary takes the place of its own."""

    workers = "columns"

    def __init__(self) -> None:
        self._hashed: dict[int, tuple[list[str], Keys]] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """A tile that goes to another machine takes no other texts along."""
        return AlgorithmicKl, ()

    def _keys(self, words: list[str]) -> Keys:
        """Once for all tiles. The words are held, so that no other list can take their id."""
        if id(words) not in self._hashed:
            self._hashed[id(words)] = words, keys_of(words)
        return self._hashed[id(words)][1]

    def block(self, rows: list[list[str]], columns: list[list[str]]) -> Floats:
        table = KeyTable()
        xs, ys = ([table.add(self._keys(words)) for words in side] for side in (rows, columns))
        stream, bounds = np.concatenate(xs), bounds_of(map(len, xs))
        own = [_saved(x, bounds_of([len(x)]), x)[0] for x in xs]

        def column(y: Ints) -> Floats:
            # Where x repeats nothing the formula is 0 / 0, and only a copy counts as near.
            lost: Floats = 1 - _saved(stream, bounds, y) / np.maximum(own, 1)
            lost[[np.array_equal(x, y) for x in xs]] = 0
            return lost

        return np.array(list(map(column, ys))).T


def _saved(stream: Ints, bounds: Ints, y: Ints) -> Ints:
    """|x| - C(x ⊕ y), for each of the texts that lie end to end in `stream`."""
    slots = 2 << len(y).bit_length()
    keys, ends = np.full(slots, -1, np.int64), np.zeros(slots, np.int32)
    saved = np.zeros(len(bounds) - 1, np.int64)
    _learn(y, keys, ends)
    _cross(stream, bounds, keys, ends, saved)
    return saved


@inline
def _slot(keys: Ints, key: int) -> int:
    mask = len(keys) - 1
    slot = (key * 0x2545F4914F6CDD1D >> 32) & mask
    while keys[slot] != key and keys[slot] >= 0:
        slot = (slot + 1) & mask
    return slot


@kernel
def _learn(y: Ints, keys: Ints, ends: Ints) -> None:
    """LZW. A phrase's key is its prefix and its last word."""
    prefix = y[0] if len(y) else 0
    for at in range(1, len(y)):
        key = prefix << 32 | y[at]
        slot = _slot(keys, key)
        if keys[slot] == key:
            prefix = PHRASE + ends[slot]
        else:
            keys[slot], ends[slot], prefix = key, at, y[at]


@kernel
def _cross(stream: Ints, bounds: Ints, keys: Ints, ends: Ints, saved: Ints) -> None:
    """Each word that lengthens a phrase saves a code."""
    for text in range(len(saved)):
        x = stream[bounds[text] : bounds[text + 1]]
        prefix, start, count = x[0] if len(x) else 0, 0, 0
        for at in range(1, len(x)):
            key = prefix << 32 | x[at]
            slot = _slot(keys, key)
            if keys[slot] == key and ends[slot] <= start:
                prefix, count = PHRASE + ends[slot], count + 1
            else:
                prefix, start = x[at], at
        saved[text] = count
