"""Ziv and Merhav's estimate of relative entropy (1993), by cross-parsing.

    Δ(x, y) = (c(x|y) log |y| - c(x) log c(x)) / |x|

c(x|y) counts the phrases when x is cut, from the left, into the longest strings that occur in y.
c(x) counts the phrases of x's own LZ78 parsing. The definition has two texts of one length, and
a longer y attracts every x, so long texts are first sampled down to the same `size`.
"""

from dataclasses import dataclass
from math import log2
from typing import Annotated

import numpy as np
from pydantic import Field

from forensics_core import Floats, Ints, Measure, bounds_of, inline, kernel

PIECES = 16
"""A long text's sample is this many evenly spaced pieces."""
TARGET = (1 << 31) - 1
"""An edge is one integer: its state and byte, then 31 bits for the state that it leads to."""


@dataclass(frozen=True)
class ZivMerhav(Measure):
    """The extra bits for each byte of x when it is spelled in strings from y."""

    size: Annotated[int, Field(ge=PIECES, le=1 << 23)] = 1 << 17
    workers = "columns"

    def block(self, rows: list[bytes], columns: list[bytes]) -> Floats:
        samples = [self._sample(x) for x in rows]
        stream, bounds = np.concatenate(samples), bounds_of(map(len, samples))
        own = np.array([_own_phrases(x, _table(len(x))) for x in samples])
        own_bits = own * np.log2(np.maximum(own, 1))

        def column(text: bytes) -> Floats:
            y, phrases = self._sample(text), np.empty(len(rows), np.int64)
            edges = _table(3 * len(y))
            _index(y, np.unique(y), edges, *np.zeros((2, 2 * len(y) + 1), np.int32))
            _cross_phrases(stream, bounds, edges, phrases)
            # However short y is, a phrase costs no less than spelling out a byte.
            bits: Floats = phrases * max(log2(len(y) or 1), 8) - own_bits
            return bits / np.maximum(np.diff(bounds), 1)

        return np.array(list(map(column, columns))).T

    def _sample(self, text: bytes) -> Ints:
        if len(text) > self.size:
            each = self.size // PIECES
            starts = (piece * (len(text) - each) // (PIECES - 1) for piece in range(PIECES))
            text = b"".join(text[start : start + each] for start in starts)
        return np.frombuffer(text, np.uint8)


def _table(edges: int) -> Ints:
    """Room for that many at most, and little more: the time goes on cache misses."""
    return np.zeros(1 << (edges + edges // 4).bit_length(), np.int64)


@inline
def _slot(edges: Ints, state: int, byte: int) -> int:
    """Where the edge is, or else an empty slot for it."""
    key, mask = state << 8 | byte, len(edges) - 1
    slot = (key * 0x2545F4914F6CDD1D >> 32) & mask
    while edges[slot] and edges[slot] >> 31 != key:
        slot = (slot + 1) & mask
    return slot


@inline
def _target(edges: Ints, state: int, byte: int) -> int:
    """0, the start, where there is no such edge."""
    target: int = edges[_slot(edges, state, byte)] & TARGET
    return target


@inline
def _connect(edges: Ints, state: int, byte: int, target: int) -> None:
    edges[_slot(edges, state, byte)] = (state << 8 | byte) << 31 | target


@kernel
def _own_phrases(x: Ints, edges: Ints) -> int:
    """LZ78: each phrase is the shortest string that is not yet a phrase."""
    state = phrases = 0
    for byte in x:
        following = _target(edges, state, byte)
        if not following:
            phrases += 1
            _connect(edges, state, byte, phrases)
        state = following
    return phrases + (state != 0)


@kernel
def _index(y: Ints, alphabet: Ints, edges: Ints, links: Ints, lengths: Ints) -> None:
    """The suffix automaton: a string occurs in y if it spells a path from state 0."""
    links[0], states, last = -1, 1, 0
    for byte in y:
        state, last, states = last, states, states + 1
        lengths[last] = lengths[state] + 1
        while state >= 0 and not _target(edges, state, byte):
            _connect(edges, state, byte, last)
            state = links[state]
        if state < 0:
            continue
        old = _target(edges, state, byte)
        if lengths[old] == lengths[state] + 1:
            links[last] = old
            continue
        twin, states = states, states + 1
        lengths[twin], links[twin] = lengths[state] + 1, links[old]
        links[old] = links[last] = twin
        for other in alphabet:
            target = _target(edges, old, other)
            if target:
                _connect(edges, twin, other, target)
        while state >= 0 and _target(edges, state, byte) == old:
            _connect(edges, state, byte, twin)
            state = links[state]


@kernel
def _cross_phrases(stream: Ints, bounds: Ints, edges: Ints, phrases: Ints) -> None:
    """A byte that y lacks is a phrase by itself."""
    for text in range(len(phrases)):
        state = count = 0
        for byte in stream[bounds[text] : bounds[text + 1]]:
            state = _target(edges, state, byte) if state else 0
            if not state:
                state, count = _target(edges, 0, byte), count + 1
        phrases[text] = count
