"""The one way from a run of symbols to its key. Stored indexes depend on it: it never changes.

Kernels in other files inline `extended`, and their caches would not notice an edit to it.
"""

import numpy as np

from forensics_core.arrays import Codes, Ints, Keys, bounds_of
from forensics_core.compiled import inline, kernel

WORD_BASE = np.uint64(0x9E3779B97F4A7C15)


@inline
def extended(key: np.uint64, symbol: np.uint64, base: np.uint64, turn: int) -> np.uint64:
    """The key of a run with one more symbol: a polynomial hash, rotated first by `turn` bits."""
    turned = (key << np.uint64(turn)) | (key >> np.uint64(-turn & 63))
    return turned * base + np.uint64(symbol)


def ngram_keys(
    symbols: Keys | Codes, bounds: Ints, n: int, base: np.uint64 = WORD_BASE
) -> tuple[Keys, Ints]:
    """The key of every n symbols in a row within one text, and each text's bounds among them."""
    edges = bounds_of(np.maximum(np.diff(bounds) - (n - 1), 0))
    keys = np.empty(edges[-1], np.uint64)
    _hash(symbols, bounds, n, base, edges, keys)
    return keys, edges


@kernel
def _hash(
    symbols: Keys | Codes, bounds: Ints, n: int, base: np.uint64, edges: Ints, keys: Keys
) -> None:
    for text in range(len(bounds) - 1):
        own = keys[edges[text] : edges[text + 1]]
        for step in range(n):  # A pass for each symbol, so that the inner loop vectorises.
            following = symbols[bounds[text] + step :]
            for at in range(len(own)):
                own[at] = extended(own[at] if step else np.uint64(0), following[at], base, 0)
